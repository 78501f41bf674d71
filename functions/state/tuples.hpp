// The stored values that are not `f(entity)`: `start()`, `exit(hall, north)`, `words(take)`, `terrain(3, 4)`.
//
//   (f, x, y) -> value
//   entity    -> [tuple]     all that name it, so that they can go when it does
//
// A tuple stays at one address, unset if need be, until the transaction ends: the journal points at it.
#pragma once

#include <unordered_set>

#include "functions/table/table.hpp"

namespace ilk {

// What may key a tuple besides an entity or an atom.
[[nodiscard]] inline bool is_plain_key(const Value& argument) {
  return argument.is_int() || argument.is_text();
}

// Destroyed or not: a tuple is still found by what it named.
[[nodiscard]] inline bool is_record_of(const Value& argument, const Entity& entity) {
  return argument.tag() == Tag::entity && argument.as_entity() == &entity;
}

struct StoredTuple {
  Function* function;
  std::vector<Value> arguments;
  Value value = Value::unset();
  std::vector<std::uint32_t> places;  // for each entity among the arguments, where its list has this tuple
  bool awaits_settling = false;

  // The entity that it is saved with: the first among its arguments. One with a plain key has none, and is
  // saved apart, since an entity may have any number of them.
  [[nodiscard]] const Value* anchor() const;
};

class Tuples {
 public:
  [[nodiscard]] StoredTuple* find(const Function& function, Args arguments) const;
  StoredTuple& make(Function& function, Args arguments);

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
  struct Key {
    Key(const Function& function, Args arguments) : function(&function), arguments(arguments) {}
    Key(const std::unique_ptr<StoredTuple>& tuple) : function(tuple->function), arguments(tuple->arguments) {}

    const Function* function;
    Args arguments;
  };
  struct KeyTraits {
    using is_transparent = void;
    std::size_t operator()(const Key& key) const;
    bool operator()(const Key& a, const Key& b) const;
  };

  [[nodiscard]] StoredTuple* find_by_hash(const Key& key) const;
  void unlist(const StoredTuple& tuple, std::size_t position);

  std::unordered_set<std::unique_ptr<StoredTuple>, KeyTraits, KeyTraits> tuples_;
  std::vector<std::vector<StoredTuple*>> by_entity_;
  std::vector<bool> is_key_;
  std::size_t key_count_ = 0;
  std::vector<StoredTuple*> to_settle_;
};

}  // namespace ilk
