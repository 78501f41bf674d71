// Looks as ANSI escape sequences, with each colour brought down to the nearest that the terminal has.
#pragma once

#include <string>

#include "server/display/display.hpp"
#include "server/display/pen.hpp"

namespace ilk {

// Appends one sequence that sets the whole look, whatever was set before.
void append_ansi(std::string& out, const Look& look, Colours colours);

}  // namespace ilk
