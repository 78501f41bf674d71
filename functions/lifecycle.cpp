#include "functions/lifecycle.hpp"

#include "functions/finally.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

constexpr std::size_t bytes_an_entity = 128;
constexpr std::size_t bytes_a_shape = 2048;  // with its rows in the tables that will meet it
constexpr std::size_t bytes_an_ancestor = 256;
constexpr std::size_t steps_a_reshape = 10;

// Whether the hook is known to have nothing to run.
[[gnu::always_inline]] inline bool is_silent(const Dispatcher& hook, const Entity& entity) {
  const Definition* best = hook.for_shape(entity.shape).best;
  return best != nullptr && best->body.kind == Body::Kind::none;
}

void require_kind(const Atom& kind) {
  if (kind.is_aspect())
    refuse("`{}` is an aspect, which is attached to an entity and is not its kind", kind.name);
  if (kind.role != Atom::Role::kind || is_plain_kind(kind))
    refuse("`{}` is not a kind that an entity can have", kind.name);
}

void require_aspect(const Atom& aspect) {
  if (!aspect.is_aspect())
    refuse("`{}` is not an aspect, and only aspects are attached and detached", aspect.name);
}

}  // namespace

Lifecycle::Lifecycle(Entities& entities, Names& names, Table& table, State& state, Resolver& resolver, Vm& vm,
                     Changes& changes)
    : entities_(entities),
      shapes_(table.shapes()),
      table_(table),
      state_(state),
      resolver_(resolver),
      vm_(vm),
      attached_(table.dispatcher(names.built_in_atom("attached"), 1)),
      detached_(table.dispatcher(names.built_in_atom("detached"), 1)),
      created_(table.dispatcher(names.built_in_atom("created"), 1)),
      destroyed_(table.dispatcher(names.built_in_atom("destroyed"), 1)) {
  Atom& original = names.add_yielding("_original");
  original.role = Atom::Role::function;
  table.set_original_function(original);
  Columns& columns = state_.columns;
  made_ = vm_.journal.enrol_for_entities([&](Change& change) {
    columns.leave(change.entity());
    entities_.release(change.entity(), change.entity().number);
  });
  reshaped_ = vm_.journal.enrol_for_entities([&](Change& change) {
    columns.move(change.entity(), shapes_[change.detail()]);
    columns.return_to_row(change.entity(), change.index);
  });
  const auto revive = [&](Change& change) {
    change.entity().number = change.old.as_int();
    columns.enter(change.entity(), shapes_[change.detail()]);
    columns.return_to_row(change.entity(), change.index);
  };
  const auto release = [this, &changes](std::span<Change> discards) {
    for (const Change& change : discards) {
      changes.note_destroyed(change.old.as_int());
      table_.disown(change.entity(), change.old.as_int());
      entities_.release(change.entity(), change.old.as_int());
    }
  };
  discarded_ = vm_.journal.enrol({revive, release});
  dropped_ = vm_.journal.enrol(
      {[](Change& change) { static_cast<Definition*>(change.subject)->is_dropped = false; }});
}

Lifecycle::Event Lifecycle::event_in(const Change& change) const {
  const Journal::Kind kind = Journal::kind_of(change);
  return kind == made_        ? Event::made
         : kind == reshaped_  ? Event::reshaped
         : kind == discarded_ ? Event::discarded
         : kind == dropped_   ? Event::dropped
                              : Event::none;
}

Entity& Lifecycle::make(Shape& shape, std::uint64_t number) {
  state_.quota.admit_entity(entities_.count());
  Entity& entity = entities_.allocate(number);
  state_.columns.enter(entity, shape);
  vm_.journal.record(made_, &entity);
  return entity;
}

void Lifecycle::discard(Entity& entity) {
  for (const auto& listener : on_discard) listener(entity);
  state_.shed(entity, nullptr, 0);
  vm_.journal.record(discarded_, &entity, entity.number, entity.row, entity.shape);
  state_.columns.leave(entity);
  entity.number = Entity::no_number;
  vm_.note_reshape();
}

