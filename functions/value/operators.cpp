#include "functions/value/operators.hpp"

#include <cmath>

#include "atoms/error.hpp"
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

// A large map misses the cache, and is indexed afresh as it grows.
constexpr std::uint64_t steps_a_new_key = 20;

char symbol_of(Operator op) { return std::string_view("=+-*/%").at(static_cast<std::size_t>(op)); }

[[noreturn]] void refuse_real() { refuse("real overflow: the result is too large, or is no number"); }

void on_numbers(Operator op, Value& target, const Value& operand) {
  if (try_operator(op, target, target, operand)) return;
  if (op >= Operator::divide && operand.as_real() == 0) refuse("division by zero");
  if (target.is_real() || operand.is_real()) refuse_real();
  refuse("integer overflow in {} {} {}", target.as_int(), symbol_of(op), operand.as_int());
}

// The bytes that a copy of the outermost level takes.
std::size_t own_size(const Value& value) {
  if (value.is_text()) return value.as_string().size();
  return value.is_list() ? value.as_list().size() * sizeof(Value)
                         : value.as_map().size() * sizeof(Map::Entry);
}

void pay_for_copy(Budget& budget, const Value& container) {
  if (container.is_shared()) budget.allocate(own_size(container));
}

// `more` is taken by value, so that joining something to itself sees it as shared.
void join_onto(Budget& budget, Value& target,
               const Value more) {  // NOLINT(performance-unnecessary-value-param)
  if (own_size(more) == 0) return;
  pay_for_copy(budget, target);
  budget.allocate(own_size(more));
  if (target.is_text()) {
    target.own_text().append(more.as_string());
  } else if (target.is_list()) {
    List& list = target.own_list();
    for (const Value& item : more.as_list()) list.push(item);
  } else {
    Map& map = target.own_map();
    for (const auto& [key, value] : more.as_map()) {
      budget.scan(key.weight());
      map.set(key, value);
    }
  }
  budget.admit(target);
}

[[noreturn]] void refuse_index(const Value& container) {
  refuse("cannot index {}: only lists, maps and texts have elements", describe(container));
}

[[gnu::always_inline]] inline void require_changeable(const Value& container) {
  if (container.is_text()) refuse("a text cannot be changed by index; build another with `slice` and `+`");
  if (!container.has_elements()) refuse_index(container);
}

// Takes the element out while it changes, so that it has one holder and needs no copy.
template <class Container>
void update_element(Budget& budget, Container& container, std::size_t place, Args rest, Operator op,
                    const Value& operand) {
  Value element = container.exchange(place, Value());
  try {
    update(budget, element, rest, op, operand);
  } catch (const Error&) {
    container.exchange(place, std::move(element));
    throw;
  }
  container.exchange(place, std::move(element));
}

}  // namespace

double finite(double real) {
  if (!std::isfinite(real)) refuse_real();
  return real;
}

void operate(Budget& budget, Operator op, Value& target, const Value& operand) {
  if (op == Operator::none) {
    target = operand;
  } else if (target.is_number() && operand.is_number()) {
    if (op == Operator::modulo && (target.is_real() || operand.is_real()))
      budget.spend(steps_a_real_remainder);
    on_numbers(op, target, operand);
  } else if (op == Operator::add && target.has_elements() && target.tag() == operand.tag()) {
    join_onto(budget, target, operand);
  } else {
    refuse("`{}` cannot take {} and {}", symbol_of(op), describe(target), describe(operand));
  }
}

void push(Budget& budget, Value& target, Value item) {
  if (!target.is_list()) return operate(budget, Operator::add, target, std::vector{std::move(item)});
  pay_for_copy(budget, target);
  budget.allocate(sizeof(Value));
  target.own_list().push(std::move(item));
  budget.admit(target);
}

Value negate(const Value& value) {
  if (!value.is_number()) refuse("`-` cannot take {}", describe(value));
  if (value.is_real()) return -value.as_real();
  Value negated = 0;
  on_numbers(Operator::subtract, negated, value);
  return negated;
}

bool equal(Budget& budget, const Value& a, const Value& b) {
  if (a.is_counted() && b.is_counted()) budget.scan(std::min(a.weight(), b.weight()));
  return a == b;
}

