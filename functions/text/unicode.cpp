#include "functions/text/unicode.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "functions/text/ascii_run.hpp"

namespace ilk {
namespace {

constexpr char32_t replacement = 0xFFFD;
constexpr char32_t first_style = 0x100000;

// The length of the first code point, or a negative number if the bytes are bad.
utf8proc_ssize_t decode(std::string_view text, utf8proc_int32_t& point) {
  return utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                          static_cast<utf8proc_ssize_t>(text.size()), &point);
}

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n'; }

std::string map_code_points(std::string_view text, utf8proc_int32_t (*change)(utf8proc_int32_t)) {
  std::string changed;
  changed.reserve(text.size());
  while (!text.empty()) append_code_point(changed, change(static_cast<int>(take_code_point(text))));
  return changed;
}

}  // namespace

char32_t take_code_point(std::string_view& text) {
  utf8proc_int32_t point = static_cast<unsigned char>(text.front());
  const utf8proc_ssize_t length = point < 0x80 ? 1 : decode(text, point);
  text.remove_prefix(length < 0 ? 1 : length);
  return length < 0 ? replacement : point;
}

void append_code_point(std::string& text, char32_t point) {
  if (point < 0x80) {
    text += static_cast<char>(point);
    return;
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(static_cast<int>(point), bytes.data()));
}

std::size_t find_bad_utf8(std::string_view text) {
  std::string_view rest = text;
  for (take_printable_ascii(rest); !rest.empty(); take_printable_ascii(rest)) {
    utf8proc_int32_t point = 0;
    const auto length = (rest.front() & 0x80) == 0 ? 1 : decode(rest, point);
    if (length < 0) return text.size() - rest.size();
    rest.remove_prefix(length);
  }
  return std::string_view::npos;
}

bool is_control(char32_t point) {
  if (point < 0xA0) return point < ' ' || point >= 0x7F;
  const bool separates_or_overrides = point >= 0x2028 && point <= 0x202E;
  const bool isolates = point >= 0x2066 && point <= 0x2069;
  return separates_or_overrides || isolates || point == 0xFEFF || point >= first_style;
}

bool is_letter_or_digit(char32_t point) {
  if (point < 0x80)
    return (point >= '0' && point <= '9') || ((point | 0x20U) >= 'a' && (point | 0x20U) <= 'z');
  const auto category = utf8proc_category(static_cast<int>(point));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
}

std::string sanitize(std::string_view text, bool keep_line_feeds) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const char32_t point = take_code_point(text);
    if (point == '\t') {
      safe += ' ';
    } else if (!is_control(point) || (point == '\n' && keep_line_feeds)) {
      append_code_point(safe, point);
    }
  }
  return safe;
}

std::size_t count_code_points(std::string_view text) {
  std::size_t count = take_printable_ascii(text).size();
  for (const char byte : text) count += starts_code_point(byte) ? 1 : 0;
  return count;
}

std::size_t offset_of_code_point(std::string_view text, std::size_t index) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (starts_code_point(text[at]) && index-- == 0) return at;
  }
  return text.size();
}

std::string cut_to(std::size_t length, std::string_view text) {
  const std::size_t cut = offset_of_code_point(text, length);
  return std::string(text.substr(0, cut)).append(cut < text.size() ? "…" : "");
}

std::string on_one_line(std::string_view text) {
  std::string line(text);
  std::ranges::replace(line, '\n', ' ');
  return sanitize(line);
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const char32_t point = take_code_point(text);
    if (!is_control(point)) width += point < 0x80 ? 1 : utf8proc_charwidth(static_cast<int>(point));
  }
  return width;
}

std::string to_lower(std::string_view text) { return map_code_points(text, utf8proc_tolower); }
std::string to_upper(std::string_view text) { return map_code_points(text, utf8proc_toupper); }

bool starts_with_capital(std::string_view text) {
  const auto point = text.empty() ? 0 : static_cast<int>(take_code_point(text));
  return utf8proc_tolower(point) != point;
}

std::string capitalize(std::string_view text) {
  const std::size_t start = offset_of_code_point(text, 0);
  std::string result(text.substr(0, start));
  text.remove_prefix(start);
  if (!text.empty()) append_code_point(result, utf8proc_totitle(static_cast<int>(take_code_point(text))));
  return result.append(text);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace ilk
