#include "world/import/circle/colour.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>
#include <utility>

#include "functions/text/pieces.hpp"
#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"

namespace ilk::circle {
namespace {

constexpr std::size_t tab_width = 8;
constexpr std::size_t longest_code = 80;
constexpr std::uint32_t brightness = 8;

struct ColourCode {
  char letter;
  std::string_view tag;
};

constexpr std::array<ColourCode, 29> colour_codes{{
    {'d', "black"},   {'D', "grey"},           {'k', "black"},        {'K', "grey"},
    {'r', "red"},     {'R', "bright_red"},     {'g', "green"},        {'G', "bright_green"},
    {'y', "yellow"},  {'Y', "bright_yellow"},  {'b', "blue"},         {'B', "bright_blue"},
    {'m', "magenta"}, {'M', "bright_magenta"}, {'c', "cyan"},         {'C', "bright_cyan"},
    {'w', "white"},   {'W', "bright_white"},   {'a', "#00875f"},      {'A', "#00ffaf"},
    {'o', "#ff8700"}, {'O', "#ffaf00"},        {'p', "#af005f"},      {'P', "#ff005f"},
    {'1', "cyan"},    {'2', "bright_cyan"},    {'3', "bright_white"}, {'_', "u"},
    {'+', "b"},
}};

// Links, blinking and reverse video.
constexpr std::string_view codes_without_a_style = "()-=";

bool has_reset_code(std::string_view text) {
  for (auto at = text.find("@n"); at != std::string_view::npos; at = text.find("@n", at + 1)) {
    if (at + 2 == text.size() || std::isalpha(static_cast<unsigned char>(text[at + 2])) == 0) return true;
  }
  return false;
}

constexpr std::array<std::uint32_t, 6> cube_levels{0x00, 0x5F, 0x87, 0xAF, 0xD7, 0xFF};

Style mixed(Style::Kind kind, std::uint32_t red, std::uint32_t green, std::uint32_t blue) {
  const auto level = [](std::uint32_t given) { return std::min(given, 0xFFU); };
  return {.kind = kind, .rgb = true, .colour = level(red) << 16U | level(green) << 8U | level(blue)};
}

// A terminal's 256: the sixteen, a cube of six levels, and greys from 8 in steps of 10.
Style indexed(Style::Kind kind, std::uint32_t index) {
  if (index < 16) return {.kind = kind, .colour = index};
  if (index >= 232) {
    const std::uint32_t grey = 8 + 10 * (index - 232);
    return mixed(kind, grey, grey, grey);
  }
  index -= 16;
  return mixed(kind, cube_levels.at(index / 36), cube_levels.at(index / 6 % 6), cube_levels.at(index % 6));
}

// "f511": foreground or background, then red, green and blue from 0 to 5.
std::optional<Style> cube_colour(std::string_view code) {
  if (code.size() != 4 || code.find_first_of("fFbB") != 0 || code.find_first_not_of("012345", 1) != code.npos)
    return std::nullopt;
  const auto level = [code](std::size_t at) { return cube_levels.at(code[at] - '0'); };
  return mixed(code[0] == 'f' || code[0] == 'F' ? Style::Kind::foreground : Style::Kind::background, level(1),
               level(2), level(3));
}

// One that is left out is 0.
std::uint32_t take_setting(std::string_view& settings) {
  const std::string_view digits = take_until(';', settings);
  std::uint32_t setting = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), setting);
  return setting;
}

// What follows 38 or 48: "5;196", or "2;255;0;0".
Style take_fine_colour(Style::Kind kind, std::string_view& settings) {
  if (take_setting(settings) != 2) return indexed(kind, take_setting(settings));
  const std::uint32_t red = take_setting(settings);
  const std::uint32_t green = take_setting(settings);
  return mixed(kind, red, green, take_setting(settings));
}

// A style opens only when something visible follows, so that none is empty.
class Painter {
 public:
  Painter(std::string_view text, bool reads_codes) : rest_(text), reads_codes_(reads_codes) {}

  std::string finish() && {
    while (!rest_.empty()) {
      if (!take_code() && !take_escape()) put(take_code_point(rest_));
    }
    wanted_ = {};
    close_unwanted();
    return std::move(out_);
  }

 private:
  using Pens = std::array<std::optional<Style>, static_cast<std::size_t>(Style::Kind::background) + 1>;

