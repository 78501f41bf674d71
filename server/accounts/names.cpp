#include "server/accounts/names.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "functions/text/unicode.hpp"
#include "server/display/ascii.hpp"
#include "server/limits.hpp"

namespace ilk {
namespace {

// The words of the greeting, and those by which the parser means something else.
constexpr auto reserved_names =
    std::to_array<std::string_view>({"connect", "create", "quit", "help", "me", "here", "it", "them", "all",
                                     "and", "but", "except", "then", "the", "you", "mssp_request"});

bool is_ascii_letter(char32_t point) { return (point | 32U) >= 'a' && (point | 32U) <= 'z'; }

bool is_latin_letter(char32_t point) {
  const bool accented = (point >= 0xC0 && point <= 0x24F) || (point >= 0x1E00 && point <= 0x1EFF);
  if (!accented) return is_ascii_letter(point);
  return utf8proc_category_string(static_cast<int>(point))[0] == 'L' &&
         std::ranges::all_of(nearest_ascii(point), is_ascii_letter);
}

bool is_well_spelt(std::string_view name) {
  if (!is_latin_letter(take_code_point(name))) return false;
  while (!name.empty()) {
    const char32_t point = take_code_point(name);
    if (!is_latin_letter(point) && (point < '0' || point > '9') && point != '-' && point != '_') return false;
  }
  return true;
}

}  // namespace

std::string proper_name(std::string_view typed) {
  const std::string clean = sanitize(typed);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> composed(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(clean.c_str())), std::free);
  return capitalize(composed ? reinterpret_cast<const char*>(composed.get()) : clean);
}

std::string name_key(std::string_view typed) { return to_lower(proper_name(typed)); }

std::string silhouette(std::string_view name) {
  std::string shape;
  while (!name.empty()) shape += nearest_ascii(take_code_point(name));
  // The first letter is always a capital, so Ian and Lan stay apart.
  for (std::size_t at = 1; at < shape.size(); ++at) {
    if (shape[at] == 'I' || shape[at] == '1') shape[at] = 'l';
    if (shape[at] == '0') shape[at] = 'o';
    if (shape[at] == '-') shape[at] = '_';
  }
  return to_lower(shape);
}

std::optional<Notice> objection_to_name(std::string_view name) {
  const std::size_t length = count_code_points(name);
  if (length < min_name_length || length > max_name_length) {
    return Notice("server_name_length", min_name_length, max_name_length);
  }
  if (name.find(' ') != std::string_view::npos) return Notice("server_name_spaced");
  if (!is_well_spelt(name)) return Notice("server_name_letters");
  const std::string shape = silhouette(name);
  if (shape.starts_with("guest") || std::ranges::count(reserved_names, shape) > 0)
    return Notice("server_name_reserved");
  return {};
}

}  // namespace ilk
