// Reads a JSON world file into the same declarations that a .ilk file gives.
#pragma once

#include "functions/syntax/ast.hpp"
#include "functions/syntax/diagnostics.hpp"
#include "world/load/saved_state.hpp"

namespace ilk {

// Gives false if none of it could be read.
bool read_json_file(Source& source, const Sources& sources, Module& module, Diagnostics& diagnostics,
                    std::optional<SavedState>& saved);

}  // namespace ilk
