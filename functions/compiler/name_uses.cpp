#include "functions/compiler/name_uses.hpp"

#include <map>

#include "functions/syntax/habits.hpp"
#include "functions/syntax/names_in_code.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

// Each suggestion looks at every name. Past this many errors no one reads them anyway.
constexpr std::size_t most_suggestions = 300;

}  // namespace

void NameUses::mention(const Atom& atom) {
  if (atom.id >= mentioned_.size()) mentioned_.resize(atom.id + 1);
  mentioned_[atom.id] = true;
}

void NameUses::note_mentions(const Expr& code, PackageId from) {
  if (const Atom* atom = names.find(code.name, from)) mention(*atom);
  for (const Expr& part : code.items) note_mentions(part, from);
}

Atom* NameUses::find(const Name& name, Atom::Role least_role, std::string_view what,
                     std::span<const std::string_view> locals) {
  Atom* atom = names.find(name.text, package);
  if (atom != nullptr && atom->role >= least_role) {
    mention(*atom);
    return atom;
  }
  if (atom != nullptr && atom->role == Atom::Role::function) {
    diagnostics.error(name.at, "`{0}` is only a function; to use it as a kind, declare it: `atom {0}`",
                      name.text);
  } else {
    const std::string advice = advice_for_name(name.text);
    const bool suggests = advice.empty() && diagnostics.error_count() < most_suggestions;
    diagnostics.error(name.at, "unknown {} `{}`{}", what, name.text,
                      suggests ? names.hint(name.text, least_role, locals) : advice);
  }
  return nullptr;
}

std::optional<Value> NameUses::reference(const Name& name, Atom::Role least_role,
                                         std::span<const std::string_view> locals) {
  if (!name.text.starts_with('#')) {
    const Atom* atom = find(name, least_role, "name", locals);
    return atom != nullptr ? std::optional<Value>(atom) : std::nullopt;
  }
  if (Value entity = names.value_of(name.text, package); !entity.is_nil() || is_reviving) return entity;
  if (const std::uint64_t number = number_in(name.text); number != 0 && number < destroyed_below)
    return Value::destroyed(number);
  diagnostics.error(name.at, "there is no entity {}", name.text);
  return std::nullopt;
}

std::optional<Value> NameUses::value(const Name& name, std::span<const std::string_view> locals) {
  return reference(name, Atom::Role::key, locals);
}

std::optional<Value> NameUses::term(const Name& name) { return reference(name, Atom::Role::function); }

Atom* NameUses::function(const Name& name) { return find(name, Atom::Role::function, "function"); }

Atom* NameUses::function_or_key(const Name& name) { return find(name, Atom::Role::key, "function"); }

bool NameUses::admits_map(std::string_view kind) const {
  const Atom* atom = names.find(kind, package);
  return atom != nullptr && table.shapes()[static_cast<ShapeId>(Tag::map)].ancestry->contains(atom);
}

std::vector<Name> NameUses::assigned_keys(const KeyUses& keys) const {
  const auto is_field_of_maps = [&](std::string_view name) {
    const Atom* atom = names.find(name, package);
    const Field* field = atom != nullptr ? table.field(*atom) : nullptr;
    if (field == nullptr) return false;
    return field->declaration->body.constant.is_map() ||
           (field->type.atom != nullptr && field->type.atom->name == "map") ||
           std::ranges::any_of(field->type.brackets, [](const Atom* key) { return key != nullptr; });
  };
  std::vector<Name> found;
  for (const auto& [key, holder] : keys.assigned) {
    if (keys.map_locals.contains(holder) || is_field_of_maps(holder)) found.push_back(key);
  }
  return found;
}

bool NameUses::is_gone(std::string_view name, Atom::Role least_role) const {
  if (!is_reviving || name.starts_with('#')) return false;
  const Atom* atom = names.find(name, package);
  return atom == nullptr || atom->role < least_role;
}

std::string NameUses::gone(std::string_view name) {
  return fmt::format("this code was saved when there was a `{}`, and there is none now", name);
}

