#include "functions/link/definer.hpp"

#include "functions/compiler/compiler.hpp"
#include "functions/link/json_data.hpp"
#include "functions/runtime.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

// The same for a&b as for b&a.
std::size_t hash_of_pattern(const std::vector<Term>& terms) {
  std::size_t hash = 0;
  for (const Term& term : terms) hash += mix_hash(term.position, std::bit_cast<std::size_t>(term.to));
  return hash;
}

}  // namespace

std::optional<Definer::Terms> Definer::resolve(const Pattern& pattern, bool function_is_claimed) {
  Terms terms;
  terms.reserve(pattern.terms.size());
  for (const auto& [name, position] : pattern.terms) {
    if (position == 0) {
      // Defining a function is no use of it.
      const bool is_claimed = function_is_claimed && &name == &pattern.function();
      if (Atom* function = is_claimed ? uses_.names.find(name.text, uses_.package) : uses_.function(name)) {
        terms.push_back({function});
      }
    } else if (const auto value = uses_.term(name); value && value->is_nil()) {
      uses_.diagnostics.error(name.at, "`{}` has been destroyed", name.text);
    } else if (value) {
      terms.push_back(Term::of(*value, position));
    }
  }
  return terms.size() == pattern.terms.size() ? std::optional(std::move(terms)) : std::nullopt;
}

std::unique_ptr<Definition> Definer::make(Terms terms, Body body, Location at) const {
  const auto arity = static_cast<std::uint8_t>(terms.back().position);
  return std::make_unique<Definition>(
      Definition{std::move(body), std::move(terms), at, 0, uses_.package, arity});
}

Body Definer::compile(DefinitionDeclaration& declaration, Atom& function, const Type& type) {
  if (declaration.is_data) read_names(declaration.body, type);
  Body body =
      Compiler::definition(uses_, function, declaration.pattern, declaration.body, declaration.source);
  if (declaration.is_data && body.code) body.code->source = source_of_data(declaration.body);
  return body;
}

void Definer::declare(FieldDeclaration& field) {
  const Pattern& pattern = field.definition.pattern;
  auto terms = resolve(pattern, true);
  if (!terms) return;
  Function& function = table_.function(*terms->front().atom());
  const std::string& name = function.name.name;
  if (function.field) {
    const Definition& first = *function.field->declaration;
    return uses_.diagnostics.add(
        {pattern.at,
         fmt::format("the field `{}` is declared twice; the first is {}, at {}", name, first.pattern_text(),
                     linkage_.runtime.sources.file_and_line(first.package == Names::built_in ? 0 : first.at)),
         false, first.package == Names::built_in ? 0 : first.at});
  }
  if (table_.is_hook(function.name) || !function.rules.instead_of_assigning.empty()) {
    return uses_.diagnostics.error(pattern.at,
                                   "`{}` is a hook or is kept by the server, and cannot be a field", name);
  }
  if (std::ranges::any_of(*terms, &Term::is_entity)) {
    return uses_.diagnostics.error(
        pattern.at, "the owner of the field `{}` must be a kind or an aspect, not an entity", name);
  }
  Type type;
  if (field.type) type = {uses_.declared(field.type->name), field.type->list_depth};
  if (type.atom != nullptr && type.atom->role == Atom::Role::entity) {
    uses_.diagnostics.error(field.type->name.at, "a type is a kind or an aspect, and `{}` is an entity",
                            type.atom->name);
    type = {};
  }
  Body fallback = compile(field.definition, function.name, type);
  if (fallback.code) {
    uses_.diagnostics.error(field.definition.body.at,
                            "a field's default must be a constant; to compute it, define {} too",
                            make(*terms, {}, 0)->pattern_text());
    fallback = {};
  }
  auto definition = make(std::move(*terms), std::move(fallback), pattern.at);
  definition->is_default = true;
  Definition& declaration = add(std::move(definition));
  function.field = Field{&declaration, type, field.is_transient};
  linkage_.on_undo([&function] { function.field.reset(); });
  linkage_.attempt(field.definition.body.at,
                   [&] { function.field->admit(table_.shapes(), declaration.body.constant); });
  check_stored_values(function, pattern.at);
}

// A function that has been assigned may become a field only if all its values would have been allowed.
void Definer::check_stored_values(const Function& function, Location at) {
  if (function.stores.none()) return;
  Runtime& runtime = linkage_.runtime;
  const auto check = [&](const Function& stored, Args arguments, Value value) {
    if (&stored != &function) return;
    runtime.state.check_assignable(*function.dispatchers[arguments.size()], arguments);
    function.field->admit(runtime.shapes, value);
  };
  linkage_.attempt(at, [&] {
    for (const StoredTuple* tuple : runtime.state.tuples.all())
      check(*tuple->function, tuple->arguments, tuple->value);
    for (const Entity* entity : entities_of(runtime.shapes, *runtime.hierarchy.entity()))
      runtime.state.each_value(*entity, check);
  });
  runtime.state.columns.drop_empty();
}

