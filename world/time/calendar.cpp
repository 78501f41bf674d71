#include "world/time/calendar.hpp"

#include <cctz/time_zone.h>

#include <cmath>

#include "functions/value/show.hpp"

namespace ilk {
namespace {

constexpr double start_of_2000 = 946'684'800;

// Thirty thousand years either way.
constexpr double furthest_date = 1e12;

// A name is opened as a file, so it must be one that stays within the folder of zones.
bool could_name_zone(std::string_view name) {
  constexpr std::size_t longest = 64;
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto is_allowed = [&](char c) {
    return is_letter(c) || std::string_view("0123456789/_+-").find(c) != std::string_view::npos;
  };
  return !name.empty() && name.size() <= longest && is_letter(name.front()) &&
         std::ranges::all_of(name, is_allowed);
}

cctz::time_zone zone_named(const Value& name) {
  cctz::time_zone zone;
  if (!could_name_zone(name.as_string()) || !cctz::load_time_zone(name.as_string(), &zone))
    refuse(R"(there is no time zone {}; they are named like "Europe/Paris")", brief(name));
  return zone;
}

Value format_time(Budget& budget, Args a) {
  constexpr std::size_t steps_a_date = 100;
  constexpr std::size_t most_growth = 16;
  if (std::abs(a[0].as_real()) > furthest_date)
    refuse("`format_time` takes up to {} seconds either side of 1970, not {}", furthest_date, brief(a[0]));
  const std::string& layout = a[1].as_string();
  budget.allocate(layout.size() * most_growth);
  budget.spend(steps_a_date + layout.size() * most_growth);
  const std::chrono::microseconds since_1970(std::llround(a[0].as_real() * 1e6));
  return cctz::format(layout, cctz::time_point<std::chrono::microseconds>(since_1970),
                      a.size() > 2 ? zone_named(a[2]) : cctz::utc_time_zone());
}

}  // namespace

void add_calendar_builtins(Runtime& runtime, const Clock& clock, Host& host) {
  runtime.library
      .add_yielding(
          "real_time()",
          "The seconds since 1970, a real. In `play` and `test` it starts at 2000 and moves with `advance`.")
      .on("", [&](Args) {
        if (host.is_make_believe()) return start_of_2000 + static_cast<double>(clock.now()) / time_a_second;
        return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
      });
  const auto format = [&budget = runtime.budget](Args a) { return format_time(budget, a); };
  runtime.library
      .add_yielding(
          "format_time(t, layout), format_time(t, layout, zone)",
          R"(A real_time() written with strftime's codes, as in "%Y-%m-%d", in UTC or in a zone such as "Asia/Tokyo".)")
      .on("number text", format)
      .on("number text text", format);
}

}  // namespace ilk
