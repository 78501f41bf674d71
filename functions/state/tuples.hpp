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
  // A tuple, in the list of an entity that it names. With it goes the key of the pair that it is, if it is an
  // entity and then an entity or atom, and this is the first one's list; and otherwise zero.
  struct Listing {
    StoredTuple* tuple;
    std::uint64_t pair_key;
  };

  [[nodiscard]] StoredTuple* find(const Function& function, Args arguments) const {
    StoredTuple* known = find_nearby(function, arguments.data(), arguments.size());
    return known != nullptr || !function.stores[arguments.size()] ? known : find_by_hash(function, arguments);
  }
  [[nodiscard]] StoredTuple* find_by_hash(const Function& function, Args arguments) const;

  // Finds with no hashing most of the values that there are: `f()`, and a pair that starts with an entity
  // which has few, as a room has exits. Only one that is set; null says nothing.
  [[nodiscard, gnu::always_inline]] StoredTuple* find_nearby(const Function& function, const Value* arguments,
                                                             std::size_t count) const {
    StoredTuple* found = count == 0 ? alone_.get(function.name.id) : nullptr;
    if (const std::uint64_t key = count == 2 ? pair_key(function, arguments) : 0; key != 0) {
      const std::span few = naming(*arguments[0].as_entity());
      for (const Listing& listing : few.first(few.size() <= most_to_scan ? few.size() : 0)) {
        if (listing.pair_key != key) continue;
        found = listing.tuple;
        break;
      }
    }
    return found != nullptr && found->value.is_set() ? found : nullptr;
  }

  StoredTuple& make(Function& function, Args arguments);

  // Some may be unset.
  [[nodiscard]] std::span<const Listing> naming(const Entity& entity) const {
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

  static constexpr std::size_t most_to_scan = 24;

  // An index is given out again, but only once all the tuples that named its entity are unset.
  [[nodiscard, gnu::always_inline]] static std::uint64_t pair_key(const Function& function,
                                                                  const Value* pair) {
    if (!pair[0].is_entity()) return 0;
    const std::uint64_t of_function = (std::uint64_t{function.name.id} * 2 + 1) << 33U;
    if (pair[1].is_atom()) return of_function | pair[1].as_atom()->id;
    return pair[1].is_entity() ? of_function | std::uint64_t{1} << 32U | pair[1].as_entity()->index : 0;
  }

  void unlist(const StoredTuple& tuple, std::size_t position);

  std::unordered_set<std::unique_ptr<StoredTuple>, KeyTraits, KeyTraits> tuples_;
  std::vector<std::vector<Listing>> by_entity_;
  Lookup<StoredTuple*> alone_;  // those with no arguments, by function
  std::vector<bool> is_key_;
  std::size_t key_count_ = 0;
  std::vector<StoredTuple*> to_settle_;
};

}  // namespace ilk
