// The nearest ASCII, for clients without UTF-8 and for telling which names look alike.
#pragma once

#include <string>

namespace ilk {

// "e" for é, "ss" for ß, "-" for a dash; nothing for a combining mark, and "?" when nothing is near.
[[nodiscard]] std::string nearest_ascii(char32_t point);

}  // namespace ilk