void Lifecycle::drop(Definition& personal) {
  personal.is_dropped = true;
  vm_.journal.record(dropped_, &personal);
}

[[gnu::always_inline]] inline void Lifecycle::shed(Entity& entity, const Shape& to) {
  state_.shed(entity, to.ancestry, to.id);
  for (const auto& [function, definition] : table_.personal(entity)) {
    const Field* field = table_.field(*function);
    if (field == nullptr || field->arity() != definition->arity || definition->is_dropped) continue;
    if (!field->is_owner(*to.ancestry, definition->anchor()->position)) drop(*definition);
  }
}

[[gnu::always_inline]] inline void Lifecycle::change_shape(Entity& entity, Shape& to) {
  if (to.members.capacity() == 0) [[unlikely]] {
    vm_.budget.note_allocation(bytes_a_shape + to.ancestry->order().size() * bytes_an_ancestor);
  }
  vm_.journal.record(reshaped_, &entity, {}, entity.row, entity.shape);
  state_.columns.move(entity, to);
  vm_.note_reshape();
}

void Lifecycle::reshape(Entity& entity, Shape& to) {
  if (to.id == entity.shape) return;
  shed(entity, to);
  change_shape(entity, to);
}

void Lifecycle::set_values(Entity& entity, const Value& values, bool is_new) {
  if (!values.is_map()) return;
  const Value self = &entity;
  for (const auto& [key, value] : values.as_map()) {
    if (!key.is_atom() || key.as_atom()->role < Atom::Role::function) {
      refuse("{} names no field, so it cannot be given a value", describe(key));
    }
    Dispatcher& field = table_.dispatcher(*key.as_atom(), 1);
    if (const auto& initialize = field.function.rules.initialize; is_new && initialize) {
      initialize(entity, value);
    } else {
      state_.assign(field, {&self, 1}, value);
    }
  }
}

void Lifecycle::run_started(const Value& entity, const Ancestry* before) {
  if (is_silent(attached_, *entity.as_entity())) return;
  const Args arguments(&entity, 1);
  Ranking earlier(table_, attached_.function.name, arguments);
  if (before != nullptr) earlier.suppose(1, *before);
  RankedDefinitions room;
  std::vector<const Definition*> started;
  for (Chain chain = resolver_.rank(attached_, arguments, room); !is_end(chain); ++chain) {
    if (before == nullptr || !earlier.applies(**chain)) started.push_back(*chain);
  }
  if (started.empty()) return;
  started.push_back(table_.end_of_chain());
  vm_.call_chain(attached_, started.data(), arguments);
}

template <class Target>
bool Lifecycle::run_stopping(Entity& entity, Target target) {
  const Value self = &entity;
  if (is_silent(detached_, entity)) return true;
  const Finally forget_those_run([this, outer = stopped_.size()] { stopped_.resize(outer); });
  while (self.is_entity()) {
    const Shape* to = target();
    Ranking later(table_, detached_.function.name, {&self, 1});
    if (to != nullptr) later.suppose(1, *to->ancestry);
    const auto is_due = [&](const Definition* definition) {
      vm_.budget.spend(1 + stopped_.size());
      const bool stops = to == nullptr || !later.applies(*definition);
      return stops && std::ranges::count(stopped_, Stopped(&entity, definition)) == 0;
    };
    RankedDefinitions room;
    Chain chain = resolver_.rank(detached_, {&self, 1}, room);
    while (!is_end(chain) && !is_due(*chain)) ++chain;
    if (is_end(chain)) return true;
    stopped_.emplace_back(&entity, *chain);
    const std::array alone{*chain, table_.end_of_chain()};
    vm_.call_chain(detached_, alone.data(), {&self, 1});
  }
  return false;
}

void Lifecycle::begin_life(const Value& entity) {
  if (entity.is_entity()) run_started(entity, nullptr);
  if (entity.is_entity() && !is_silent(created_, *entity.as_entity())) vm_.call(created_, {&entity, 1});
}

