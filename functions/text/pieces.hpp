// Taking a text apart from its front, without copying it.
#pragma once

#include <algorithm>
#include <string_view>

#include "functions/text/unicode.hpp"

namespace ilk {

// Removes all up to the first `end`, and that too. Without one, it removes everything.
inline std::string_view take_until(char end, std::string_view& text) {
  const std::string_view piece = text.substr(0, text.find(end));
  text.remove_prefix(std::min(piece.size() + 1, text.size()));
  return piece;
}

// Removes the first word of `line`, and the blanks around the rest.
inline std::string_view take_first_word(std::string_view& line) {
  line = trim(line);
  const std::string_view word = line.substr(0, line.find_first_of(" \t\n"));
  line = trim(line.substr(word.size()));
  return word;
}

inline std::string_view first_word(std::string_view line) { return take_first_word(line); }

}  // namespace ilk
