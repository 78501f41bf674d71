// The stored values that are not `f(entity)`: `start()`, `exit(hall, north)`, `words(take)`, `terrain(3, 4)`.
//
//   (f, x, y) -> value
//   entity    -> [tuple]     all that name it, so that they can go when it does
//
// A tuple stays at one address, unset if need be, until the transaction ends: the journal points at it.
#pragma once

#include "functions/state/tuple_set.hpp"

namespace ilk {

// Destroyed or not: a tuple is still found by what it named.
[[nodiscard]] inline bool is_record_of(const Value& argument, const Entity& entity) {
  return argument.tag() == Tag::entity && argument.as_entity() == &entity;
}

class Tuples {
 public:
  // Only one that has a value.
  [[nodiscard]] static StoredTuple* find(const Function& function, Args arguments) {
    if (!function.stores[arguments.size()]) return nullptr;
    const TupleSet* stored = function.dispatchers[arguments.size()]->tuples;
    StoredTuple* tuple = stored != nullptr ? stored->find(arguments) : nullptr;
    return tuple != nullptr && tuple->value.is_set() ? tuple : nullptr;
  }

  StoredTuple& make(Dispatcher& dispatcher, Args arguments);

  // Some may be unset.
  [[nodiscard]] std::span<StoredTuple* const> naming(const Entity& entity) const {
    if (entity.index >= by_entity_.size()) return {};
    return by_entity_[entity.index];
  }
  [[nodiscard]] std::vector<StoredTuple*> all() const;

  // Whether a tuple has ever had this atom for an argument.
  [[nodiscard]] bool is_key(const Atom& atom) const { return atom.id < is_key_.size() && is_key_[atom.id]; }

  [[nodiscard]] std::size_t key_count() const { return key_count_; }

  // `settle` does the erasing, once no journal points at the tuple.
  void erase_later_if_unset(StoredTuple& tuple);
  void settle();

 private:
  void unlist(const StoredTuple& tuple, std::size_t position);

  std::deque<TupleSet> sets_;  // each is found by its dispatcher
  std::vector<std::vector<StoredTuple*>> by_entity_;
  std::vector<bool> is_key_;
  std::size_t key_count_ = 0;
  std::vector<StoredTuple*> to_settle_;
};

}  // namespace ilk
