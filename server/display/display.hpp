// What a player's screen can show.
#pragma once

#include <cstdint>

namespace ilk {

enum class Colours : std::uint8_t { none, sixteen, indexed, all };

// Narrower than this, text is not worth wrapping.
constexpr int min_display_width = 10;
constexpr int max_display_width = 1000;

struct Display {
  std::uint16_t width = 0;  // 0 when unknown: nothing is wrapped
  std::uint16_t height = 0;
  Colours colours = Colours::none;
  bool utf8 = true;
  bool screen_reader = false;
};

}  // namespace ilk
