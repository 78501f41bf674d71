// The time of day outside the game, and how to write it.
#pragma once

#include "world/time/clock.hpp"

namespace ilk {

void add_calendar_builtins(Runtime& runtime, const Clock& clock, Host& host);

}  // namespace ilk
