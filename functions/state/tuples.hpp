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

  // Only one that has a value.
  [[nodiscard]] StoredTuple* find(const Function& function, Args arguments) const {
    if (!function.stores[arguments.size()]) return nullptr;
    const Nearby nearby = find_nearby(function, arguments.data(), arguments.size());
    return nearby.is_sure ? nearby.tuple : if_set(find_by_hash(function, arguments));
  }
  [[nodiscard]] StoredTuple* find_by_hash(const Function& function, Args arguments) const;

  // The same with no hashing, for most of the values that there are: `f()`, and a pair that starts with an
  // entity which has few, as a room has exits.
  struct Nearby {
    StoredTuple* tuple = nullptr;
    bool is_sure = false;
  };
  [[nodiscard, gnu::always_inline]] Nearby find_nearby(const Function& function, const Value* arguments,
                                                       std::size_t count) const {
    if (count == 0) return {if_set(alone_.get(function.name.id)), true};
    const std::uint64_t key = count == 2 ? pair_key(function, arguments) : 0;
    if (key == 0) return {};
    const std::span few = naming(*arguments[0].as_entity());
    if (few.size() > most_to_scan) return {};
    StoredTuple* found = nullptr;
    for (const Listing& listing : few) {
      __builtin_prefetch(&listing.tuple->value);  // who asks for one exit asks for the others next
      found = listing.pair_key == key ? listing.tuple : found;
    }
    // One that is unset may have the key of another that is set, and hide it.
    return {if_set(found), found == nullptr || found->value.is_set()};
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

  static constexpr std::size_t most_to_scan = 12;

  static StoredTuple* if_set(StoredTuple* tuple) {
    return tuple != nullptr && tuple->value.is_set() ? tuple : nullptr;
  }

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
