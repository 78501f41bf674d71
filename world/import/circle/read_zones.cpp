#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "world/import/circle/reader.hpp"

namespace ilk::circle {
namespace {

Reset read_reset(Scanner& in, std::string_view line) {
  Reset reset{.origin = in.origin(), .command = line[0]};
  // A server's own additions are for the converter to report.
  if (std::string_view("MOGEPDRTV").find(reset.command) == std::string_view::npos) return reset;
  const std::size_t arguments = reset.command == 'G' || reset.command == 'R' ? 2 : 3;
  const std::string expected = fmt::format("{} numbers after {}", arguments + 1, reset.command);
  const auto fields = split_on_blanks(line.substr(1));
  if (fields.size() <= arguments) in.reject(expected, line);
  std::ignore = in.number(fields[0], expected);  // whether it depends on the last: see convert_zones.cpp
  for (std::size_t i = 0; i < arguments; ++i) reset.arguments[i] = in.number(fields[i + 1], expected);
  if (reset.command == 'V' && fields.size() > 4) reset.variable = line.substr(fields[4].data() - line.data());
  return reset;
}

void read_zone(Scanner& in, Records& records, Zone& zone) {
  const auto title = [&] {
    const std::string_view line = in.line("a zone's name");
    return std::string(line.substr(0, line.rfind('~')));
  };
  zone.name = title();
  if (in.peek().ends_with('~')) zone.builders = std::exchange(zone.name, title());

  constexpr std::string_view numbers = "a zone's first and last room, lifespan and reset mode";
  const auto fields = in.fields(3, numbers);
  records.is_tba |= fields.size() >= 10;
  const std::size_t top = fields.size() == 3 ? 0 : 1;  // CircleMUD 3.0 gives no first room
  zone.bottom =
      top == 0 ? std::min<std::int64_t>(zone.vnum * 100LL, INT32_MAX) : in.number(fields[0], numbers);
  zone.top = in.number(fields[top], numbers);
  zone.minutes = in.number(fields[top + 1], numbers);
  zone.mode = in.number(fields[top + 2], numbers);

  while (!in.peek().starts_with('$')) {
    const std::string_view line = in.line("a reset, or the S that ends a zone");
    if (line[0] == '#') in.reject("a reset, or the S that ends a zone", line);
    if (line[0] == 'S' && split_on_blanks(line.substr(1)).size() < 3) return;
    zone.resets.push_back(read_reset(in, line));
  }
}

}  // namespace

// The game reads no further than a zone's S.
void read_zones(Scanner& in, Records& records) {
  if (in.peek().starts_with('$')) return;
  do {
    Zone zone{in.heading("`#` and a zone's number")};
    read_zone(in, records, zone);
    records.zones.push_back(std::move(zone));
  } while (in.peek().starts_with('#') && in.peek() != "#99999");
}

}  // namespace ilk::circle
