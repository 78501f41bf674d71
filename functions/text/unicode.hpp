// UTF-8 text as ilk sees it: code points, with styles (style.hpp) counting for nothing.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "functions/text/style.hpp"

namespace ilk {

// Removes the first code point of `text`, which is not empty. A bad byte is removed alone, as U+FFFD.
char32_t take_code_point(std::string_view& text);
void append_code_point(std::string& text, char32_t point);

// The offset of the first byte that is not UTF-8, or npos.
[[nodiscard]] std::size_t find_bad_utf8(std::string_view text);

// Whether a code point could restyle or rearrange a screen: a control, a direction override or a style.
[[nodiscard]] bool is_control(char32_t point);

[[nodiscard]] bool is_letter_or_digit(char32_t point);

// Makes outside text safe to show: no bad bytes, controls or styles. A tab becomes a space, and line
// feeds stay only if asked for.
[[nodiscard]] std::string sanitize(std::string_view text, bool keep_line_feeds = false);

[[nodiscard]] inline bool starts_code_point(char byte) { return (byte & 0xC0) != 0x80 && byte != style_lead; }
[[nodiscard]] std::size_t count_code_points(std::string_view text);

// The byte offset of the code point at `index`, or the size of the text if there are fewer.
[[nodiscard]] std::size_t offset_of_code_point(std::string_view text, std::size_t index);

// At most that many code points, and "…" if there were more.
[[nodiscard]] std::string cut_to(std::size_t length, std::string_view text);

// Sanitized, with a space for each line end.
[[nodiscard]] std::string on_one_line(std::string_view text);

// Terminal columns: two for CJK and emoji, none for combining marks and styles.
[[nodiscard]] std::size_t display_width(std::string_view text);

[[nodiscard]] std::string to_lower(std::string_view text);
[[nodiscard]] std::string to_upper(std::string_view text);
[[nodiscard]] bool starts_with_capital(std::string_view text);
[[nodiscard]] std::string capitalize(std::string_view text);

[[nodiscard]] std::string_view without_byte_order_mark(std::string_view text);

// Without the spaces, tabs and line ends around it.
[[nodiscard]] std::string_view trim(std::string_view text);

}  // namespace ilk
