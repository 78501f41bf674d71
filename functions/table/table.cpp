#include "functions/table/table.hpp"

#include "atoms/error.hpp"

namespace ilk {
namespace {

constexpr std::size_t max_chain_cells = std::size_t{1} << 22U;

}  // namespace

std::vector<const Definition*> Function::definitions() const {
  std::vector<const Definition*> all;
  for (const auto* group : {&shared, &personal}) {
    for (const auto& definition : *group) all.push_back(definition.get());
  }
  std::ranges::sort(all, {}, &Definition::sequence);
  return all;
}

Table::Table(Shapes& shapes, Budget& budget, Atom& hook) : shapes_(shapes), budget_(budget), hook_(hook) {
  end_of_chain_.body = Body::none();
}

Function& Table::function(Atom& name) {
  if (name.id >= functions_.size()) functions_.resize(name.id + 1);
  auto& function = functions_[name.id];
  if (!function) function = std::make_unique<Function>(Function{name});
  return *function;
}

const Field* Table::field(const Atom& name) const {
  const Function* function = find(name);
  return function != nullptr && function->field ? &*function->field : nullptr;
}

std::vector<Function*> Table::functions() const {
  std::vector<Function*> all;
  for (const auto& function : functions_) {
    if (function) all.push_back(function.get());
  }
  return all;
}

Dispatcher& Table::dispatcher(Atom& name, std::size_t arity) {
  if (arity > max_arity) refuse("a call of `{}` passes the limit of {} arguments", name.name, max_arity);
  Function& owner = function(name);
  if (arity >= owner.dispatchers.size()) owner.dispatchers.resize(arity + 1);
  auto& dispatcher = owner.dispatchers[arity];
  if (!dispatcher) dispatcher = std::make_unique<Dispatcher>(*this, owner, arity);
  return *dispatcher;
}

bool Table::is_hook(Atom& name) const { return shapes_.hierarchy().is_a(name, hook_); }

std::vector<const Definition*> Table::reachable(Atom& name) const {
  const Ancestry& ancestry = shapes_.hierarchy().ancestry(name);
  const auto can_hold = [&](const Term& term) {
    return term.position == 0 ? ancestry.contains(term.atom())
                              : !term.value().is_nil() || (term.position == 1 && has_copies());
  };
  std::vector<const Definition*> found;
  for (const Atom* ancestor : std::span(ancestry.order()).first(ancestry.order().size() - 1)) {
    const Function* source = find(*ancestor);
    if (source == nullptr) continue;
    for (const Definition* definition : source->definitions()) {
      if (!definition->is_dropped && std::ranges::all_of(definition->terms, can_hold))
        found.push_back(definition);
    }
  }
  return found;
}

std::vector<Definition*> Table::find_written_as(std::span<const Term> pattern) const {
  const auto is_written = [](const Term& term) { return !term.is_guard; };
  std::vector<Definition*> found;
  const auto consider = [&](Definition& definition) {
    const auto is_among = [&](const Term& term) {
      return term.is_guard || std::ranges::count(definition.terms, term) > 0;
    };
    if (std::all_of(pattern.rbegin(), pattern.rend(), is_among) && !definition.is_default &&
        std::ranges::count_if(definition.terms, is_written) == std::ranges::count_if(pattern, is_written)) {
      found.push_back(&definition);
    }
  };
  if (const auto anchor = std::ranges::find_if(pattern, &Term::is_entity); anchor != pattern.end()) {
    const auto left = of_destroyed_.find(anchor->number);
    for (const Personal& own :
         left != of_destroyed_.end() ? left->second : personal(*anchor->value().as_entity()))
      consider(*own.definition);
  } else if (const Function* function = find(*pattern.front().atom())) {
    for (const auto& definition : function->shared) consider(*definition);
  }
  std::ranges::sort(found, {}, [](const Definition* one) { return std::pair(one->package, one->sequence); });
  return found;
}

std::vector<const Definition*> Table::written_as(std::span<const Term> pattern) const {
  const std::vector<Definition*> found = find_written_as(pattern);
  return {found.begin(), found.end()};
}

std::vector<Definition*> Table::twins_of(const Definition& definition) const {
  std::vector<Definition*> found = find_written_as(definition.terms);
  std::erase_if(found, [&](const Definition* other) {
    return other->package != definition.package || other->is_also || definition.is_also;
  });
  return found;
}

Definition& Table::add(std::unique_ptr<Definition> definition) {
  Definition& added = *definition;
  Function& owner = function(added.function());
  if (added.sequence == 0) added.sequence = next_sequence_++;
  touch();
  const Term* anchor = added.anchor();
  (anchor != nullptr ? owner.personal : owner.shared).push_back(std::move(definition));
  if (anchor != nullptr) {
    const Value named = anchor->value();
    const std::uint32_t index = named.as_entity()->index;
    if (named.is_entity() && index >= personal_.size()) personal_.resize(index + 1);
    (named.is_entity() ? personal_[index] : of_destroyed_[anchor->number]).push_back({&owner.name, &added});
    if (owner.has_personal.test(added.arity)) return added;
    owner.has_personal.set(added.arity);
  }
  const bool changes_flags = anchor != nullptr || added.is_default;
  each_dispatcher_below(owner, added.arity, [&](Dispatcher& below) {
    changes_flags ? below.invalidate() : below.include(added);
  });
  return added;
}

std::unique_ptr<Definition> Table::remove(const Definition& definition) {
  Function& owner = function(definition.function());
  const Term* anchor = definition.anchor();
  auto& group = anchor != nullptr ? owner.personal : owner.shared;
  const auto found = std::ranges::find(group, &definition, &std::unique_ptr<Definition>::get);
  std::unique_ptr<Definition> removed = std::move(*found);
  group.erase(found);
  touch();
  if (anchor != nullptr) {
    const auto left = of_destroyed_.find(anchor->number);
    std::erase_if(left != of_destroyed_.end() ? left->second : personal_[anchor->value().as_entity()->index],
                  [&](const Personal& listed) { return listed.definition == &definition; });
  } else {
    invalidate(owner, definition.arity);
  }
  return removed;
}

void Table::note_new_body(const Definition& definition) {
  touch();
  const Function& owner = function(definition.function());
  // What a dispatcher knows of bodies: whether a hook starts with a constant, and where an only definition
  // starts. No built-in's body is ever replaced.
  if (!owner.name.children.empty() || owner.name.name == "any" || is_hook(owner.name) ||
      dispatcher(owner.name, definition.arity).only == &definition) {
    invalidate(owner, definition.arity);
  }
}

void Table::disown(const Entity& entity, std::uint64_t number_it_had) {
  if (!personal(entity).empty()) of_destroyed_[number_it_had] = std::exchange(personal_[entity.index], {});
}

std::span<const Table::Personal> Table::borrowed(const Value& copy) const {
  const Value* original = original_of(copy);
  if (original == nullptr) return {};
  const auto left = original->is_nil() ? of_destroyed_.find(original->number()) : of_destroyed_.end();
  return left != of_destroyed_.end() ? left->second : personal(*original->as_entity());
}

Routine& Table::add_routine(Atom& function_kind, std::string source, PackageId package, Location at,
                            std::size_t arity) {
  Routine& routine = routines_.emplace_back();
  routine.source = std::move(source);
  routine.definition = {.arity = static_cast<std::uint8_t>(arity),
                        .package = package,
                        .at = at,
                        .terms = {Term{&function_kind}}};
  routine.alone = {&routine.definition, &end_of_chain_};
  routine.dispatcher = &dispatcher(function_kind, arity);
  return routine;
}

void Table::note_stored(Function& function, Args arguments) {
  const std::size_t arity = arguments.size();
  const bool by_atom = !std::ranges::all_of(arguments, &Value::is_entity);
  if (function.stores.test(arity) && (!by_atom || function.stores_by_atom.test(arity))) return;
  function.stores.set(arity);
  if (by_atom) function.stores_by_atom.set(arity);
  invalidate(function, arity);
}

void Table::invalidate(const Function& function, std::size_t arity) {
  each_dispatcher_below(function, arity, &Dispatcher::invalidate);
}

void Table::each_dispatcher_below(const Function& function, std::size_t arity,
                                  const std::function<void(Dispatcher&)>& visit) const {
  const auto visit_one = [&](const Function* below) {
    if (below != nullptr && arity < below->dispatchers.size() && below->dispatchers[arity]) {
      visit(*below->dispatchers[arity]);
    }
  };
  if (function.name.name == "any") {
    std::ranges::for_each(functions(), visit_one);
    return;
  }
  visit_one(&function);
  if (function.name.children.empty()) return;
  for (const Atom* below : Hierarchy::descendants(function.name)) visit_one(find(*below));
}

void Table::invalidate_all() {
  ++version_;
  chain_cells_ = 0;
  for (const Function* function : functions()) {
    for (const auto& dispatcher : function->dispatchers) {
      if (dispatcher) dispatcher->free_chains();
    }
  }
}

void Table::set_plain(bool is_plain) {
  is_plain_ = is_plain;
  invalidate_all();
}

void Table::trim() {
  if (chain_cells_ > max_chain_cells) invalidate_all();
}

}  // namespace ilk
