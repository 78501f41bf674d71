// What the operators mean. The VM does the commonest cases, on numbers, in line and comes here for the rest.
#pragma once

#include "functions/value/budget.hpp"
#include "functions/value/containers.hpp"
#include "functions/value/formula.hpp"

namespace ilk {

// It is found a bit at a time, and the quotient may have a thousand.
constexpr std::int64_t steps_a_real_remainder = 10;

// target = target OP operand, without a copy when nothing else holds the target.
void operate(Budget& budget, Operator op, Value& target, const Value& operand);

// target += [item].
void push(Budget& budget, Value& target, Value item);

// The same, where that takes no allocation and nothing can be refused.
[[nodiscard, gnu::always_inline]] inline bool try_push(Budget& budget, Value& target, const Value& item) {
  if (target.is_list() && !target.is_shared() && budget.has_room_beside(target.as_list().weight()) &&
      target.own_list().try_push(item)) [[likely]] {
    budget.note_element();
    return true;
  }
  return false;
}

[[nodiscard]] Value negate(const Value& value);

// Refuses a real that is infinite or no number.
[[nodiscard]] double finite(double real);

[[nodiscard]] bool equal(Budget& budget, const Value& a, const Value& b);

// Negative, zero or positive. Numbers, texts and lists have an order.
[[nodiscard]] int compare(Budget& budget, const Value& a, const Value& b);

[[nodiscard]] Value index(Budget& budget, const Value& container, const Value& key);

// The place that an index means in a list or text of this length.
[[nodiscard]] std::size_t place_of_index(const Value& key, std::size_t length);

// root[path[0]][path[1]]… OP= operand.
void update(Budget& budget, Value& root, Args path, Operator op, const Value& operand);

// Its two halves, for an element that is there already. A list that lacks the index is refused.
[[nodiscard]] inline std::optional<std::size_t> place_in(Budget& budget, const Value& root,
                                                         const Value& key) {
  if (root.is_list()) return place_of_index(key, root.as_list().size());
  if (!root.is_map()) return std::nullopt;
  budget.scan(key.weight());
  return root.as_map().position_of(key);
}
void update_at(Budget& budget, Value& root, std::size_t place, Args rest, Operator op, const Value& operand);

// root[key] = element.
void set_entry(Budget& budget, Value& map, const Value& key, Value&& value);  // which nothing else holds
void set_element(Budget& budget, Value& root, const Value& key, Value element);

[[nodiscard]] Value make_range(Budget& budget, const Value& first, const Value& last);
void require_range(const Value& first, const Value& last);

}  // namespace ilk
