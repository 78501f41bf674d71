#include "world/import/report.hpp"

#include <fmt/format.h>

namespace ilk::areas {
namespace {

constexpr std::array<std::string_view, 14> part_names{
    "zones", "rooms",  "exits",    "doors",  "extra descriptions", "mobiles", "objects",
    "shops", "resets", "triggers", "quests", "help pages",         "socials", "players"};

std::string cause_in(Part part, const std::string& cause) {
  return fmt::format("{} {}", part_names.at(static_cast<std::size_t>(part)), cause);
}

}  // namespace

void Report::skipped(Part part, const std::string& cause, const Origin& origin, const std::string& detail) {
  ++tallies_.at(static_cast<std::size_t>(part)).skipped;
  left_out(cause_in(part, cause), origin, detail);
}

void Report::skipped(Part part, const std::string& cause, int count) {
  tallies_.at(static_cast<std::size_t>(part)).skipped += count;
  left_out(cause_in(part, cause), count);
}

void Report::left_out(const std::string& cause, const Origin& origin, const std::string& detail) {
  left_out(cause);
  losses_[cause].places += fmt::format("  {}:{}: {}\n", origin.file, origin.line, detail);
}

void Report::left_out(const std::string& cause, int count) {
  if (count > 0) losses_[cause].count += count;
}

void Report::reached(const std::string& area, int rooms, int of) {
  rooms_reached_ += rooms;
  if (rooms > 0 || of == 0) return;
  ++cut_off_.count;
  cut_off_.places += fmt::format("  {}: {} {}\n", area, of, of == 1 ? "room" : "rooms");
}

std::string Report::summary() const {
  constexpr std::string_view row = "{:<20}{:>7}{:>10}{:>9}\n";
  std::string text = fmt::format(row, "", "read", "imported", "skipped");
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    const auto [imported, skipped] = tallies_[i];
    text += fmt::format(row, part_names.at(i), imported + skipped, imported, skipped);
  }
  text +=
      fmt::format("\nFrom the start, exits and scripts lead to {} of the {} rooms. Zones out of reach: {}.\n",
                  rooms_reached_, tally(Part::rooms).imported, cut_off_.count);
  if (!losses_.empty()) text += "\nLeft out:\n";
  for (const auto& [cause, loss] : losses_) text += fmt::format("{:>7}  {}\n", loss.count, cause);
  return text;
}

std::string Report::in_full() const {
  std::string text = summary();
  if (cut_off_.count > 0) text += "\nzones that cannot be reached from the start:\n" + cut_off_.places;
  for (const auto& [cause, loss] : losses_) {
    if (!loss.places.empty()) text += fmt::format("\n{}:\n{}", cause, loss.places);
  }
  return text;
}

}  // namespace ilk::areas
