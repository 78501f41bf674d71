#include "world/import/convert.hpp"

#include <fmt/format.h>

#include <cctype>

#include "functions/text/style.hpp"
#include "world/import/import.hpp"

namespace ilk::circle {
namespace {

constexpr Vnum temple_of_midgaard = 3001;

// Files load in the order of their names, and which zone resets first decides who gets a limited thing.
std::string file_of(const Zone* zone, const Catalogue& world) {
  constexpr std::size_t longest_title = 40;
  if (zone == nullptr) return "unzoned.ilk";
  const std::size_t digits = std::to_string(world.zones.rbegin()->first).size();
  std::string name = fmt::format("zone_{:0{}}", zone->vnum, std::max<std::size_t>(digits, 3));
  bool starts_word = true;
  for (const unsigned char byte : without_styles(world.line(zone->name)).substr(0, longest_title)) {
    const bool is_kept = byte < 0x80 && std::isalnum(byte) != 0;
    if (is_kept) name.append(starts_word ? "_" : "") += static_cast<char>(std::tolower(byte));
    if (byte != '\'') starts_word = !is_kept;
  }
  return name + ".ilk";
}

std::string main_file(const Catalogue& world) {
  std::string source = fmt::format(
      "// Imported from {}. Each zone has a file, and {} lists what was left out.\n"
      "use circle\n\n"
      "// The zones need none of these.\n"
      "use aliases\nuse building\nuse channels\nuse socials\n",
      world.is_tba ? "tbaMUD" : "CircleMUD", report_file);
  if (world.rooms.contains(temple_of_midgaard))
    source += fmt::format("\n<start>: {}\n", room_name(temple_of_midgaard));
  return source;
}

}  // namespace

Converted convert(const Records& records) {
  Converted converted;
  Report& report = converted.report;
  const Catalogue world(records, report);
  converted.files["world.ilk"] = main_file(world);

  std::map<const Zone*, std::string> sources;
  for (const auto& [vnum, zone] : world.zones) sources[zone] = zone_source(*zone, world);
  for (const auto& [vnum, room] : world.rooms) sources[world.zone_of(vnum)] += room_source(*room, world);
  for (const auto& [vnum, mobile] : world.mobiles)
    sources[world.zone_of(vnum)] += mobile_source(*mobile, world);
  for (const auto& [vnum, object] : world.objects)
    sources[world.zone_of(vnum)] += object_source(*object, world);
  for (auto& [zone, source] : sources) {
    if (zone == nullptr) source.insert(0, "// What has a vnum outside the range of every zone.\n");
    converted.files[file_of(zone, world)] = std::move(source);
  }

  report.skipped(Part::triggers, "(scripts are not translated)", records.triggers);
  report.left_out("triggers attached to a room, mobile or object", records.trigger_uses);
  report.skipped(Part::quests, "(there is no rule for them)", records.quests);
  return converted;
}

}  // namespace ilk::circle
