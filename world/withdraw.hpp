// `forget DECLARATION` in the console: takes back what the console itself has declared. Like a load, it
// discards nothing that is saved, and refuses instead.
#pragma once

#include "world/world.hpp"

namespace ilk {

// In a transaction. Throws an Error.
void withdraw(World& world, const Module& declarations);

}  // namespace ilk
