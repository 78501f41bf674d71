// What one transaction may still spend. Code pays steps at each call and loop turn, by its length;
// built-ins pay for the work that they do.
#pragma once

#include <algorithm>
#include <cstdint>

#include "functions/value/containers.hpp"

namespace ilk {

// Deep enough for any honest recursion, and a runaway one stops before players notice.
constexpr int max_call_depth = 1'000;

// Lists and maps within one another. Comparing, printing and saving recurse this far.
constexpr std::uint32_t max_value_depth = 100;

// Positions after the function's own. No honest call needs more, and ranking keeps them on the stack.
constexpr std::size_t max_arity = 16;

// Atoms joined by `&` at one position.
constexpr std::size_t max_conjunction = 8;

struct Limits {
  std::int64_t steps = 10'000'000;
  std::int64_t bytes = std::int64_t{64} << 20U;

  // Far beyond any machine, yet sums of these cannot overflow.
  static constexpr std::int64_t endless = std::int64_t{1} << 56U;
  static constexpr Limits none() { return {endless, endless}; }
};

class Budget {
 public:
  Limits limits;

  void refill() { left_ = limits; }
  [[nodiscard]] Limits left() const { return left_; }
  void restore(Limits left) { left_ = is_interrupted() ? limits : left; }

  // For a signal's handler on this thread. Every step fails from now until `limits` is set again.
  void interrupt() { left_.steps = limits.steps = -1; }
  [[nodiscard]] bool is_interrupted() const { return limits.steps < 0; }

  [[nodiscard]] bool try_spend(std::int64_t steps) { return (left_.steps -= steps) >= 0; }
  void spend(std::uint64_t steps) {
    if (!try_spend(static_cast<std::int64_t>(steps))) [[unlikely]] {
      exhausted();
    }
  }

  // For reading or comparing this many bytes.
  void scan(std::uint64_t bytes) { spend(bytes / bytes_a_step); }

  // Call before allocating, so that too much is never made.
  void allocate(std::uint64_t bytes) {
    note_allocation(bytes);
    spend(allocation_steps + bytes / bytes_a_step);
  }

  // For the middle of a change, which must not be interrupted: the next step fails instead.
  void note_steps(std::uint64_t steps) { left_.steps -= static_cast<std::int64_t>(steps); }
  void note_allocation(std::uint64_t bytes) {
    left_.bytes -= static_cast<std::int64_t>(std::min<std::uint64_t>(bytes, Limits::endless + 1));
    if (left_.bytes < 0) left_ = {-1, -1};
  }

  // Refuses a value that is too deep or too heavy.
  void admit(const Value& value) const {
    if (value.depth() > max_value_depth) too_deep();
    if (value.weight() > static_cast<std::uint64_t>(limits.bytes)) out_of_memory();
  }

  // For one more plain element in a list of this weight, where nothing may throw.
  [[nodiscard]] bool has_room_beside(std::uint64_t weight) const {
    return weight + sizeof(Value) <= static_cast<std::uint64_t>(limits.bytes);
  }
  void note_element() {
    note_allocation(sizeof(Value));
    note_steps(allocation_steps + 1);
  }

  [[noreturn]] void exhausted() const;

 private:
  static constexpr std::uint64_t bytes_a_step = 16;
  static constexpr std::uint64_t allocation_steps = 4;

  [[noreturn]] static void too_deep();
  [[noreturn]] void out_of_memory() const;

  Limits left_;
};

}  // namespace ilk
