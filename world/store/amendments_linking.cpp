#include "functions/link/linker.hpp"
#include "functions/syntax/parser.hpp"
#include "world/store/amendments.hpp"
#include "world/store/outdated.hpp"

namespace ilk {
namespace {

constexpr const char* files_now_declare = "the files now declare these, so the console's declarations go";

std::string first_mistake(const Diagnostics& diagnostics) {
  const auto found = std::ranges::find(diagnostics.items(), false, &Diagnostics::Item::is_warning);
  return found == diagnostics.items().end() ? "" : found->message;
}

void revive_those_named(Runtime& runtime, std::string_view code, std::vector<Entity*>& revived) {
  for (const std::uint64_t number : destroyed_numbers_in(code, runtime.entities)) {
    revived.push_back(&runtime.lifecycle.make(runtime.shapes.of_entity({}, {}), number));
    runtime.entities.remember(*revived.back());
  }
}

}  // namespace

std::vector<Amendments::Entry*> Amendments::in_order(Amendment::Form form) {
  std::vector<Entry*> found;
  for (Entry& entry : by_key_) {
    if (entry.second.form == form) found.push_back(&entry);
  }
  std::ranges::sort(found, {}, [](const Entry* entry) { return entry->second.order; });
  return found;
}

void Amendments::claim(std::string_view name, Atom::Role role) {
  Atom& atom = runtime_.hierarchy.intern(name);
  atom.role = std::max(atom.role, role);
  if (role > Atom::Role::key) runtime_.names.set_owns(runtime_.names.top(), atom, true);
}

// All in one go, as a file would be, which runs no hook.
std::vector<Value> Amendments::link_atoms(Findings& findings) {
  const auto is_declared = [this](std::string_view name) {
    const Atom* atom = runtime_.hierarchy.find(name);
    return atom != nullptr && atom->is_declared();
  };
  const auto will_be_declared = [&](const Name& name) {
    return is_declared(name.text) || by_key_.contains(fmt::format("atom {}", name.text));
  };
  Module module;
  Diagnostics diagnostics;
  for (const Entry* entry : in_order(Amendment::Form::atom)) {
    const Amendment& amendment = entry->second;
    Module one;
    parse_file(runtime_.sources.add("console", amendment.body), runtime_.sources, one, diagnostics);
    AtomDeclaration& atom = one.atoms.at(0);
    const bool extends = atom.form == AtomDeclaration::Form::extend;
    if (extends ? !will_be_declared(atom.name) : is_declared(atom.name.text)) {
      findings.remark(extends ? "these extend what is no longer declared, and go" : files_now_declare,
                      amendment.body);
      erase(entry->first);
      continue;
    }
    // An entity's row says what it is by now. A declaration cannot be taken back, so it only loses links.
    if (atom.form == AtomDeclaration::Form::entity) atom.parents.clear();
    for (std::vector<Name>* links : {&atom.parents, &atom.before, &atom.after}) {
      if (std::erase_if(*links, std::not_fn(will_be_declared)) == 0) continue;
      findings.remark("the console's declarations lose their links to what is no longer declared",
                      amendment.body);
    }
    module.atoms.push_back(std::move(atom));
  }
  if (module.atoms.empty()) return {};

  Linker linker(runtime_, diagnostics);
  linker.saved_number = [this](std::string_view name) {
    return by_key_.at(fmt::format("atom {}", name)).entity;
  };
  const Linker::Unit unit{runtime_.names.top(), &module};
  std::vector<Value> entities;
  for (const Newborn& newborn : linker.link({&unit, 1})) entities.push_back(newborn.entity);
  if (diagnostics.has_errors()) {
    findings.lack("the files conflict with the console's declarations", first_mistake(diagnostics));
  }
  return entities;
}

void Amendments::link_definitions(const std::function<bool(Fingerprint)>& is_dropped, Findings& findings) {
  for (const Entry* entry : in_order(Amendment::Form::key)) claim(entry->second.head, Atom::Role::key);
  for (const Entry* entry : in_order(Amendment::Form::function))
    claim(entry->second.head, Atom::Role::function);
  for (Entry* entry : in_order(Amendment::Form::field)) link_field(*entry, findings);
  for (Entry* entry : in_order(Amendment::Form::definition)) {
    if (!link_definition(*entry, is_dropped, findings)) erase(entry->first);
  }
}

// Gives the first mistake, if there is one; nothing of it then remains.
std::string Amendments::link(const std::string& source, bool is_with_line) {
  std::vector<Entity*> revived;
  revive_those_named(runtime_, source, revived);
  Module module;
  Diagnostics diagnostics;
  parse_file(runtime_.sources.add("console", source), runtime_.sources, module, diagnostics);
  for (DefinitionDeclaration& definition : module.definitions) definition.is_with_line = is_with_line;
  const Linker::Unit unit{runtime_.names.top(), &module};
  runtime_.transact({}, [&] {
    if (!diagnostics.has_errors()) Linker(runtime_, diagnostics, true).link({&unit, 1});
    return !diagnostics.has_errors();
  });
  for (Entity* ghost : revived) runtime_.lifecycle.discard(*ghost);
  return first_mistake(diagnostics);
}

void Amendments::link_field(Entry& entry, Findings& findings) {
  const Amendment& amendment = entry.second;
  const Atom* name = runtime_.hierarchy.find(amendment.head);
  if (name != nullptr && runtime_.table.field(*name) != nullptr) {
    findings.remark(files_now_declare, amendment.body);
  } else if (const std::string mistake = link(amendment.body); !mistake.empty()) {
    findings.remark(fmt::format("the console's field goes, for it no longer fits ({})", mistake),
                    amendment.body);
  } else {
    return;
  }
  erase(entry.first);
}

// Gives whether the amendment is still of use.
bool Amendments::link_definition(Entry& entry, const std::function<bool(Fingerprint)>& is_dropped,
                                 Findings& findings) {
  Amendment& amendment = entry.second;
  const std::vector<Term> terms = terms_of(amendment.head);
  const bool names_an_entity = entry.first.find('#') != std::string::npos;
  if (terms.empty() && (amendment.body.empty() || names_an_entity)) return false;
  const auto disturb = [&] {
    for (const Term& term : terms) disturbed.push_back(term.value());
  };
  if (!terms.empty()) {
    const Fingerprint files_say = fingerprint_of(definitions_with(runtime_.table, terms));
    if (files_say != amendment.files_said && files_say != 0) {
      findings.remark("the file has changed, and wins over what the console did to", amendment.head);
      return disturb(), false;
    }
    const bool is_lost =
        !amendment.body.empty() && (is_dropped(amendment.own) || !fits_field(runtime_, terms));
    if (is_lost || files_say != amendment.files_said) {
      if (is_lost) amendment.body.clear();
      if (files_say == 0) amendment.files_had = amendment.files_left = amendment.files_said = 0;
      keep(entry.first, amendment);
      disturb();
    }
  }
  if (!amendment.body.empty()) {
    const std::string source = amendment.head + ": " + amendment.body;
    const std::string mistake = link(source, amendment.is_with_line);
    if (mistake.starts_with("unknown ")) {
      findings.lack(fmt::format("the files drop what definitions made in the console need ({})", mistake),
                    amendment.head);
    } else if (!mistake.empty()) {
      findings.remark(fmt::format("the console's definition goes, for it no longer fits ({})", mistake),
                      source);
    }
    if (!mistake.empty() || terms.empty()) return disturb(), false;
  }
  const auto found = definitions_with(runtime_.table, terms);
  for (std::size_t i = amendment.body.empty() ? 0 : 1; i + amendment.files_left < found.size(); ++i) {
    runtime_.table.remove(*found[i]);
  }
  return !amendment.body.empty() || amendment.files_had > 0;
}

}  // namespace ilk
