// A world drawn for Graphviz.
#pragma once

#include "world/world.hpp"

namespace ilk {

// Kinds and aspects, each pointing at its parents, with `before` links dashed.
[[nodiscard]] std::string hierarchy_graph(World& world);

// Each entity that `exit(entity, word)` leads from or to, with an arrow for each exit.
[[nodiscard]] std::string map_graph(World& world);

}  // namespace ilk