  std::optional<Style>& wanted(Style::Kind kind) { return wanted_.at(static_cast<std::size_t>(kind)); }
  void want(const Style& style) { wanted(style.kind) = style; }

  void close_unwanted() {
    for (std::size_t i = open_.size(); i-- > 0;) {
      if (!open_[i] || open_[i] == wanted_[i]) continue;
      open_[i]->closes = true;
      append_style(out_, *std::exchange(open_[i], std::nullopt));
    }
  }

  void open_wanted() {
    for (std::size_t i = 0; i < open_.size(); ++i) {
      if (wanted_[i] && !open_[i]) append_style(out_, *(open_[i] = wanted_[i]));
    }
  }

  void put(char32_t point) {
    if (point == '\t') {
      for (auto spaces = tab_width - column_ % tab_width; spaces > 0; --spaces) put(' ');
      return;
    }
    if (point != '\n' && is_control(point)) return;
    close_unwanted();
    if (point != '\n' && point != ' ') open_wanted();
    append_code_point(out_, point);
    column_ = point == '\n' ? 0 : column_ + 1;
  }

  bool skip(std::size_t bytes) {
    rest_.remove_prefix(bytes);
    return true;
  }

  bool take_code() {
    if (!reads_codes_ || rest_.size() < 2 || (rest_[0] != '@' && rest_[0] != '\t')) return false;
    const char letter = rest_[1];
    if (letter == '[' || letter == '<') return take_long_code(letter == '[' ? ']' : '>');
    if (letter == '*' || rest_.starts_with("@@")) {
      put('@');
    } else if (letter == 'n') {
      wanted_ = {};
    } else if (const auto* code = std::ranges::find(colour_codes, letter, &ColourCode::letter);
               code != colour_codes.end()) {
      want(*style_of_tag(code->tag));
    } else if (codes_without_a_style.find(letter) == std::string_view::npos) {
      return false;
    }
    return skip(2);
  }

  // "@[f511]", "@[u9973/B]" (a character, and its stand-in), or a tag of MXP in angle brackets.
  bool take_long_code(char closer) {
    const auto end = rest_.substr(0, longest_code).find(closer);
    if (end == std::string_view::npos) return false;
    const std::string_view code = rest_.substr(2, end - 2);
    if (closer == '>') return skip(end + 1);
    if (const auto colour = cube_colour(code)) {
      want(*colour);
    } else if (const auto slash = code.find('/'); code.find_first_of("uU") == 0 && slash != code.npos) {
      for (auto stand_in = code.substr(slash + 1); !stand_in.empty();) put(take_code_point(stand_in));
    } else {
      return false;
    }
    return skip(end + 1);
  }

  bool take_escape() {
    if (!rest_.starts_with("\x1B[")) return false;
    const auto end = rest_.find_first_not_of("0123456789;", 2);
    if (end == std::string_view::npos || std::isalpha(static_cast<unsigned char>(rest_[end])) == 0)
      return false;
    if (rest_[end] != 'm') return skip(end + 1);
    // The `m` stays on, so that a last setting that is left out is still read.
    for (std::string_view settings = rest_.substr(2, end - 1); !settings.empty();) apply_first_of(settings);
    return skip(end + 1);
  }

  void apply_first_of(std::string_view& settings) {
    using Kind = Style::Kind;
    const std::uint32_t setting = take_setting(settings);
    if (setting == 0) wanted_ = {};
    if (setting == 1) want({.kind = Kind::bold});
    if (setting == 4) want({.kind = Kind::underline});
    if (setting == 22) wanted(Kind::bold).reset();
    if (setting == 24) wanted(Kind::underline).reset();

    const std::uint32_t tens = setting / 10;
    const std::uint32_t colour = setting % 10;
    const Kind ink = tens == 3 || tens == 9 ? Kind::foreground : Kind::background;
    if ((tens == 9 || tens == 10) && colour < brightness) want(indexed(ink, colour + brightness));
    if (tens != 3 && tens != 4) return;
    if (colour < brightness) return want(indexed(ink, colour));
    colour == brightness ? want(take_fine_colour(ink, settings)) : wanted(ink).reset();
  }

  std::string_view rest_;
  bool reads_codes_;
  std::string out_;
  std::size_t column_ = 0;
  Pens open_;
  Pens wanted_;
};

}  // namespace

std::string with_styles(std::string_view text, bool is_tba) {
  return Painter(text, is_tba || has_reset_code(text)).finish();
}

}  // namespace ilk::circle
