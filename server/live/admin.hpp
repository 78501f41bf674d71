// The console of a world that is served.
#pragma once

#include "server/console/console.hpp"

namespace ilk {

class LiveWorld;
class Sessions;

// Gives the console its commands about players, and gives admins in the game the console.
void connect_console(Console& console, LiveWorld& live, Sessions& sessions);

}  // namespace ilk
