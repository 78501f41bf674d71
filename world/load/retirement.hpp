// Lets go what is saved of the names that are retired, once the migrations have read it.
#pragma once

#include "world/load/saved_entities.hpp"

namespace ilk {

// In a transaction. No entity's `destroyed` or `detached` runs, since the rules for it have gone; but what it
// held is moved out as usual.
void let_go_retired(Restoration& load, const SavedEntities& entities);

}  // namespace ilk
