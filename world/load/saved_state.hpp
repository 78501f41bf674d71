// The key "saved" of an exported world: what declarations cannot say. An entity that it lists has lived
// before, so it keeps its number and its hooks do not run again.
//
//   "clock": seconds, "next_number": N, "keys": [names that are only keys of maps],
//   "entities": {name: {"number", "arrival", "destroyed"; and for a package's, "is" and "location"}},
//   "values": {"<f x>": what play assigned}, "timers": [{"due": seconds, "call": name, "arguments": […]}]
#pragma once

#include <unordered_map>

#include "functions/link/linker.hpp"
#include "world/load/json_tree.hpp"

namespace ilk {

class World;

struct SavedState {
  // Before linking.
  void prepare(Runtime& runtime, Diagnostics& diagnostics);

  // Zero for an entity that it does not list.
  [[nodiscard]] std::uint64_t number_of(std::string_view name) const;

  // After linking. It takes from `newborns` those that it lists.
  void resume(World& world, std::vector<Newborn>& newborns, Diagnostics& diagnostics) const;

  Source* source = nullptr;
  Json section;
  std::unordered_map<std::string, std::uint64_t> numbers;
};

}  // namespace ilk
