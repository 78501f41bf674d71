#include "world/store/amendments.hpp"

#include "functions/syntax/parser.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

std::string row_of(const Amendment& amendment) {
  std::string row;
  put_number(row, static_cast<std::uint64_t>(amendment.form));
  put_number(row, amendment.order);
  put_text(row, amendment.head);
  put_text(row, amendment.body);
  put_number(row, amendment.entity);
  put_number(row, amendment.is_with_line ? 1 : 0);
  put_number(row, amendment.files_had);
  put_number(row, amendment.files_left);
  put_word(row, amendment.files_said);
  put_word(row, amendment.own);
  return row;
}

Amendment amendment_of(ByteReader in) {
  return {static_cast<Amendment::Form>(in.number()),
          in.number(),
          std::string(in.text()),
          std::string(in.text()),
          in.number(),
          in.number() != 0,
          in.number(),
          in.number(),
          in.word(),
          in.word()};
}

std::string source_of(const Pattern& pattern) {
  std::string source = "<";
  for (std::size_t i = 0; i < pattern.terms.size(); ++i) {
    const auto& [name, position] = pattern.terms[i];
    if (i > 0 && pattern.terms[i - 1].position == position) {
      source += '&';
    } else {
      if (i > 0) source += ' ';
      const auto parameter = std::ranges::find(pattern.parameters, position, &Pattern::Part::position);
      if (parameter != pattern.parameters.end()) source.append(parameter->name.text) += ':';
    }
    source += name.text;
  }
  return source + ">";
}

std::string source_of(const AtomDeclaration& declaration) {
  static constexpr std::array forms{"atom", "aspect", "entity", "extend"};
  std::string source =
      fmt::format("{} {}", forms.at(static_cast<std::size_t>(declaration.form)), declaration.name.text);
  const auto clause = [&](const char* word, const std::vector<Name>& names) {
    for (const Name& name : names) source.append(&name == names.data() ? word : ", ").append(name.text);
  };
  clause(" is ", declaration.parents);
  clause(" before ", declaration.before);
  clause(" after ", declaration.after);
  return source;
}

std::string source_of(const FieldDeclaration& field) {
  std::string source =
      (field.is_transient ? "transient field " : "field ") + source_of(field.definition.pattern);
  if (const auto& type = field.type) {
    source.append(": ").append(type->list_depth, '[').append(type->name.text).append(type->list_depth, ']');
  }
  if (!field.definition.source.empty()) source.append(" = ").append(field.definition.source);
  return source;
}

// The same however the pattern was spelt.
std::string key_of(std::span<const Term> terms) {
  std::vector<std::string> parts;
  for (const Term& term : terms) {
    const std::string name = term.is_entity() ? fmt::format("#{}", term.value().number()) : term.atom()->name;
    parts.push_back(fmt::format(" {}:{}", std::uint64_t{term.position}, name));
  }
  std::ranges::sort(parts);
  std::string key = "definition";
  for (const std::string& part : parts) key += part;
  return key;
}

}  // namespace

Amendments::Amendments(World& world, const Rows& saved, Rows& unsaved, DeclaredByNumber& declared)
    : runtime_(world.runtime), unsaved_(unsaved), declared_(declared) {
  saved.each([&](const Row& row) {
    const Amendment& amendment = by_key_[std::string(row.name)] = amendment_of(ByteReader(*row.value));
    last_order_ = std::max(last_order_, amendment.order);
    if (amendment.entity != 0) declared[amendment.entity] = {amendment.head};
  });
  declaring_ = runtime_.journal.enrol({[this](Change&) { pending_.clear(); },
                                       [this](std::span<Change>) {
                                         for (Amendment& one : std::exchange(pending_, {}))
                                           record(std::move(one));
                                         runtime_.changes.note();
                                       }});
  world.on_declaring = [this](const Module& module) { prepare(module); };
}

void Amendments::put_all(Rows& rows) const {
  for (const auto& [key, amendment] : by_key_) rows.put(key, row_of(amendment));
}

std::vector<Term> Amendments::terms_of(const std::string& pattern) {
  Sources scratch;
  Module unused;
  std::vector<Term> terms;
  for (const auto& [name, position] :
       Parser(Fragment::whole(scratch.add("console", pattern)), scratch, unused).lone_pattern().terms) {
    const Value named = runtime_.names.value_of(name.text, runtime_.names.top());
    if (named.is_nil() || (position == 0 && !named.is_atom())) return {};
    terms.push_back(Term::of(named, position));
  }
  return terms;
}

