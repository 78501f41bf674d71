#include "world/load/saved_console.hpp"

#include "functions/compiler/compiler.hpp"
#include "functions/syntax/parser.hpp"
#include "world/store/originals.hpp"

namespace ilk {
namespace {

constexpr const char* files_now_declare = "the files now declare these, so the console's declarations go";

std::string first_line_of(std::string_view source) {
  return source.find('\n') == std::string_view::npos
             ? std::string(source)
             : fmt::format("{} …", source.substr(0, source.find('\n')));
}

void append(Module& whole, Module part) {
  std::ranges::move(part.atoms, std::back_inserter(whole.atoms));
  std::ranges::move(part.fields, std::back_inserter(whole.fields));
  std::ranges::move(part.definitions, std::back_inserter(whole.definitions));
  std::ranges::move(part.forgets, std::back_inserter(whole.forgets));
  std::ranges::move(part.keys.bare, std::back_inserter(whole.keys.bare));
}

}  // namespace

SavedConsole::SavedConsole(Restoration& load) : load_(load) {
  load.saved.console.each([this](const Row& row) { saved_.push_back({SavedDeclaration::read(*row.value)}); });
}

// The first: the one that it declares, extends or defines.
std::string SavedConsole::name_in(const SavedDeclaration& declaration) {
  const std::vector<std::string> names = names_in(declaration.after_opening());
  if (names.empty()) throw Damage("a declaration has no name");
  return names.front();
}

std::set<std::string> SavedConsole::names() const {
  std::set<std::string> names;
  for (const Saved& saved : saved_) {
    if (saved.form == Form::function || saved.form == Form::atom || saved.form == Form::field)
      names.insert(name_in(saved));
  }
  return names;
}

std::map<std::string, std::uint64_t> SavedConsole::entities() const {
  std::map<std::string, std::uint64_t> numbers;
  for (const Saved& saved : saved_) {
    if (saved.entity != 0) numbers[name_in(saved)] = saved.entity;
  }
  return numbers;
}

void SavedConsole::follow_renames() {
  for (Saved& saved : saved_) saved.follow_renames(load_.evolver.new_names());
}

Module SavedConsole::parse(Saved& saved, Diagnostics& diagnostics) {
  if (saved.text == nullptr) saved.text = &runtime_.sources.add("console", saved.source);
  Module module;
  if (check_encoding(*saved.text, diagnostics))
    Parser(Fragment::whole(*saved.text), runtime_.sources, module).file(diagnostics);
  if (saved.form != Form::atom && saved.form != Form::extend)
    module.atoms.clear();  // it only holds a `with` line
  return module;
}

bool SavedConsole::is_retired(std::string_view name) const {
  return std::ranges::any_of(load_.evolver.all_retired(), [&](const auto& one) {
    return one.first->name == name && one.second.package == runtime_.names.top() && !one.second.is_declared;
  });
}

void SavedConsole::claim(std::string_view name, Atom::Role role) {
  Atom& atom = runtime_.hierarchy.intern(name);
  if (atom.role >= role) return;
  atom.role = role;
  if (role > Atom::Role::key) runtime_.names.set_owns(runtime_.names.top(), atom, true);
  load_.world.console.keep_known(atom, role);
}

std::vector<Newborn> SavedConsole::link_atoms(Lineage& lineage) {
  std::erase_if(saved_, [this](const Saved& saved) {
    const bool declares =
        saved.form == Form::function || saved.form == Form::atom || saved.form == Form::field;
    if (!declares || !is_retired(name_in(saved))) return false;
    if (saved.form != Form::function)
      load_.plan.note_grave("lets go the console's", first_line_of(saved.source));
    return true;
  });
  std::vector<Saved*> atoms;
  Diagnostics reported_later;
  for (Saved& saved : saved_) {
    if (saved.form != Form::atom && saved.form != Form::extend) continue;
    const Module module = parse(saved, reported_later);
    if (module.atoms.empty() || !is_superseded(saved, module.atoms.front(), lineage)) atoms.push_back(&saved);
  }
  std::vector<Newborn> born = link(atoms);
  for (const Saved& saved : saved_) {
    if (saved.form == Form::key) claim(saved.source, Atom::Role::key);
    if (saved.form == Form::function || saved.form == Form::field)
      claim(name_in(saved), Atom::Role::function);
  }
  return born;
}

bool SavedConsole::is_superseded(const Saved& saved, const AtomDeclaration& declaration, Lineage& lineage) {
  Hierarchy& hierarchy = runtime_.hierarchy;
  Atom& atom = hierarchy.intern(declaration.name.text);
  for (const Name& parent : declaration.parents)
    lineage.add_console_link(atom, hierarchy.intern(parent.text));
  const auto all_are = [&](const std::vector<Name>& names, const auto& is_linked) {
    return std::ranges::all_of(names,
                               [&](const Name& name) { return is_linked(hierarchy.intern(name.text)); });
  };
  const auto lists = [](const AtomList& atoms, const Atom& one) {
    return std::ranges::count(atoms, &one) > 0;
  };
  const bool is_said =
      saved.form == Form::atom
          ? atom.is_declared()
          : all_are(declaration.parents, [&](const Atom& parent) { return lists(atom.parents, parent); }) &&
                all_are(declaration.before, [&](const Atom& later) { return lists(atom.precedes, later); }) &&
                all_are(declaration.after,
                        [&](const Atom& earlier) { return lists(earlier.precedes, atom); });
  if (is_said) load_.plan.note(files_now_declare, first_line_of(saved.source));
  return is_said;
}

void SavedConsole::link_definitions(DefinitionHistory& history) {
  std::vector<Saved*> rest;
  Diagnostics reported_later;
  for (Saved& saved : saved_) {
    if (saved.form >= Form::field && !is_superseded(saved, parse(saved, reported_later), history))
      rest.push_back(&saved);
  }
  link(rest);
}

void SavedConsole::link_definitions_for_copies() {
  if (about_destroyed_.empty()) return;
  const auto originals = originals_of_copies(runtime_);
  std::vector<Saved*> needed;
  for (const auto& [number, saved] : about_destroyed_) {
    if (originals.contains(number)) needed.push_back(saved);
  }
  link(needed);
}

bool SavedConsole::is_superseded(Saved& saved, const Module& module, DefinitionHistory& history) {
  const Names& names = runtime_.names;
  if (!module.fields.empty()) {
    const bool is_said = runtime_.table.field(*names.find(name_in(saved), names.top())) != nullptr;
    if (is_said) load_.plan.note(files_now_declare, first_line_of(saved.source));
    return is_said;
  }
  if (module.definitions.empty() && module.forgets.empty()) return false;
  const Pattern& pattern =
      module.forgets.empty() ? module.definitions.front().pattern : module.forgets.front();
  const auto is_destroyed = [&](const Pattern::Part& term) {
    const Atom* atom = names.find(term.name.text, names.top());
    return names.value_of(term.name.text, names.top()).is_nil() &&
           (atom != nullptr || number_in(term.name.text) != 0);
  };
  if (const auto gone = std::ranges::find_if(pattern.terms, is_destroyed); gone != pattern.terms.end()) {
    const Atom* name = names.find(gone->name.text, names.top());
    if (gone->position == 1)
      about_destroyed_.emplace_back(name != nullptr ? name->entity_number : number_in(gone->name.text),
                                    &saved);
    return true;
  }

  const std::vector<Term> terms = terms_of(names, pattern);
  if (terms.empty() && saved.form == Form::forget) {
    // There is nothing to forget just now, but there may be again.
    const auto is_gone_for_good = [this](const Pattern::Part& term) { return is_retired(term.name.text); };
    if (std::ranges::none_of(pattern.terms, is_gone_for_good)) load_.world.console.add({saved});
    return true;
  }
  const std::vector<const Definition*> in_files =
      terms.empty() ? std::vector<const Definition*>() : runtime_.table.written_as(terms);
  if (in_files.empty()) return false;
  const bool has_changed =
      saved.files_said != 0
          ? saved.files_said != earlier_fingerprint_of(in_files, load_.evolver.former_names())
          : history.has_changed(*in_files.back());
  if (!has_changed) return false;
  if (saved.form == Form::definition && says_the_same(*in_files.back(), module.definitions.front())) {
    history.count_as_unchanged(*in_files.back());
    load_.plan.note(files_now_declare, first_line_of(saved.source));
  } else {
    load_.plan.note(fmt::format("the file has changed, and wins over the console's {}", saved.source));
  }
  return true;
}

bool SavedConsole::says_the_same(const Definition& definition, const DefinitionDeclaration& declaration) {
  if (definition.body.code() != nullptr)
    return tokens_of(definition.body.code()->source) == tokens_of(declaration.source);
  Diagnostics ignored;
  NameUses uses(runtime_.names, runtime_.table, ignored);
  uses.package = runtime_.names.top();
  return Compiler::constant(uses, declaration.body) == definition.body.constant_or_nil();
}

std::vector<Newborn> SavedConsole::link(std::vector<Saved*> declarations) {
  const std::map<std::string, std::uint64_t> numbers = entities();
  while (!declarations.empty()) {
    Module module;
    Diagnostics diagnostics;
    std::vector<std::pair<std::string_view, DefinitionDeclaration>> first_values;
    for (Saved* saved : declarations) {
      Module one = parse(*saved, diagnostics);
      // An entity's row says what it is by now, and where.
      if (saved->entity != 0 && !one.atoms.empty()) {
        one.atoms.front().parents.clear();
        for (DefinitionDeclaration& line : std::exchange(one.definitions, {}))
          first_values.emplace_back(one.atoms.front().name.text, std::move(line));
      }
      append(module, std::move(one));
    }
    std::vector<Newborn> born;
    const Outcome outcome = runtime_.transact(Mode::load, {}, [&] {
      Linker linker(runtime_, diagnostics, &load_.world.console);
      linker.is_replay = true;
      linker.saved_number = [&](const Atom& name) { return numbers.at(name.name); };
      const Linker::Unit unit{runtime_.names.top(), &module};
      if (!diagnostics.has_errors()) born = linker.link({&unit, 1});
      return !diagnostics.has_errors();
    });
    if (outcome.status == Outcome::Status::erred) throw Error(outcome.message);
    if (outcome) {
      for (const auto& [name, line] : first_values)
        load_.world.console.note_first_value(*runtime_.hierarchy.find(name)->entity, line);
      return born;
    }
    // Those that failed are settled, one way or the other; without them the rest may still link.
    const std::size_t failed = std::erase_if(declarations, [&](const Saved* saved) {
      const auto mistake = std::ranges::find_if(diagnostics.items(), [&](const Diagnostics::Item& item) {
        return !item.is_warning && item.at >= saved->text->start &&
               item.at <= saved->text->start + saved->text->size;
      });
      if (mistake != diagnostics.items().end()) settle(*saved, *mistake);
      return mistake != diagnostics.items().end();
    });
    if (failed == 0) throw Error(diagnostics.items().front().message);
  }
  return {};
}

void SavedConsole::settle(const Saved& saved, const Diagnostics::Item& mistake) {
  const std::string label = fmt::format("the console's `{}`", first_line_of(saved.source));
  const std::vector<std::string> rest =
      names_in(std::string_view(saved.source).substr(mistake.at - saved.text->start));
  const Atom* known = rest.empty() ? nullptr : runtime_.names.find(rest.front(), runtime_.names.top());
  const bool lacks_name =
      !rest.empty() && number_in(rest.front()) == 0 && (known == nullptr || known->role == Atom::Role::key);
  const std::string name = lacks_name ? rest.front() : name_in(saved);
  const auto is_let_go = [&](const auto& one) { return one.first->name == name; };
  if (std::ranges::any_of(load_.evolver.all_retired(), is_let_go)) {
    load_.plan.note_grave("lets go the console's", first_line_of(saved.source));
  } else if (lacks_name) {
    load_.needs.lack(runtime_.hierarchy.intern(name), Atom::Role::key, label);
  } else {
    load_.plan.put_at_stake(
        fmt::format("{} no longer fits the files", label), mistake.message,
        fmt::format("With the files as they were, `forget` it; or add `retire {}`", name));
  }
}

}  // namespace ilk