void Definer::define_all(Module& module) {
  for (const Pattern& pattern : module.forgets) forget(pattern);

  const auto define_each = [this](std::deque<DefinitionDeclaration> definitions) {
    for (; !definitions.empty(); definitions.pop_front()) define(definitions.front());
  };
  for (const auto& read_again : module.set_aside) read_again(define_each);
  define_each(std::move(module.definitions));
  if (linkage_.is_live) return;
  for (const Function* function : table_.functions()) report_twins(*function);
}

void Definer::define(DefinitionDeclaration& declaration) {
  const Pattern& pattern = declaration.pattern;
  auto terms = resolve(pattern, !declaration.is_with_line);
  if (!terms) {
    // The body may have mistakes of its own.
    Atom* function = uses_.names.find(pattern.function().text, uses_.package);
    compile(declaration, function != nullptr ? *function : *linkage_.runtime.hierarchy.any(), {});
    return;
  }
  Function& function = table_.function(*terms->front().atom());
  if (function.rules.is_sealed)
    return uses_.diagnostics.error(pattern.at, "no world can change `{}`", function.name.name);
  if (function.rules.initialize) return give_initial_value(declaration, function, *terms);

  const Field* field = function.field ? &*function.field : nullptr;
  if (field != nullptr && field->arity() != pattern.arity()) {
    if (declaration.is_data && declaration.body.kind == Expr::Kind::map && field->arity() > pattern.arity()) {
      return spread_data(declaration, declaration.body);
    }
    if (declaration.is_with_line && !function.name.is_declared()) {
      return uses_.diagnostics.error(pattern.at, "this does not fit the field {}",
                                     field->declaration->pattern_text());
    }
    field = nullptr;
  }
  Body body = compile(declaration, function.name, field != nullptr ? field->type : Type{});
  if (field != nullptr && !keep_within_owner(*field, *terms, pattern)) return;
  if (body.kind == Body::Kind::constant) {
    linkage_.attempt(declaration.body.at, [&] {
      if (field != nullptr) field->admit(table_.shapes(), body.constant);
      if (function.rules.check_value) function.rules.check_value(body.constant);
    });
  }
  auto definition = make(std::move(*terms), std::move(body), pattern.at);
  linkage_.is_live ? add_or_replace(std::move(definition)) : void(add(std::move(definition)));
}

// "exit": {"north": "yard"} says what `exit north: yard` does.
void Definer::spread_data(const DefinitionDeclaration& declaration, Expr& data) {
  for (std::size_t i = 0; i < data.items.size(); i += 2) {
    const std::string key = to_lower(data.items[i].value.as_string());
    DefinitionDeclaration part{
        declaration.pattern, std::move(data.items[i + 1]), {}, declaration.is_with_line, true};
    part.pattern.at = data.items[i].at;
    part.pattern.terms.push_back(
        {{key, data.items[i].at}, static_cast<std::uint8_t>(declaration.pattern.arity() + 1)});
    define(part);
  }
}

void Definer::give_initial_value(DefinitionDeclaration& declaration, Function& function, const Terms& terms) {
  const auto newborn = terms.size() == 2 && terms[1].is_entity()
                           ? linkage_.newborn_places.find(terms[1].value().as_entity())
                           : linkage_.newborn_places.end();
  const Body body = compile(declaration, function.name, {linkage_.runtime.hierarchy.entity()});
  if (newborn == linkage_.newborn_places.end() || body.code) {
    return uses_.diagnostics.error(declaration.pattern.at,
                                   "`{}` is given only as a constant, to an entity as it is declared; {}",
                                   function.name.name, function.rules.instead_of_assigning);
  }
  auto& initial = linkage_.newborns[newborn->second].initial;
  if (const auto first = std::ranges::find(initial, &function, &Newborn::Initial::function);
      first != initial.end()) {
    return uses_.diagnostics.add(
        {declaration.pattern.at, fmt::format("`{}` is given twice", function.name.name), false, first->at});
  }
  initial.push_back({&function, body.constant, declaration.body.at});
}

// An aspect, or a kind above the owner, defines a field just for those that are also the owner: guards see to
// that.
bool Definer::keep_within_owner(const Field& field, Terms& terms, const Pattern& pattern) {
  Shapes& shapes = table_.shapes();
  Hierarchy& hierarchy = linkage_.runtime.hierarchy;
  for (const Term& owner : field.declaration->terms) {
    if (owner.position == 0 || owner.atom() == hierarchy.any()) continue;
    const auto here = std::ranges::equal_range(terms, std::uint64_t{owner.position}, {},
                                               [](const Term& term) { return term.position; });
    const auto is_within = [&](const Term& term) {
      return (term.is_entity() ? *shapes[term.to->shape].ancestry : hierarchy.ancestry(*term.atom()))
          .contains(owner.atom());
    };
    const auto may_meet = [&](const Term& term) {
      return !term.is_entity() &&
             (term.atom()->is_aspect() || owner.atom() == hierarchy.entity() ||
              term.atom() == hierarchy.entity() || hierarchy.ancestry(*owner.atom()).contains(term.atom()));
    };
    if (std::ranges::any_of(here, is_within)) continue;
    if (!std::ranges::any_of(here, may_meet)) {
      uses_.diagnostics.error(pattern.at, "the field `{}` belongs to {}, which {} is not",
                              pattern.function().text, owner.atom()->name, brief(here.front().value()));
      return false;
    }
    terms.insert(here.end(), {owner.to, 0, owner.position, true});
  }
  return true;
}

