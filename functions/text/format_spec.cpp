#include "functions/text/format_spec.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "atoms/error.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

constexpr std::string_view alignments = "<>^";
constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view types_for_ints = "dbBoxX";
constexpr std::string_view types_for_reals = "fFeEgG%";

// Removes the first byte and gives it, if it is one of these; otherwise gives zero.
char take_any_of(std::string_view& text, std::string_view bytes) {
  if (text.empty() || bytes.find(text.front()) == std::string_view::npos) return '\0';
  const char taken = text.front();
  text.remove_prefix(1);
  return taken;
}

std::optional<std::size_t> take_count(std::string_view& text) {
  std::optional<std::size_t> count;
  while (const char digit = take_any_of(text, decimal_digits)) {
    count = count.value_or(0) * 10 + (digit - '0');
    if (*count > max_format_width)
      refuse("a format's width or precision passes the limit of {}", max_format_width);
  }
  return count;
}

bool has_type(const FormatSpec& spec, std::string_view types) {
  return types.find(spec.type) != std::string_view::npos;
}

std::string padded(const FormatSpec& spec, std::string_view text, char usual_align) {
  const std::size_t missing = spec.width - std::min(spec.width, display_width(text));
  const char align = spec.align != '\0' ? spec.align : usual_align;
  const std::size_t before = align == '<' ? 0 : align == '>' ? missing : missing / 2;
  const std::string_view fill = !spec.fill.empty() ? spec.fill : spec.pads_with_zeros ? "0" : " ";
  std::string whole;
  for (std::size_t i = 0; i < before; ++i) whole += fill;
  whole += text;
  for (std::size_t i = before; i < missing; ++i) whole += fill;
  return whole;
}

std::string padded_number(const FormatSpec& spec, std::string number) {
  const bool has_prefix = spec.shows_base && has_type(spec, "bBxX");
  const std::size_t first = number.find_first_not_of("+- ") + (has_prefix ? 2 : 0);
  if (spec.groups_digits) {
    std::size_t end = std::min(number.find_first_not_of(decimal_digits, first), number.size());
    while (end - first > 3) number.insert(end -= 3, 1, ',');
  }
  if (spec.pads_with_zeros && spec.align == '\0' && number.size() < spec.width)
    number.insert(first, spec.width - number.size(), '0');
  return padded(spec, number, '>');
}

// The part that fmt is asked to do.
std::string digits_format(const FormatSpec& spec) {
  std::string format = {'{', ':', spec.sign};
  if (spec.shows_base) format += '#';
  if (spec.precision) format += fmt::format(".{}", *spec.precision);
  if (spec.type != '\0') format += spec.type == '%' ? 'f' : spec.type;
  return format + '}';
}

}  // namespace

FormatSpec FormatSpec::read(std::string_view spec) {
  FormatSpec made{.written = spec};
  if (std::string_view after_fill = spec; !spec.empty()) {
    const char32_t fill = take_code_point(after_fill);
    if (!after_fill.empty() && alignments.find(after_fill.front()) != std::string_view::npos) {
      made.fill = spec.substr(0, spec.size() - after_fill.size());
      if (is_control(fill) || display_width(made.fill) != 1)
        refuse("a format's fill must be one column wide");
      spec = after_fill;
    }
  }
  made.align = take_any_of(spec, alignments);
  if (const char sign = take_any_of(spec, "+- ")) made.sign = sign;
  made.shows_base = take_any_of(spec, "#") != '\0';
  made.pads_with_zeros = take_any_of(spec, "0") != '\0';
  made.width = take_count(spec).value_or(0);
  made.groups_digits = take_any_of(spec, ",") != '\0';
  const bool has_point = take_any_of(spec, ".") != '\0';
  if (has_point) made.precision = take_count(spec);
  for (const std::string_view types : {types_for_ints, types_for_reals, std::string_view("s")}) {
    if (made.type == '\0') made.type = take_any_of(spec, types);
  }
  if (spec.starts_with('{'))
    refuse(R"(a format has no insertions; for a width that varies, write format(x, "<{{n}}"))");
  const bool is_at_odds = (has_point && (!made.precision || has_type(made, types_for_ints))) ||
                          (made.groups_digits && has_type(made, "bBoxXs"));
  if (!spec.empty() || is_at_odds)
    refuse("`{}` is no format; some that are: <12 >8 ^20 03 .2f +d , *^20 .0%", sanitize(made.written));
  return made;
}

std::string FormatSpec::write(std::int64_t integer) const {
  if (precision || has_type(*this, types_for_reals) || type == 's')
    return write(static_cast<double>(integer));
  return padded_number(*this, fmt::format(fmt::runtime(digits_format(*this)), integer));
}

std::string FormatSpec::write(double real) const {
  if (type == 's') refuse("the format `{}` is for a text, and was given a number", written);
  if (has_type(*this, types_for_ints)) refuse("the format `{}` is for an int, and was given a real", written);
  std::string digits = fmt::format(fmt::runtime(digits_format(*this)), type == '%' ? real * 100 : real);
  if (type == '%') digits += '%';
  if (type == '\0' && !precision && digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return padded_number(*this, std::move(digits));
}

std::string FormatSpec::write(std::string_view text) const {
  if ((type != '\0' && type != 's') || sign != '-' || shows_base || groups_digits)
    refuse("the format `{}` is for a number, and was given something else", written);
  if (!precision) return padded(*this, text, '<');
  // The styles past the cut are kept, so that each that was opened is closed.
  std::string kept;
  for (std::size_t columns = 0; !text.empty();) {
    const std::string_view before = text;
    take_code_point(text);
    const std::string_view point = before.substr(0, before.size() - text.size());
    columns += display_width(point);
    if (columns <= *precision || point.front() == style_lead) kept += point;
  }
  return padded(*this, kept, '<');
}

}  // namespace ilk
