// From files to a world: reads it and the packages that it uses, and links them all.
#pragma once

#include <filesystem>

#include "functions/link/linker.hpp"
#include "world/load/load_error.hpp"
#include "world/world.hpp"

namespace ilk {

struct LoadOptions {
  std::filesystem::path path;      // a file or a folder
  std::filesystem::path packages;  // where `use` looks after beside the world
  bool with_fixtures = false;      // the .ilk and .json files in its tests/, as a package above it
  std::function<std::uint64_t(std::string_view name)> saved_number;  // as in Linker
};

struct Loaded {
  Diagnostics diagnostics;
  std::vector<Newborn> newborns;
  std::vector<std::filesystem::path> paths;  // the file or folder of each package, and last the world's
};

// Leaves the declared entities with no place, and their hooks not run, for a store to have its say.
[[nodiscard]] Loaded link_world(World& world, const LoadOptions& options);

// The same, and begins every life. A world with errors is of no further use.
[[nodiscard]] Loaded load_world(World& world, const LoadOptions& options);

}  // namespace ilk
