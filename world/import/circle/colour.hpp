// Colour codes, which switch a terminal's state, as styles, which open and close.
#pragma once

#include <string>
#include <string_view>

namespace ilk::circle {

// Also spreads tabs into spaces, and drops other controls. ANSI escapes always count. `@` and a tab start a
// code in a tbaMUD world, and in any text that has the code `@n`; what is no code stays text.
[[nodiscard]] std::string with_styles(std::string_view text, bool is_tba);

}  // namespace ilk::circle
