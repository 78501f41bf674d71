// A copy uses the definitions that name its original, so those must be kept even if that has been destroyed.
#pragma once

#include <unordered_set>

#include "functions/runtime.hpp"

namespace ilk {

// The numbers of the entities, living or not, that have a living copy.
[[nodiscard]] inline std::unordered_set<std::uint64_t> originals_of_copies(Runtime& runtime) {
  std::unordered_set<std::uint64_t> numbers;
  if (!runtime.table.has_copies()) return numbers;
  for (const Entity* entity : entities_of(runtime.shapes, *runtime.hierarchy.entity())) {
    if (const Value* original = runtime.table.original_of(entity)) numbers.insert(original->number());
  }
  return numbers;
}

}  // namespace ilk
