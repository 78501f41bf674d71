// Entities coming, changing and going: each change with its undo, and with the hooks that it sets off.
// A hook may do anything, so after each one the entity is looked at afresh.
#pragma once

#include "atoms/entities.hpp"
#include "functions/table/names.hpp"
#include "functions/vm/vm.hpp"

namespace ilk {

class Lifecycle {
 public:
  Lifecycle(Entities& entities, Names& names, Table& table, State& state, Resolver& resolver, Vm& vm,
            Changes& changes);

  // `values` is a map, or nil.
  Value create(Atom& kind, const Value& values = {});
  Value copy(Entity& original);
  void destroy(Entity& entity);
  void attach(Entity& entity, Atom& aspect, const Value& values = {});
  void detach(Entity& entity, Atom& aspect);
  void become(Entity& entity, Atom& kind);

  // The same changes with no hooks, for declaring and restoring. `reshape` drops the values that no
  // longer apply.
  Entity& make(Shape& shape, std::uint64_t number = 0);
  void discard(Entity& entity);
  void reshape(Entity& entity, Shape& to);
  void drop(Definition& personal);

  // Runs `attached`, then `created`.
  void begin_life(const Value& entity);

  // Runs the definitions of `attached` that would not have applied with the earlier ancestry.
  void run_started(const Value& entity, const Ancestry* before);

  // What a change in the journal did. Before a reshaping or a discarding, the entity had the shape `detail`;
  // before the latter, the number `old`. The subject of a dropping is the Definition.
  enum class Event : std::uint8_t { none, made, reshaped, discarded, dropped };
  [[nodiscard]] Event event_in(const Change& change) const;

  // Others' part in a destruction: first what may run hooks, then what may not.
  std::vector<std::function<void(Entity&)>> on_destroy;
  std::vector<std::function<void(Entity&)>> on_discard;

 private:
  void set_values(Entity& entity, const Value& values, bool is_new);
  void change_shape(Entity& entity, Shape& to);
  void shed(Entity& entity, const Shape& to);

  // Runs the definitions of `detached` that would stop applying if the entity took the shape that `target`
  // gives, or with none if it were gone. Gives false if that destroyed it.
  template <class Target>
  bool run_stopping(Entity& entity, Target target);

  Entities& entities_;
  Shapes& shapes_;
  Table& table_;
  State& state_;
  Resolver& resolver_;
  Vm& vm_;
  Dispatcher& attached_;
  Dispatcher& detached_;
  Dispatcher& created_;
  Dispatcher& destroyed_;
  Journal::Kind made_;
  Journal::Kind reshaped_;   // index: the row before
  Journal::Kind discarded_;  // the same
  Journal::Kind dropped_;

  // The definitions of `detached` that have run for a removal still in progress, so that none runs twice.
  using Stopped = std::pair<const Entity*, const Definition*>;
  std::vector<Stopped> stopped_;
};

}  // namespace ilk
