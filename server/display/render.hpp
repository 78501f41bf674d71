// A world's text as a terminal needs it: wrapped by columns, styles as ANSI, CR LF inside, no controls.
#pragma once

#include <string>
#include <string_view>

#include "server/display/display.hpp"

namespace ilk {

// Appends no final line end, and leaves the terminal unstyled. The result never holds the byte 255.
void render(std::string& out, std::string_view text, const Display& display);

}  // namespace ilk
