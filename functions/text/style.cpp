#include "functions/text/style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace ilk {
namespace {

// A mark carries 16 bits:   closes:1  kind:3  payload:12
// An RGB colour is two marks: its upper 12 bits under `rgb_prefix`, then its lower 12 under its kind.
constexpr std::uint32_t rgb_prefix = 7;

constexpr std::array<std::string_view, 5> attributes{"b", "dim", "i", "u", "pre"};
constexpr std::array<std::string_view, 16> colours{
    "black",        "red",           "green",       "yellow",         "blue",
    "magenta",      "cyan",          "white",       "grey",           "bright_red",
    "bright_green", "bright_yellow", "bright_blue", "bright_magenta", "bright_cyan",
    "bright_white"};

void append_mark(std::string& text, std::uint32_t bits) {
  text += style_lead;
  for (const int shift : {12, 6, 0}) text += static_cast<char>(0x80U | ((bits >> shift) & 0x3FU));
}

std::uint32_t take_mark(std::string_view& text) {
  std::uint32_t bits = 0;
  for (const char byte : text.substr(1, style_mark_size - 1)) bits = bits << 6U | (byte & 0x3FU);
  text.remove_prefix(std::min(style_mark_size, text.size()));
  return bits;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

}  // namespace

std::optional<Style> style_of_tag(std::string_view tag) {
  Style style{.closes = take_prefix(tag, "/")};
  if (const auto* found = std::ranges::find(attributes, tag); found != attributes.end()) {
    style.kind = static_cast<Style::Kind>(found - attributes.begin());
    return style;
  }
  style.kind = take_prefix(tag, "on_") ? Style::Kind::background : Style::Kind::foreground;
  if (const auto* found = std::ranges::find(colours, tag == "gray" ? "grey" : tag); found != colours.end()) {
    style.colour = found - colours.begin();
    return style;
  }
  if (!take_prefix(tag, "#") || tag.size() != 6) return std::nullopt;
  style.rgb = true;
  if (std::from_chars(tag.begin(), tag.end(), style.colour, 16).ptr != tag.end()) return std::nullopt;
  return style;
}

std::optional<Style> leading_tag(std::string_view text) {
  constexpr std::size_t longest_tag = 24;
  const auto close = text.substr(0, longest_tag).find('>');
  return close == std::string_view::npos ? std::nullopt : style_of_tag(text.substr(0, close));
}

std::string tag_of_style(const Style& style) {
  std::string tag = style.closes ? "/" : "";
  if (style.kind < Style::Kind::foreground) return tag.append(attributes.at(static_cast<int>(style.kind)));
  if (style.kind == Style::Kind::background) tag += "on_";
  return tag.append(style.rgb ? fmt::format("#{:06x}", style.colour) : std::string(colours.at(style.colour)));
}

void append_style(std::string& text, const Style& style) {
  if (style.rgb) append_mark(text, rgb_prefix << 12U | style.colour >> 12U);
  append_mark(text, (style.closes ? 0x8000U : 0U) | static_cast<std::uint32_t>(style.kind) << 12U |
                        (style.colour & 0xFFFU));
}

std::optional<Style> take_style(std::string_view& text) {
  Style style;
  std::uint32_t bits = take_mark(text);
  if ((bits >> 12U & 7U) == rgb_prefix) {
    if (!text.starts_with(style_lead)) return std::nullopt;
    style.rgb = true;
    style.colour = (bits & 0xFFFU) << 12U;
    bits = take_mark(text);
  }
  style.closes = (bits & 0x8000U) != 0;
  style.kind = static_cast<Style::Kind>(bits >> 12U & 7U);
  style.colour |= bits & 0xFFFU;
  if ((bits >> 12U & 7U) == rgb_prefix || (!style.rgb && style.colour >= colours.size())) return std::nullopt;
  return style;
}

std::string without_styles(std::string_view text) {
  std::string plain;
  for (auto mark = text.find(style_lead); mark != std::string_view::npos; mark = text.find(style_lead)) {
    plain += text.substr(0, mark);
    text.remove_prefix(std::min(mark + style_mark_size, text.size()));
  }
  return plain.append(text);
}

}  // namespace ilk