int compare(Budget& budget, const Value& a, const Value& b) {
  if (a.is_int() && b.is_int())
    return a.as_int() < b.as_int() ? -1 : static_cast<int>(a.as_int() > b.as_int());
  if (a.is_number() && b.is_number()) {
    const auto exact = [](const Value& n) {
      return n.is_int() ? static_cast<long double>(n.as_int()) : n.as_real();
    };
    return exact(a) < exact(b) ? -1 : static_cast<int>(exact(a) > exact(b));
  }
  if (a.is_text() && b.is_text()) {
    budget.scan(std::min(a.weight(), b.weight()));
    return a.as_string().compare(b.as_string());
  }
  if (!a.is_list() || !b.is_list()) refuse("cannot put {} and {} in order", describe(a), describe(b));
  for (std::size_t i = 0; i < std::min(a.as_list().size(), b.as_list().size()); ++i) {
    budget.spend(1);
    if (const int order = compare(budget, a.as_list()[i], b.as_list()[i]); order != 0) return order;
  }
  return compare(budget, a.as_list().size(), b.as_list().size());
}

std::size_t place_of_index(const Value& key, std::size_t length) {
  if (!key.is_int()) refuse("an index must be an int, not {}", describe(key));
  const std::size_t place = key.as_int() + (key.as_int() < 0 ? length : 0);
  if (place >= length) refuse("the index {} is out of range: the length is {}", key.as_int(), length);
  return place;
}

Value index(Budget& budget, const Value& container, const Value& key) {
  if (container.is_list()) return container.as_list()[place_of_index(key, container.as_list().size())];
  if (container.is_map()) {
    budget.scan(key.weight());
    const Value* found = container.as_map().find(key);
    return found != nullptr ? *found : Value();
  }
  if (!container.is_text()) refuse_index(container);
  std::string_view text = container.as_string();
  std::size_t work = 0;
  text.remove_prefix(container.as_text().offset_of(place_of_index(key, container.as_text().length()), work));
  budget.allocate(1);
  budget.spend(work / 2);
  std::string letter;
  append_code_point(letter, take_code_point(text));
  return letter;
}

[[gnu::flatten]] void set_entry(Budget& budget, Value& map, const Value& key, Value&& value) {
  budget.scan(key.weight());
  if (map.own_map().set(key, std::move(value))) {
    budget.allocate(sizeof(Map::Entry));
    budget.spend(steps_a_new_key);
  }
  budget.admit(map);
}

void set_element(Budget& budget, Value& root, const Value& key, Value element) {
  require_changeable(root);
  pay_for_copy(budget, root);
  if (root.is_map()) return set_entry(budget, root, key, std::move(element));
  const std::size_t place = place_of_index(key, root.as_list().size());
  root.own_list().exchange(place, std::move(element));
  budget.admit(root);
}

void update_at(Budget& budget, Value& root, std::size_t place, Args rest, Operator op, const Value& operand) {
  pay_for_copy(budget, root);
  if (Value& element = own_element(root, place); rest.empty() && op != Operator::modulo) {
    if (op == Operator::none ? element.try_copy(operand) : try_operator(op, element, element, operand))
      return;
  }
  root.is_list() ? update_element(budget, root.own_list(), place, rest, op, operand)
                 : update_element(budget, root.own_map(), place, rest, op, operand);
  budget.admit(root);
}

void update(Budget& budget, Value& root, Args path, Operator op, const Value& operand) {
  if (path.empty()) return operate(budget, op, root, operand);
  if (const auto place = place_in(budget, root, path.front()))
    return update_at(budget, root, *place, path.subspan(1), op, operand);
  require_changeable(root);
  Value element;
  update(budget, element, path.subspan(1), op, operand);
  set_element(budget, root, path.front(), std::move(element));
}

void require_range(const Value& first, const Value& last) {
  if (!first.is_int() || !last.is_int())
    refuse("`..` takes two ints, not {} and {}", describe(first), describe(last));
}

Value make_range(Budget& budget, const Value& first, const Value& last) {
  require_range(first, last);
  std::vector<Value> items;
  if (first.as_int() > last.as_int()) return items;
  const std::uint64_t span = static_cast<std::uint64_t>(last.as_int()) - first.as_int();
  budget.allocate((std::min<std::uint64_t>(span, Limits::endless) + 1) * sizeof(Value));
  items.reserve(span + 1);
  for (std::uint64_t i = 0; i <= span; ++i) items.emplace_back(first.as_int() + i);
  return items;
}

}  // namespace ilk
