// Adds to the linker's "unknown name" what only the files can tell: that a package which the world does not
// use has the name, or that its line was meant as a comment or to name a parameter.
#pragma once

#include "world/files/program.hpp"

namespace ilk {

void explain_unknown_names(const Program& program, const LoadOptions& options, const Sources& sources,
                           Diagnostics& diagnostics);

}  // namespace ilk
