// One function's stored tuples of one arity. Each slot has a key of 64 bits. For most tuples of one or two
// arguments that says exactly what they are, so a search compares nothing else; for the rest it is a hash.
#pragma once

#include "functions/table/table.hpp"

namespace ilk {

// What may key a tuple besides an entity or an atom.
[[nodiscard]] inline bool is_plain_key(const Value& argument) {
  return argument.is_int() || argument.is_text();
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

class TupleSet {
 public:
  // Set or not.
  [[nodiscard]] StoredTuple* find(Args arguments) const;

  // A pair that has a value, if its key is exact. Null says nothing of any other.
  [[nodiscard, gnu::always_inline]] StoredTuple* find_pair(const Value* pair) const {
    const std::uint64_t key = exact_key(pair[0], pair[1]);
    if (key == inexact) [[unlikely]] {
      return nullptr;
    }
    for (std::size_t at = home_of(key); slots_[at].tuple; at = wrap(at + 1)) {
      if (slots_[at].key == key && slots_[at].tuple->value.is_set()) [[likely]] {
        return slots_[at].tuple.get();
      }
    }
    return nullptr;
  }

  StoredTuple& insert(std::unique_ptr<StoredTuple> tuple);
  void erase(const StoredTuple& tuple);

  void each(const auto& visit) const {
    for (const Slot& slot : slots_) {
      if (slot.tuple) visit(*slot.tuple);
    }
  }

 private:
  // An argument's half of a key is its kind, in the top two bits, and then its number. No kind is 3.
  static constexpr std::uint64_t inexact = std::uint64_t{3} << 62U;
  static constexpr std::uint64_t numbers_a_kind = 1U << 30U;
  // Large ints could be chosen to share a home, and are hashed.
  static constexpr std::uint64_t exact_ints = 1U << 21U;

  struct Slot {
    std::uint64_t key = 0;
    std::unique_ptr<StoredTuple> tuple;
  };

  [[nodiscard, gnu::always_inline]] static bool try_half(const Value& argument, std::uint64_t& half) {
    if (argument.tag() == Tag::entity) return (half = argument.number()) < numbers_a_kind;
    if (argument.is_atom()) return (half = numbers_a_kind + argument.as_atom()->id) < 2 * numbers_a_kind;
    const std::uint64_t from_least = static_cast<std::uint64_t>(argument.as_int()) + exact_ints / 2;
    half = 2 * numbers_a_kind + from_least;
    return argument.is_int() && from_least < exact_ints;
  }
  [[nodiscard, gnu::always_inline]] static std::uint64_t exact_key(const Value& first, const Value& second) {
    std::uint64_t high = 0;
    std::uint64_t low = 0;
    return try_half(first, high) && try_half(second, low) ? high << 32U | low : inexact;
  }
  [[nodiscard]] static std::uint64_t key_of(Args arguments);

  // These two ratios spread the points of a grid evenly. Four in a row, as a room's exits are, stay together.
  [[nodiscard, gnu::always_inline]] std::size_t home_of(std::uint64_t key) const {
    const auto low = static_cast<std::uint32_t>(key);
    return wrap((((key >> 32U) * 0x9E3779B97F4A7C15U + low / 4 * 0x6A09E667F3BCC909U) >> shift_) + low % 4);
  }
  [[nodiscard]] std::size_t wrap(std::size_t place) const { return place & last_; }
  StoredTuple& place(Slot slot);
  void grow();

  std::vector<Slot> slots_ = std::vector<Slot>(2);  // a power of two, and at most half full
  std::size_t last_ = 1;
  unsigned shift_ = 63;
  std::size_t size_ = 0;
};

}  // namespace ilk
