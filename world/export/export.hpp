// A world as one JSON file that loads to the same world. Packages are still used and not copied; the
// world's own files and the console's amendments become declarations; and what play has done goes under
// "saved" (see load/saved_state.hpp).
#pragma once

#include "world/load/load.hpp"

namespace ilk {

// `files` and `paths` are those that it was loaded with and from.
[[nodiscard]] std::string export_world(World& world, LoadOptions files,
                                       std::span<const std::filesystem::path> paths);

}  // namespace ilk
