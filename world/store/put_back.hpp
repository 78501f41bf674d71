// Values that play once assigned, on their way back into a world.
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

// Refuses one that its field now would. But an entity passes for any kind of entity, since it may have
// changed after it was assigned. Only in a transaction whose failure throws the world away.
void put_back(Runtime& runtime, Atom& function, Args arguments, Value value);

}  // namespace ilk
