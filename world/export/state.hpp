// The part of an export that play has made: each entity as it stands, and the key "saved".
#pragma once

#include "world/export/spelling.hpp"
#include "world/world.hpp"

namespace ilk {

struct ExportedState {
  JsonEntries declarations;  // of the entities that are not a package's
  JsonEntries saved;
};

// `lines` are the definitions that go in each entity's declaration, by its number.
[[nodiscard]] ExportedState export_state(World& world, const Spelling& spelling,
                                         const std::unordered_map<std::uint64_t, JsonEntries>& lines,
                                         const JsonEntries& keys);

}  // namespace ilk
