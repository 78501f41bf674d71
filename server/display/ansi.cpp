#include "server/display/ansi.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace ilk {
namespace {

using Rgb = std::array<int, 3>;

Rgb channels_of(std::uint32_t colour) {
  return {static_cast<int>(colour >> 16U), static_cast<int>(colour >> 8U & 255U),
          static_cast<int>(colour & 255U)};
}

int squared_distance(const Rgb& a, const Rgb& b) {
  int sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

// By hue and not by distance, which would turn most soft colours grey.
int nearest_of_sixteen(const Rgb& rgb) {
  const auto [low, high] = std::ranges::minmax(rgb);
  if (high - low < 40) return high < 48 ? 0 : high < 150 ? 8 : high < 225 ? 7 : 15;
  int index = high > 210 ? 8 : 0;
  for (std::size_t i = 0; i < rgb.size(); ++i) index |= rgb[i] * 2 > low + high ? 1 << i : 0;
  return index;
}

// Indexes 16 to 231 are a cube of six levels, and 232 to 255 are greys from 8 in steps of 10.
int nearest_indexed(const Rgb& rgb) {
  constexpr std::array levels{0, 95, 135, 175, 215, 255};
  Rgb in_cube{};
  int cube = 0;
  for (std::size_t i = 0; i < rgb.size(); ++i) {
    const auto* level =
        std::ranges::min_element(levels, {}, [&](int each) { return std::abs(each - rgb[i]); });
    in_cube[i] = *level;
    cube = cube * 6 + static_cast<int>(level - levels.begin());
  }
  const int step = std::clamp(((rgb[0] + rgb[1] + rgb[2]) / 3 - 3) / 10, 0, 23);
  const int grey = 8 + 10 * step;
  return squared_distance(rgb, {grey, grey, grey}) < squared_distance(rgb, in_cube) ? 232 + step : 16 + cube;
}

void append_parameters(std::string& out, std::initializer_list<int> numbers) {
  for (const int number : numbers) out.append(1, ';').append(std::to_string(number));
}

// `base` is 30 for the foreground and 40 for the background.
void append_ink(std::string& out, const Ink& ink, int base, Colours colours) {
  const Rgb rgb = channels_of(ink.colour);
  if (ink.rgb && colours == Colours::all)
    return append_parameters(out, {base + 8, 2, rgb[0], rgb[1], rgb[2]});
  if (ink.rgb && colours == Colours::indexed)
    return append_parameters(out, {base + 8, 5, nearest_indexed(rgb)});
  const int index = ink.rgb ? nearest_of_sixteen(rgb) : static_cast<int>(ink.colour);
  append_parameters(out, {index < 8 ? base + index : base + 60 + index - 8});
}

}  // namespace

void append_ansi(std::string& out, const Look& look, Colours colours) {
  out += "\x1b[0";
  if (look.has(Style::Kind::bold)) out += ";1";
  if (look.has(Style::Kind::dim)) out += ";2";
  if (look.has(Style::Kind::italic)) out += ";3";
  if (look.has(Style::Kind::underline)) out += ";4";
  if (look.foreground) append_ink(out, *look.foreground, 30, colours);
  if (look.background) append_ink(out, *look.background, 40, colours);
  out += 'm';
}

}  // namespace ilk