// Runs before the entry is linked, while the table still shows what the files said.
void Amendments::prepare(const Module& module) {
  runtime_.journal.record(declaring_, nullptr);
  for (const AtomDeclaration& atom : module.atoms) {
    pending_.push_back(
        {.form = Amendment::Form::atom, .head = std::string(atom.name.text), .body = source_of(atom)});
  }
  for (const FieldDeclaration& field : module.fields) {
    pending_.push_back({.form = Amendment::Form::field,
                        .head = std::string(field.definition.pattern.function().text),
                        .body = source_of(field)});
    prepare_names(field.definition.body);
  }
  for (const Pattern& pattern : module.forgets) prepare_pattern(pattern, {}, false);
  for (const DefinitionDeclaration& definition : module.definitions) {
    const std::string_view function = definition.pattern.function().text;
    const Atom* known = runtime_.names.find(function, runtime_.names.top());
    const bool is_claimed = known != nullptr && runtime_.names.owns(runtime_.names.top(), *known);
    if (!is_claimed && !definition.is_with_line) {
      pending_.push_back({.form = Amendment::Form::function, .head = std::string(function)});
    }
    prepare_pattern(definition.pattern, definition.source, definition.is_with_line);
    prepare_names(definition.body);
  }
}

// A bare key may be known only from a statement, and statements are not kept.
void Amendments::prepare_names(const Expr& code) {
  const Atom* atom = code.kind == Expr::Kind::name ? runtime_.hierarchy.find(code.name) : nullptr;
  if (atom != nullptr && atom->role == Atom::Role::key) pending_.push_back({.head = atom->name});
  for (const Expr& part : code.items) prepare_names(part);
}

void Amendments::prepare_pattern(const Pattern& pattern, std::string_view body, bool is_with_line) {
  Amendment amendment{.form = Amendment::Form::definition,
                      .head = source_of(pattern),
                      .body = std::string(body),
                      .is_with_line = is_with_line};
  if (const std::vector<Term> terms = terms_of(amendment.head); !terms.empty()) {
    const auto found = definitions_with(runtime_.table, terms);
    amendment.files_had = found.size();
    amendment.files_said = fingerprint_of(found);
  }
  pending_.push_back(std::move(amendment));
}

void Amendments::record(Amendment amendment) {
  static constexpr std::array forms{"key ", "function ", "atom ", "field "};
  if (amendment.form == Amendment::Form::definition) return record_definition(std::move(amendment));
  const std::string key = amendment.body.starts_with("extend")
                              ? amendment.body
                              : forms.at(static_cast<std::size_t>(amendment.form)) + amendment.head;
  if (amendment.body.starts_with("entity")) {
    amendment.entity = runtime_.hierarchy.find(amendment.head)->entity_number;
    declared_[amendment.entity] = {amendment.head};
  }
  if (!by_key_.contains(key)) keep(key, std::move(amendment));
}

void Amendments::record_definition(Amendment amendment) {
  const std::vector<Term> terms = terms_of(amendment.head);
  if (terms.empty()) return;
  for (const Term& term : terms) {
    if (term.is_entity()) runtime_.changes.note(*term.value().as_entity());
  }
  const auto found = definitions_with(runtime_.table, terms);
  const bool has_top = !found.empty() && found.front()->package == runtime_.names.top();
  const std::string key = key_of(terms);
  if (const auto earlier = by_key_.find(key); earlier != by_key_.end()) {
    // A `forget` that only took a stored value has left the definition.
    if (amendment.body.empty() && has_top) return;
    amendment.order = earlier->second.order;
    amendment.files_had = earlier->second.files_had;
    amendment.files_said = earlier->second.files_said;
  }
  if (!has_top) amendment.body.clear();  // as for a first `location`, which is no definition
  amendment.own = amendment.body.empty() ? 0 : fingerprint_of(*found.front());
  amendment.files_left = found.size() - (amendment.body.empty() ? 0 : 1);
  const bool changes_nothing = amendment.body.empty() && amendment.files_left == amendment.files_had;
  changes_nothing ? erase(key) : keep(key, std::move(amendment));
}

void Amendments::keep(const std::string& key, Amendment amendment) {
  if (amendment.order == 0) amendment.order = ++last_order_;
  unsaved_.put(key, row_of(amendment));
  by_key_[key] = std::move(amendment);
}

void Amendments::erase(const std::string& key) {
  unsaved_.erase(key);
  if (const auto found = by_key_.find(key); found != by_key_.end()) by_key_.erase(found);
}

}  // namespace ilk
