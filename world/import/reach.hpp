#pragma once

#include "world/import/area.hpp"
#include "world/import/report.hpp"

namespace ilk::areas {

// Notes how many rooms can be reached from the start, and the areas of which none can. Locks count as open.
void report_reach(const Game& game, Report& report);

}  // namespace ilk::areas
