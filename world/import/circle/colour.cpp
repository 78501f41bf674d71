#include "world/import/circle/colour.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <optional>
#include <utility>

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

// "f511": foreground or background, then red, green and blue from 0 to 5.
std::optional<Style> cube_colour(std::string_view code) {
  constexpr std::array<std::uint32_t, 6> levels{0x00, 0x5F, 0x87, 0xAF, 0xD7, 0xFF};
  if (code.size() != 4 || code.find_first_of("fFbB") != 0 || code.find_first_not_of("012345", 1) != code.npos)
    return std::nullopt;
  Style style{.kind = code[0] == 'f' || code[0] == 'F' ? Style::Kind::foreground : Style::Kind::background,
              .rgb = true};
  for (const char level : code.substr(1)) style.colour = style.colour << 8U | levels.at(level - '0');
  return style;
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
    for (std::size_t at = 2; rest_[end] == 'm' && at <= end; ++at) {
      std::uint32_t setting = 0;
      at = std::from_chars(&rest_[at], &rest_[end], setting).ptr - rest_.data();
      apply_ansi(setting);
    }
    return skip(end + 1);
  }

  void apply_ansi(std::uint32_t setting) {
    const std::uint32_t colour = setting % 10;
    if (setting == 0) wanted_ = {};
    if (setting == 1) want({.kind = Style::Kind::bold});
    if (setting == 4) want({.kind = Style::Kind::underline});
    if (colour >= brightness) return;
    if (setting / 10 == 3) want({.kind = Style::Kind::foreground, .colour = colour});
    if (setting / 10 == 4) want({.kind = Style::Kind::background, .colour = colour});
    if (setting / 10 == 9) want({.kind = Style::Kind::foreground, .colour = colour + brightness});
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