void NameUses::note_field_read(Atom& field, const Name& kind, Location at) {
  Atom* asked = names.find(kind.text, package);
  const Field& declared = *table.field(field);
  if (asked == nullptr || asked->role != Atom::Role::kind || declared.arity() != 1 || !field.parents.empty())
    return;
  Shapes& shapes = table.shapes();
  for (const Term& term : declared.declaration->terms) {
    const Atom* owner = term.atom();
    if (term.position == 0 || owner->is_aspect() || owner->name == "entity" || asked->name == "entity" ||
        asked->name == "any")
      continue;
    const auto kind_owns = [&](Atom* each) { return shapes.hierarchy().is_a(*each, *owner); };
    const auto shape_owns = [&](const Shape* shape) { return shape->ancestry->contains(owner); };
    if (kind_owns(asked) || std::ranges::any_of(shapes.descending_from(*asked), shape_owns) ||
        std::ranges::any_of(Hierarchy::descendants(*asked), kind_owns))
      continue;
    diagnostics.warn(at, fmt::format("the field `{}` belongs to {}, which no {} is", field.name, owner->name,
                                     asked->name));
  }
}

Atom* NameUses::declared(const Name& name) { return find(name, Atom::Role::kind, "name"); }

void NameUses::note_call(Atom& function, Location at, std::vector<Value> constants, bool may_be_entry) {
  calls_.push_back({&function, at, std::move(constants), may_be_entry});
}

void NameUses::excuse_calls_so_far(const Atom& function) {
  std::erase_if(calls_, [&](const Call& call) { return call.function == &function; });
}

void NameUses::check_calls() {
  std::map<std::pair<const Atom*, std::size_t>, bool> waits;
  for (const Call& call : calls_) {
    check_call(call);
    if (!call.needs_value_at_once || call.may_be_entry) continue;
    const auto [known, is_new] = waits.try_emplace({call.function, call.constants.size()});
    if (is_new) known->second = is_sure_to_wait(*call.function, call.constants.size());
    if (known->second) {
      diagnostics.warn(call.at, fmt::format("`{0}` waits, so to use its value, write `await {0}(…)`",
                                            call.function->name));
    }
  }
}

// Whether every definition has an `await`.
bool NameUses::is_sure_to_wait(Atom& function, std::size_t arity) const {
  std::vector<const Definition*> definitions = table.reachable(function);
  std::erase_if(definitions, [&](const Definition* one) { return one->arity != arity; });
  const auto waits = [](const Definition* one) {
    return one->body.code() != nullptr && one->body.code()->routine != nullptr;
  };
  return !definitions.empty() && !table.is_hook(function) && !assigned_.contains({&function, arity}) &&
         std::ranges::all_of(definitions, waits);
}

void NameUses::check_call(const Call& call) {
  Atom& function = *call.function;
  const std::size_t arity = call.constants.size();
  Shapes& shapes = table.shapes();
  const auto could_answer = [&](const auto& definition) {
    return definition->arity == arity && std::ranges::all_of(definition->terms, [&](const Term& term) {
             if (term.position == 0) return true;
             const Value& constant = call.constants[term.position - 1];
             return !constant.is_set() || is_a(shapes, constant, term.value());
           });
  };
  Function::Arities arities;
  for (const Atom* ancestor : shapes.hierarchy().ancestry(function).order()) {
    if (assigned_.contains({ancestor, arity})) return;
    const Function* source = table.find(*ancestor);
    if (source == nullptr) continue;
    if (std::ranges::any_of(source->shared, could_answer) ||
        std::ranges::any_of(source->personal, could_answer))
      return;
    for (const Definition* definition : source->definitions()) arities.set(definition->arity);
  }
  if (table.is_hook(function) && (arities.none() || arities.test(arity))) return;
  // `stock.ore`: a map may be keyed by what no code spells out: kinds, entities, or a built-in's keys.
  if (call.may_be_entry && arities.none() &&
      (!function.parents.empty() || function.entity != nullptr || function.role == Atom::Role::key))
    return;

  if (arities.none()) {
    diagnostics.error(call.at, "nothing defines `{}`, so no definition could answer this call",
                      function.name);
  } else if (arities.test(arity)) {
    std::string kinds;
    for (const Value& constant : call.constants) {
      kinds += kinds.empty() ? "" : ", ";
      kinds += !constant.is_set() ? "…" : constant.is_atom() ? constant.as_atom()->name : kind_name(constant);
    }
    diagnostics.error(call.at, "no definition of `{}` could answer a call with ({})", function.name, kinds);
  } else {
    std::string counts;
    for (std::size_t count = 0; count <= max_arity; ++count) {
      if (arities.test(count)) counts += fmt::format("{}{}", counts.empty() ? "" : " or ", count);
    }
    diagnostics.error(call.at, "`{}` takes {} argument{}, so no definition could answer this call with {}",
                      function.name, counts, counts == "1" ? "" : "s", arity);
  }
}

}  // namespace ilk
