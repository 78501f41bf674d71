// The server's own commands, and the console's, are a word and the rest of the line.
#pragma once

#include <string_view>

#include "functions/text/unicode.hpp"

namespace ilk {

// Removes the first word of `line`, and the blanks around the rest.
inline std::string_view take_first_word(std::string_view& line) {
  line = trim(line);
  const std::string_view word = line.substr(0, line.find_first_of(" \t\n"));
  line = trim(line.substr(word.size()));
  return word;
}

inline std::string_view first_word(std::string_view line) { return take_first_word(line); }

}  // namespace ilk
