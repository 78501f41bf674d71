// What follows the colon in "{x:>8.2f}", as fmt and Python have it:
//
//   [[fill]align] [sign] [#] [0] [width] [,] [.precision] [type]
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ilk {

// Far wider than any screen, and more digits than any real has to give.
constexpr std::size_t max_format_width = 10'000;

struct FormatSpec {
  // Refuses what is no format, saying why.
  [[nodiscard]] static FormatSpec read(std::string_view spec);

  // Each refuses a format that is not for its kind of value. Widths are in columns.
  [[nodiscard]] std::string write(std::int64_t integer) const;
  [[nodiscard]] std::string write(double real) const;
  [[nodiscard]] std::string write(std::string_view text) const;

  std::string_view written;
  std::string_view fill;  // empty for the usual
  char align = '\0';
  char sign = '-';
  bool shows_base = false;
  bool pads_with_zeros = false;
  std::size_t width = 0;
  bool groups_digits = false;
  std::optional<std::size_t> precision;
  char type = '\0';
};

}  // namespace ilk
