// The two ways in which a Circle file is read: a line of fields, which may follow blank lines and `*`
// comments, and a text, which takes every line as it stands until a tilde ends it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "world/import/circle/records.hpp"

namespace ilk::circle {

[[nodiscard]] std::vector<std::string_view> split_on_blanks(std::string_view text);

// As C's atoi reads it: 0 if there is none.
[[nodiscard]] int leading_number(std::string_view text);

// Which tilde ends a text. tbaMUD wants one that ends its line, so that a drawing may have a line that ends
// in "~ ". CircleMUD takes the first, and so its builders left blanks and remarks after them.
enum class Tilde : std::uint8_t { last_byte, last_but_blanks, first };

class Scanner {
 public:
  // Takes any line ends, and reads a line that is not UTF-8 as Latin-1.
  Scanner(std::string file, std::string_view bytes, Tilde ending = Tilde::last_byte);

  // Each of these names what it expects, for the LoadError that it throws when that is not there.
  std::string_view line(std::string_view expected);
  std::vector<std::string_view> fields(std::size_t at_least, std::string_view expected);
  std::string text(std::string_view expected);
  Record heading(std::string_view expected = "`#` and a vnum, or the `$` that ends the file");
  int number_line(std::string_view expected) { return numbers<1>(expected)[0]; }

  template <std::size_t Count>
  std::array<int, Count> numbers(std::string_view expected) {
    const auto parts = fields(Count, expected);
    std::array<int, Count> read{};
    for (std::size_t i = 0; i < Count; ++i) read[i] = number(parts[i], expected);
    return read;
  }

  // As in the game, what follows the digits is ignored. A number past 32 bits is the nearest that fits.
  [[nodiscard]] int number(std::string_view field, std::string_view expected) const;
  [[nodiscard]] double rate(std::string_view field, std::string_view expected) const;
  [[nodiscard]] Flags flags(std::string_view field) const;
  [[nodiscard]] Dice dice(std::string_view field) const;

  // The next line of fields, left unread; empty at the end of the file.
  [[nodiscard]] std::string_view peek() const;

  // The next line as it stands, blank or not.
  std::optional<std::string_view> raw_line();

  [[nodiscard]] Origin origin() const { return {file_, static_cast<int>(read_)}; }
  [[noreturn]] void reject(std::string_view expected, std::string_view found) const;

 private:
  [[nodiscard]] std::size_t next_with_fields() const;
  [[noreturn]] void fail(std::size_t line, std::string_view message) const;

  std::string file_;
  Tilde ending_;
  std::vector<std::string> lines_;
  std::size_t read_ = 0;
};

}  // namespace ilk::circle
