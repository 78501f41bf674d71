#include "server/session/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

constexpr std::array<std::string_view, 4> colour_depths{"none", "16", "256", "all"};

std::optional<std::uint16_t> width_named(std::string_view word) {
  if (word == "off" || word == "0") return 0;
  int width = 0;
  const bool number = std::from_chars(word.begin(), word.end(), width).ptr == word.end();
  if (!number || width < min_display_width || width > max_display_width) return std::nullopt;
  return width;
}

std::optional<Colours> colours_named(std::string_view word) {
  const auto* found = std::ranges::find(colour_depths, word == "off" ? "none" : word == "on" ? "16" : word);
  if (found == colour_depths.end()) return std::nullopt;
  return static_cast<Colours>(found - colour_depths.begin());
}

std::optional<bool> switch_named(std::string_view word) {
  return word == "on" || word == "off" ? std::optional(word == "on") : std::nullopt;
}

template <typename T>
bool choose_setting(std::optional<T>& setting, std::string_view word,
                    std::optional<T> (*named)(std::string_view)) {
  const auto chosen = named(word);
  if (chosen || word == "auto") setting = chosen;
  return chosen || word == "auto";
}

Notice describe_settings(const Session& session) {
  const Display display = session.display();
  const auto shown = [](std::string_view value, const auto& chosen) {
    return std::string(value) + (chosen.has_value() ? "" : " (auto)");
  };
  const auto& [width, colours, screen_reader, utf8] = session.preferences;
  return Notice("server_settings", shown(display.width == 0 ? "off" : std::to_string(display.width), width),
                shown(colour_depths.at(static_cast<std::size_t>(display.colours)), colours),
                shown(display.screen_reader ? "on" : "off", screen_reader),
                shown(display.utf8 ? "on" : "off", utf8));
}

}  // namespace

bool change_setting(Session& session, std::string_view command, std::string_view argument) {
  const std::string word = to_lower(argument);
  auto& [width, colours, screen_reader, utf8] = session.preferences;
  bool understood = false;
  if (command == "@width") {
    understood = choose_setting(width, word, width_named);
  } else if (command == "@colour" || command == "@color") {
    understood = choose_setting(colours, word, colours_named);
  } else if (command == "@screenreader") {
    understood = choose_setting(screen_reader, word, switch_named);
  } else if (command == "@unicode") {
    understood = choose_setting(utf8, word, switch_named);
  } else if (command != "@settings") {
    return false;
  }
  session.say(describe_settings(session));
  if (!understood) session.say(Notice("server_settings_help", min_display_width, max_display_width));
  return true;
}

}  // namespace ilk
