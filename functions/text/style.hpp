// Styles travel inside a text as code points of Unicode's last private plane, each four bytes that start
// with 0xF4. Only a source literal makes them, and `sanitize` strips them from all that comes from outside,
// so nothing that a player types is ever markup. Joining, splitting and changing case need not know of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ilk {

constexpr char style_lead = '\xF4';
constexpr std::size_t style_mark_size = 4;

// One tag: <b>, </red>, <on_blue>, <#ff8800>.
struct Style {
  enum class Kind : std::uint8_t { bold, dim, italic, underline, preformatted, foreground, background };

  Kind kind = Kind::bold;
  bool closes = false;
  bool rgb = false;          // whether `colour` is 0xRRGGBB, and not one of the sixteen ANSI colours
  std::uint32_t colour = 0;  // for foreground and background

  bool operator==(const Style&) const = default;
};

// `tag` is what stands between the angle brackets.
[[nodiscard]] std::optional<Style> style_of_tag(std::string_view tag);

// The tag that `text` starts with, if it starts with one and its closing bracket.
[[nodiscard]] std::optional<Style> leading_tag(std::string_view text);
[[nodiscard]] std::string tag_of_style(const Style& style);

void append_style(std::string& text, const Style& style);

// Removes one style from the front of `text`, which starts with `style_lead`. Half of a colour, cut off
// from the rest, is removed and gives nothing.
std::optional<Style> take_style(std::string_view& text);

[[nodiscard]] std::string without_styles(std::string_view text);

}  // namespace ilk
