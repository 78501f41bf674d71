#include "server/display/ascii.hpp"

#include <utf8proc.h>

#include <array>
#include <string_view>

namespace ilk {
namespace {

struct StandIn {
  std::u32string_view points;
  std::string_view ascii;
};

// Those that Unicode does not decompose.
constexpr auto stand_ins = std::to_array<StandIn>({
    {U"‘’‚′", "'"},
    {U"“”„«»", "\""},
    {U"‐–−─═", "-"},
    {U"—", "--"},
    {U"•·", "*"},
    {U"│║", "|"},
    {U"┌┐└┘├┤┬┴┼╔╗╚╝", "+"},
    {U"█▓▒", "#"},
    {U"×", "x"},
    {U"ß", "ss"},
    {U"æ", "ae"},
    {U"Æ", "Ae"},
    {U"œ", "oe"},
    {U"Œ", "Oe"},
    {U"ø", "o"},
    {U"Ø", "O"},
    {U"ł", "l"},
    {U"Ł", "L"},
    {U"đð", "d"},
    {U"ĐÐ", "D"},
    {U"þ", "th"},
    {U"Þ", "Th"},
    {U"ı", "i"},
});

}  // namespace

std::string nearest_ascii(char32_t point) {
  for (const auto& [points, ascii] : stand_ins) {
    if (points.find(point) != std::u32string_view::npos) return std::string(ascii);
  }
  std::array<utf8proc_int32_t, 4> parts{};
  const auto options = static_cast<utf8proc_option_t>(  // NOLINT(*EnumCastOutOfRange): a set of flags
      UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
  const auto count =
      utf8proc_decompose_char(static_cast<int>(point), parts.data(), parts.size(), options, nullptr);
  if (count < 0 || count > std::ssize(parts)) return "?";
  std::string ascii;
  for (int i = 0; i < count; ++i) {
    if (parts[i] >= 0x80) return "?";
    ascii += static_cast<char>(parts[i]);
  }
  return ascii;
}

}  // namespace ilk
