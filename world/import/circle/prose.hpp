// Circle's texts were wrapped by hand for 80 columns, and nothing marks which line ends were meant. These
// tell prose, which should flow to the player's width, from verses, tables and pictures, which should not.
#pragma once

#include <string>
#include <string_view>

namespace ilk::circle {

// Each paragraph becomes one line. A line that is laid out with spaces or symbols is kept, inside <pre>.
[[nodiscard]] std::string reflow(std::string_view styled);

// One line, with single spaces between its words and none around them.
[[nodiscard]] std::string on_one_line(std::string_view styled);

}  // namespace ilk::circle
