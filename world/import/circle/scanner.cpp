#include "world/import/circle/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>
#include <optional>

#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"
#include "world/load/load_error.hpp"

namespace ilk::circle {
namespace {

// Where Latin-1 has controls, editors on Windows put these.
constexpr std::u32string_view windows_letters = U"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

std::string as_utf8(std::string_view line) {
  if (find_bad_utf8(line) == std::string_view::npos) return std::string(line);
  std::string converted;
  for (const unsigned char byte : line)
    append_code_point(converted, byte >= 0x80 && byte < 0xA0 ? windows_letters[byte - 0x80] : byte);
  return converted;
}

// Removes a whole number from the front of `text`.
std::optional<std::int64_t> take_whole_number(std::string_view& text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  std::int64_t number = text.starts_with('-') ? INT64_MIN : INT64_MAX;  // stays so on overflow
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

int nearest_int(std::int64_t number) { return std::clamp<std::int64_t>(number, -INT_MAX, INT_MAX); }

}  // namespace

std::vector<std::string_view> split_on_blanks(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  std::vector<std::string_view> parts;
  for (auto start = text.find_first_not_of(blanks); start != std::string_view::npos;) {
    const auto end = text.find_first_of(blanks, start);
    parts.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(blanks, end);
  }
  return parts;
}

int leading_number(std::string_view text) {
  text = trim(text);
  return nearest_int(take_whole_number(text).value_or(0));
}

Scanner::Scanner(std::string file, std::string_view bytes, Tilde ending)
    : file_(std::move(file)), ending_(ending) {
  bytes = without_byte_order_mark(bytes);
  const char line_end = bytes.find('\n') == std::string_view::npos ? '\r' : '\n';
  while (!bytes.empty()) std::erase(lines_.emplace_back(as_utf8(take_until(line_end, bytes))), '\r');
}

std::size_t Scanner::next_with_fields() const {
  const auto has_fields = [](std::string_view line) { return !trim(line).empty() && trim(line)[0] != '*'; };
  return std::find_if(lines_.begin() + read_, lines_.end(), has_fields) - lines_.begin();
}

std::string_view Scanner::peek() const {
  const std::size_t next = next_with_fields();
  return next == lines_.size() ? std::string_view() : trim(lines_[next]);
}

std::string_view Scanner::line(std::string_view expected) {
  read_ = next_with_fields();
  if (read_ == lines_.size()) fail(read_, fmt::format("expected {}, but the file ends", expected));
  return trim(lines_[read_++]);
}

std::vector<std::string_view> Scanner::fields(std::size_t at_least, std::string_view expected) {
  const std::string_view whole = line(expected);
  std::vector<std::string_view> parts = split_on_blanks(whole);
  if (parts.size() < at_least) reject(expected, whole);
  return parts;
}

std::string Scanner::text(std::string_view expected) {
  const std::size_t first = read_ + 1;
  std::string text;
  while (read_ < lines_.size()) {
    const std::string& line = lines_[read_++];
    const auto tilde = ending_ == Tilde::first ? line.find('~') : line.rfind('~');
    const std::string_view judged = ending_ == Tilde::last_byte ? std::string_view(line) : trim(line);
    if (ending_ == Tilde::first ? tilde != std::string::npos : judged.ends_with('~'))
      return text.append(line, 0, tilde);
    text.append(line) += '\n';
  }
  fail(std::min(first, read_), fmt::format("expected {} and a `~` to end it, but the file ends", expected));
}

std::optional<std::string_view> Scanner::raw_line() {
  if (read_ == lines_.size()) return std::nullopt;
  return lines_[read_++];
}

Record Scanner::heading(std::string_view expected) {
  const std::string_view whole = line(expected);
  if (whole[0] != '#') reject(expected, whole);
  const Vnum vnum = number(trim(whole.substr(1)), expected);
  if (vnum < 0) reject(expected, whole);
  return {vnum, origin()};
}

int Scanner::number(std::string_view field, std::string_view expected) const {
  std::string_view rest = field;
  const auto number = take_whole_number(rest);
  if (!number) reject(expected, field);
  return nearest_int(*number);
}

double Scanner::rate(std::string_view field, std::string_view expected) const {
  constexpr double greatest_rate = 1e6;  // so that a price cannot overflow
  double rate = 0;
  const bool is_read = std::from_chars(field.data(), field.data() + field.size(), rate).ec == std::errc();
  if (!is_read || std::isnan(rate)) reject(expected, field);
  return std::clamp(rate, 0.0, greatest_rate);
}

Flags Scanner::flags(std::string_view field) const {
  std::string_view rest = field;
  if (const auto number = take_whole_number(rest); number && rest.empty())
    return {static_cast<std::uint32_t>(*number)};
  Flags flags;
  for (const char letter : field) {
    if (letter >= 'a' && letter <= 'z') flags.bits |= std::uint64_t{1} << (letter - 'a');
    if (letter >= 'A' && letter <= 'Z') flags.bits |= std::uint64_t{1} << (letter - 'A' + 26);
  }
  if (flags.bits == 0) reject("flags, as letters or a number", field);
  return flags;
}

Dice Scanner::dice(std::string_view field) const {
  constexpr std::string_view expected = "dice, such as 2d6+3";
  std::string_view rest = field;
  const auto count = take_whole_number(rest);
  if (!count || !(rest.starts_with('d') || rest.starts_with('D'))) reject(expected, field);
  rest.remove_prefix(1);
  const auto sides = take_whole_number(rest);
  if (!sides) reject(expected, field);
  return {nearest_int(*count), nearest_int(*sides), rest.empty() ? 0 : number(rest, expected)};
}

void Scanner::reject(std::string_view expected, std::string_view found) const {
  constexpr std::size_t longest_quote = 60;
  fail(read_, fmt::format("expected {}, but found `{}`", expected,
                          sanitize(found.substr(0, offset_of_code_point(found, longest_quote)))));
}

void Scanner::fail(std::size_t line, std::string_view message) const {
  throw LoadError(fmt::format("{}:{}: error: {}\n", file_, std::max<std::size_t>(line, 1), message));
}

}  // namespace ilk::circle