Value Lifecycle::create(Atom& kind, const Value& values) {
  require_kind(kind);
  vm_.budget.allocate(bytes_an_entity);
  Value entity = &make(shapes_.of_kind(kind));
  set_values(*entity.as_entity(), values, true);
  begin_life(entity);
  return entity;
}

Value Lifecycle::copy(Entity& original) {
  const Value source = &original;
  std::vector<std::pair<Dispatcher*, std::vector<Value>>> tuples;  // each with its value last
  const auto note = [&](const Function& function, Args arguments, const Value& value) {
    vm_.budget.allocate(arguments.size_bytes() + sizeof(Value));
    tuples
        .emplace_back(function.dispatchers[arguments.size()].get(),
                      std::vector(arguments.begin(), arguments.end()))
        .second.push_back(value);
  };
  for (const auto& [dispatcher, cells] : state_.columns.of(original.shape)) {
    if (cells[original.row].is_set()) note(dispatcher->function, {&source, 1}, cells[original.row]);
  }
  vm_.budget.spend(state_.tuples.naming(original).size());
  for (const StoredTuple* tuple : state_.tuples.naming(original)) {
    if (tuple->value.is_set() && tuple->arguments[0] == source)
      note(*tuple->function, tuple->arguments, tuple->value);
  }
  if (table_.original_of(source) == nullptr && !table_.personal(original).empty())
    note(table_.original_function().function, {&source, 1}, source);

  vm_.budget.allocate(bytes_an_entity);
  Value twin = &make(shapes_[original.shape]);
  for (auto& [dispatcher, parts] : tuples) {
    if (!dispatcher->function.rules.is_copied) continue;
    parts.front() = twin;
    state_.assign(*dispatcher, Args(parts).first(dispatcher->arity), std::move(parts.back()),
                  Judged::as_saved);
  }
  run_started(twin, nullptr);
  return twin;
}

void Lifecycle::destroy(Entity& entity) {
  if (entity.is_dying) return;
  vm_.budget.spend(steps_a_reshape);
  entity.is_dying = true;
  const Finally is_over([&] { entity.is_dying = false; });
  const Value self = &entity;
  if (!is_silent(destroyed_, entity)) vm_.call(destroyed_, {&self, 1});
  run_stopping(entity, [] { return static_cast<const Shape*>(nullptr); });
  for (const auto& listener : on_destroy) listener(entity);
  discard(entity);
}

void Lifecycle::attach(Entity& entity, Atom& aspect, const Value& values) {
  require_aspect(aspect);
  vm_.budget.spend(steps_a_reshape);
  Shape& from = shapes_[entity.shape];
  Shape& to = shapes_.with(from, aspect);
  if (&to != &from) change_shape(entity, to);
  if (values.is_map()) set_values(entity, values, false);
  if (&to != &from && !is_silent(attached_, entity)) run_started(&entity, from.ancestry);
}

void Lifecycle::detach(Entity& entity, Atom& aspect) {
  require_aspect(aspect);
  vm_.budget.spend(steps_a_reshape);
  const auto target = [&] { return &shapes_.without(shapes_[entity.shape], aspect); };
  Shape& to = *target();
  if (shapes_.has(to.id, aspect)) {
    refuse(
        "cannot detach `{0}` from {1}, which has it through its kind; to make it removable, leave it off the "
        "kind and attach it in `created`",
        aspect.name, brief(&entity));
  }
  if (is_silent(detached_, entity)) return reshape(entity, to);
  if (run_stopping(entity, target)) reshape(entity, *target());
}

void Lifecycle::become(Entity& entity, Atom& kind) {
  require_kind(kind);
  vm_.budget.spend(steps_a_reshape * 4);
  const auto target = [&] { return &shapes_.of_entity({&kind}, shapes_[entity.shape].attached); };
  if (!run_stopping(entity, target)) return;
  const Ancestry* before = shapes_[entity.shape].ancestry;
  reshape(entity, *target());
  run_started(&entity, before);
}

}  // namespace ilk
