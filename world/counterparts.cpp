#include "world/counterparts.hpp"

namespace ilk {

void Counterparts::want(const Value& value) {
  if (value.tag() == Tag::entity) by_number_.emplace(value.number(), nullptr);
  if (value.is_list()) std::ranges::for_each(value.as_list(), [this](const Value& item) { want(item); });
  if (!value.is_map()) return;
  for (const auto& [key, item] : value.as_map()) {
    want(key);
    want(item);
  }
}

Value Counterparts::of(const Value& value) {
  if (!std::exchange(has_looked_, true)) to_.entities.find_all(by_number_);
  if (value.tag() == Tag::entity) {
    const Entity* same = by_number_.at(value.number());
    return same != nullptr ? Value(same) : Value::destroyed(value.number());
  }
  if (value.is_atom()) return to_.names.find(value.as_atom()->name, to_.names.top());
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.as_list()) items.push_back(of(item));
    return items;
  }
  if (!value.is_map()) return value.is_function() ? Value() : value;
  Map map;
  for (const auto& [key, item] : value.as_map()) map.set(of(key), of(item));
  return map;
}

}  // namespace ilk
