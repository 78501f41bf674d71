// A world as one JSON file that loads to the same world. Packages are still used and not copied; the
// world's own files and the console's declarations become its declarations; and what play has done goes under
// "saved" (see store/json_encoding.hpp).
#pragma once

#include "world/load/restore.hpp"

namespace ilk {

// `files` are those that it was loaded from.
[[nodiscard]] std::string export_world(const Restored& restored, const LoadOptions& files);

}  // namespace ilk
