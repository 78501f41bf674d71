// The `...` of a transcript: any text within a line, or alone any lines.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ilk {

using Lines = std::vector<std::string>;

constexpr std::string_view wildcard = "...";

[[nodiscard]] bool is_gap(std::string_view line);
[[nodiscard]] bool line_matches(std::string_view pattern, std::string_view line);
[[nodiscard]] bool reply_matches(const Lines& expected, const Lines& actual);

// One line of an expected reply that has been made to fit.
struct Refitted {
  std::string text;
  std::optional<std::size_t> was;  // its place in the old one, unless it is new
};

// The nearest expected reply that matches `actual`. No gap is left to hide a line of `outspoken`.
[[nodiscard]] std::vector<Refitted> refit(const Lines& expected, const Lines& actual, const Lines& outspoken);

}  // namespace ilk
