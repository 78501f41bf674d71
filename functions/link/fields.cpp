// The Definer's fields: declaring them, and keeping each definition of one to its owner and type.
#include "functions/link/definer.hpp"
#include "functions/link/results.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

// For a field of one argument that a second kind wants too.
std::string way_to_share(const Definition& first, std::span<const Term> second) {
  if (first.terms.size() != 2 || second.size() != 2 || second[1].is_entity()) return "";
  const Atom& owner = *first.terms[1].atom();
  const std::string& other = second[1].atom()->name;
  if (owner.name == other || owner.name == "any") return "";
  if (owner.is_aspect()) return fmt::format(". To share it, write `extend {} is {}`", other, owner.name);
  return fmt::format(
      ". To share it, declare it once for an aspect: `aspect has_{0}`, `field <{0} has_{0}>` and "
      "`extend {1}, {2} is has_{0}`",
      first.function().name, owner.name, other);
}

}  // namespace

void Definer::declare_fields(Module& module) {
  for (FieldDeclaration& field : module.fields) declare(field);
}

void Definer::declare(FieldDeclaration& field) {
  const Pattern& pattern = field.definition.pattern;
  auto terms = resolve(pattern, true);
  if (!terms) return;
  Function& function = table_.function(*terms->front().atom());
  if (!may_become_field(function, *terms, pattern.at)) return;

  const Type type = field.type ? resolve(*field.type) : Type{};
  Body fallback = compile(field.definition, function.name, type);
  if (fallback.code() != nullptr) {
    diagnostics_.error(field.definition.body.at,
                       "a field's default must be a constant; to compute it, define {} too",
                       make(*terms, {}, 0)->pattern_text());
    fallback = {};
  }
  auto definition = make(*terms, std::move(fallback), pattern.at);
  definition->is_default = true;
  Definition& declaration = add(std::move(definition));
  function.field = Field{&declaration, type, field.is_transient};
  linkage_.on_undo([&function] { function.field.reset(); });
  diagnostics_.attempt(field.definition.body.at,
                       [&] { function.field->admit(runtime_.shapes, declaration.body.constant); });
  check_stored_values(function, pattern.at);
  if (linkage_.console == nullptr) return;
  keep_keys_known(field.definition.source);
  linkage_.console->add({{ConsoleLayer::Form::field, std::string(field.source)}, &function.name});
}

// Reports why not.
bool Definer::may_become_field(const Function& function, const Terms& terms, Location at) {
  const std::string& name = function.name.name;
  if (function.field) {
    const Definition& first = *function.field->declaration;
    const Location first_at = first.package == Names::built_in ? 0 : first.at;
    diagnostics_.repeated(
        at, first_at,
        fmt::format("the field `{}` is declared twice; the first is {}, at {}{}", name, first.pattern_text(),
                    runtime_.sources.file_and_line(first_at), way_to_share(first, terms)));
  } else if (table_.is_hook(function.name) || !function.rules.instead_of_assigning.empty()) {
    diagnostics_.error(at, "`{}` is a hook or is kept by the server, and cannot be a field", name);
  } else if (std::ranges::any_of(terms, &Term::is_entity)) {
    diagnostics_.error(at, "the owner of the field `{}` must be a kind or an aspect, not an entity", name);
  } else {
    return true;
  }
  return false;
}

Type Definer::resolve(const TypeDeclaration& type) {
  bool is_valid = true;
  const auto kind = [&](const Name& name) {
    Atom* atom = uses_.declared(name);
    if (atom != nullptr && atom->role == Atom::Role::entity)
      diagnostics_.error(name.at, "a type is a kind or an aspect, and `{}` is an entity", atom->name);
    is_valid = is_valid && atom != nullptr && atom->role != Atom::Role::entity;
    return atom;
  };
  Type made{kind(type.name)};
  for (const Name& key : type.brackets) made.brackets.push_back(key.text.empty() ? nullptr : kind(key));
  return is_valid ? made : Type{};
}

// A function that has been assigned may become a field only if all its values would have been allowed.
void Definer::check_stored_values(const Function& function, Location at) {
  if (function.stores.none()) return;
  const auto check = [&](const Function& stored, Args arguments, Value value) {
    if (&stored != &function) return;
    if (function.field->is_transient) {
      refuse("{} has a saved value, so the field cannot be transient; `unset` it first",
             call_text(function.name, arguments));
    }
    runtime_.state.check_assignable(*function.dispatchers[arguments.size()], arguments);
    function.field->admit(runtime_.shapes, value);
  };
  diagnostics_.attempt(at, [&] { runtime_.state.each_value(check); });
  runtime_.state.columns.drop_empty();
}

void Definer::check_results(const Field& field, const Expr& body) {
  each_evident_result(body, [&](Location at, Value sample) {
    if (field.type.admit(runtime_.shapes, sample)) return;
    diagnostics_.error(at, "the field `{}` has the type {}, and this gives a value of the kind {}",
                       field.declaration->function().name, field.type.text(), kind_name(sample));
  });
}

// An aspect, or a kind above the owner, defines a field just for those that are also the owner: guards see to
// that.
bool Definer::keep_within_owner(const Field& field, Terms& terms, const Pattern& pattern) {
  Shapes& shapes = runtime_.shapes;
  Hierarchy& hierarchy = runtime_.hierarchy;
  for (const Term& owner : field.declaration->terms) {
    if (owner.position == 0 || owner.atom() == hierarchy.any()) continue;
    const auto here = std::ranges::equal_range(terms, std::uint64_t{owner.position}, {},
                                               [](const Term& term) { return term.position; });
    const auto is_within = [&](const Term& term) {
      if (term.value().is_nil()) return false;  // destroyed, and defined again for its copies
      return term.is_entity() ? shapes[term.to->shape].ancestry->contains(owner.atom())
                              : hierarchy.is_a(*term.atom(), *owner.atom());
    };
    const auto may_meet = [&](const Term& term) {
      return !term.is_entity() &&
             (term.atom()->is_aspect() || owner.atom() == hierarchy.entity() ||
              term.atom() == hierarchy.entity() || hierarchy.ancestry(*owner.atom()).contains(term.atom()));
    };
    if (std::ranges::any_of(here, is_within)) continue;
    if (!linkage_.is_replay && !std::ranges::any_of(here, may_meet)) {
      diagnostics_.error(pattern.at, "the field `{}` belongs to {}, which {} is not", pattern.function().text,
                         owner.atom()->name, brief(here.front().value()));
      return false;
    }
    terms.insert(here.end(), {owner.to, 0, owner.position, true});
  }
  return true;
}

}  // namespace ilk