Definition& Definer::add(std::unique_ptr<Definition> definition) {
  Definition& added = table_.add(std::move(definition));
  linkage_.on_undo([&table = table_, &added] { table.remove(added); });
  return added;
}

void Definer::remove(const Definition& definition) {
  const auto removed = std::make_shared<std::unique_ptr<Definition>>(table_.remove(definition));
  linkage_.on_undo([&table = table_, removed] { table.add(std::move(*removed)); });
}

void Definer::report_twins(const Function& function) {
  if (function.shared.size() + function.personal.size() < 2 || table_.is_hook(function.name)) return;
  std::vector<std::pair<std::size_t, const Definition*>> hashed;
  for (const Definition* definition : function.definitions()) {
    if (definition->package == uses_.package && !definition->is_default)
      hashed.emplace_back(hash_of_pattern(definition->terms), definition);
  }
  std::stable_sort(hashed.begin(), hashed.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  for (auto first = hashed.begin(), later = first; later != hashed.end(); ++later) {
    if (first->first != later->first) first = later;
    const Definition& definition = *later->second;
    const auto twin = std::find_if(
        first, later, [&](const auto& other) { return other.second->has_pattern(definition.terms); });
    if (twin == later) continue;
    uses_.diagnostics.add({definition.at,
                           fmt::format("{} is defined twice; the first is at {}", definition.pattern_text(),
                                       linkage_.runtime.sources.file_and_line(twin->second->at)),
                           false, twin->second->at});
  }
}

// A new body for an old pattern changes no ranking, so the tables can stay as they are.
void Definer::add_or_replace(std::unique_ptr<Definition> definition) {
  unset_stored(definition->terms);
  std::vector<Definition*> twins;
  if (const Term* anchor = definition->anchor()) {
    for (const Table::Personal& own : table_.personal(*anchor->value().as_entity()))
      twins.push_back(own.definition);
  } else {
    for (const auto& shared : table_.function(definition->function()).shared) twins.push_back(shared.get());
  }
  std::erase_if(twins, [&](const Definition* other) {
    return other->package != uses_.package || other->is_default || !other->has_pattern(definition->terms);
  });
  if (twins.empty()) {
    add(std::move(definition));
    return;
  }
  for (const Definition* repeated : std::span(twins).subspan(1)) remove(*repeated);
  const auto trade = [&table = table_, kept = twins.front(), other = std::shared_ptr(std::move(definition))] {
    std::swap(kept->body, other->body);
    std::swap(kept->at, other->at);
    std::swap(kept->is_dropped, other->is_dropped);
    table.note_new_body(*kept);
  };
  trade();
  linkage_.on_undo(trade);
}

bool Definer::unset_stored(const Terms& terms) {
  std::vector<Value> arguments;
  for (const Term& term : std::span(terms).subspan(1)) {
    if (term.is_guard) continue;
    if (term.position != arguments.size() + 1) return false;
    arguments.push_back(term.value());
  }
  State& state = linkage_.runtime.state;
  Dispatcher& dispatcher = table_.dispatcher(*terms.front().atom(), arguments.size());
  if (state.find(dispatcher, arguments) == nullptr) return false;
  state.unset(dispatcher, arguments);
  return true;
}

// In a file, every package's definition with the pattern goes. In the console, only the one in force.
void Definer::forget(const Pattern& pattern) {
  const auto terms = resolve(pattern, false);
  if (!terms || (linkage_.is_live && unset_stored(*terms))) return;
  const Function& function = table_.function(*terms->front().atom());
  std::vector<const Definition*> found = function.definitions();
  std::erase_if(found, [&](const Definition* definition) {
    Terms written = definition->terms;
    std::erase_if(written, [](const Term& term) { return term.is_guard; });
    return definition->is_default || definition->is_dropped || function.rules.is_sealed ||
           !std::ranges::is_permutation(written, *terms);
  });
  if (found.empty()) {
    return uses_.diagnostics.error(pattern.at, "there is no definition {} to forget{}",
                                   make(*terms, {}, 0)->pattern_text(),
                                   linkage_.is_live ? "" : " in the packages used here");
  }
  uses_.excuse_calls_so_far(function.name);
  const PackageId top = std::ranges::max(found, {}, &Definition::package)->package;
  for (const Definition* definition : found) {
    if (!linkage_.is_live || definition->package == top) remove(*definition);
  }
}

}  // namespace ilk
