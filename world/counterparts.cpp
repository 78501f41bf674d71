#include "world/counterparts.hpp"

namespace ilk {

void Counterparts::want(const Value& value) {
  if (value.tag() == Tag::entity) want_entity(value.number());
  if (value.is_list()) std::ranges::for_each(value.as_list(), [this](const Value& item) { want(item); });
  if (!value.is_map()) return;
  for (const auto& [key, item] : value.as_map()) {
    want(key);
    want(item);
  }
}

Entity* Counterparts::entity(std::uint64_t number) {
  if (!std::exchange(has_looked_, true)) to_.entities.find_all(by_number_);
  return by_number_.at(number);
}

Value Counterparts::of(const Value& value) {
  if (value.tag() == Tag::entity) {
    const Entity* same = entity(value.number());
    return same != nullptr ? Value(same) : Value::destroyed(value.number());
  }
  if (value.is_atom()) return named(value.as_atom()->name);
  if (value.is_text()) return std::string_view(value.as_string());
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
