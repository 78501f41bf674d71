#include "world/history/written.hpp"

#include <cctz/time_zone.h>

#include <charconv>
#include <initializer_list>

#include "atoms/error.hpp"
#include "functions/text/unicode.hpp"

namespace ilk::history {
namespace {

using Units = std::initializer_list<std::pair<std::string_view, double>>;

std::optional<std::uint64_t> amount_in(std::string_view text, Units units) {
  constexpr double most = 1e15;
  double amount = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
  const std::string unit = to_lower(trim({rest, text.end()}));
  for (const auto& [name, size] : units) {
    if (error == std::errc() && name == unit && amount >= 0) return std::min(amount * size, most);
  }
  return std::nullopt;
}

std::optional<std::chrono::seconds> age_in(std::string_view text) {
  const auto seconds = amount_in(text, {{"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86'400}});
  return seconds ? std::optional(std::chrono::seconds(*seconds)) : std::nullopt;
}

}  // namespace

When read_when(std::string_view text, Time now) {
  text = trim(text);
  std::int64_t number = 0;
  if (const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
      error == std::errc() && rest == text.end() && number >= 0 && number < INT64_MAX)
    return {static_cast<std::uint64_t>(number)};
  if (const auto age = age_in(text)) return {.time = now - *age};
  for (const char* layout : {"%Y-%m-%dT%H:%M:%E*S%Ez", "%Y-%m-%dT%H:%M%Ez"}) {
    std::chrono::system_clock::time_point exact;
    if (!cctz::parse(layout, to_upper(text), cctz::utc_time_zone(), &exact)) continue;
    const Time time = std::chrono::floor<Time::duration>(exact);
    if (time > now) refuse("{} has not come yet: it is now {}", text, text_of(now));
    return {.time = time};
  }
  refuse(
      "`{}` is no moment; give a change's number, an age such as 90s, 10m, 2h or 3d, or a time with its "
      "zone, "
      "such as {}",
      sanitize(text), text_of(now));
}

Retention read_retention(std::string_view text) {
  if (to_lower(trim(text)) == "off") return {{}, 0};
  Retention retention;
  for (bool has_more = true; has_more; text.remove_prefix(has_more ? text.find(',') + 1 : 0)) {
    has_more = text.find(',') != std::string_view::npos;
    const std::string_view part = trim(text.substr(0, text.find(',')));
    if (const auto age = age_in(part); age && age->count() > 0) {
      retention.age = *age;
    } else if (const auto bytes = amount_in(part, {{"kb", 1e3}, {"mb", 1e6}, {"gb", 1e9}, {"tb", 1e12}});
               bytes > 0) {
      retention.bytes = *bytes;
    } else if (to_lower(part) == "exact") {
      retention.is_exact = true;
    } else {
      refuse(
          "--history: `{}` is not an age such as 12h or 30d, a size such as 500MB or 5GB, `exact`, or just "
          "`off`",
          sanitize(part));
    }
  }
  return retention;
}

std::string text_of(Time time) { return cctz::format("%Y-%m-%dT%H:%M:%SZ", time, cctz::utc_time_zone()); }

}  // namespace ilk::history
