// Writing a Game as a builder would lay it out.
#pragma once

#include "world/import/area.hpp"

namespace ilk::areas {

constexpr std::string_view report_file = "report.txt";

// A server takes in the accounts that this file of its world lists: on each line a name, and perhaps a hash.
constexpr std::string_view accounts_file = "accounts.txt";

// By name.
[[nodiscard]] std::map<std::string, std::string> files_of(const Game& game);

[[nodiscard]] std::string literal(std::string_view text);
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view separator);

// A literal folded to fit the page, given the column at which it starts and the indent of the line that it is
// on. A text with a picture in it gets a line of source for each of its own, so that the picture still shows.
[[nodiscard]] std::string folded_literal(std::string_view text, std::size_t column, std::size_t indent);

}  // namespace ilk::areas
