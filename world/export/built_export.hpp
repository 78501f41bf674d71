// What builders have made from inside the game, and what the console has declared, as a file of ilk that can
// join the world's own. It leaves out what the files already say, so it is empty once they have taken it all
// up.
#pragma once

#include "world/load/restore.hpp"

namespace ilk {

[[nodiscard]] std::string export_built(const Restored& restored);

}  // namespace ilk
