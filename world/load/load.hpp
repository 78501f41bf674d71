// From files to a world that has no store: reads it and the packages that it uses, links them all, and begins
// the life of each entity; or resumes it, if the files are an export. restore.hpp does the same with a store.
#pragma once

#include "world/files/program.hpp"
#include "world/load/load_error.hpp"
#include "world/world.hpp"

namespace ilk {

struct Loaded {
  Diagnostics diagnostics;
};

// A world with errors is of no further use.
[[nodiscard]] Loaded load_world(World& world, const LoadOptions& options);

}  // namespace ilk
