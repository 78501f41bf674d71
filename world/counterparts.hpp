// What values of one world are in the world that a load has made from it.
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

class Counterparts {
 public:
  explicit Counterparts(Runtime& to) : to_(to) {}

  // Tell it of every value before asking for any, and one pass then finds all their entities.
  void want(const Value& value);
  void want_entity(std::uint64_t number) { by_number_.emplace(number, nullptr); }

  // A function value has none, and nor has a name that has gone: each becomes nil. It shares nothing with the
  // original, whose world may be freed on another thread.
  [[nodiscard]] Value of(const Value& value);
  [[nodiscard]] Entity* entity(std::uint64_t number);
  [[nodiscard]] Value named(std::string_view name) const { return to_.names.find(name, to_.names.top()); }

 private:
  Runtime& to_;
  std::unordered_map<std::uint64_t, Entity*> by_number_;
  bool has_looked_ = false;
};

}  // namespace ilk
