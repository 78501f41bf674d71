#include <fmt/format.h>

#include <algorithm>

#include "world/import/convert.hpp"
#include "world/import/vocabulary.hpp"

namespace ilk::circle {
namespace {

constexpr int deep_water_sector = 7;

void add_room_aspects(Block& block, const Room& room, Report& report) {
  using enum RoomFlag;
  if (room.flags.has(dark)) block.is_also("dark");
  if (room.flags.has(death)) block.is_also("deadly");
  if (room.flags.has(no_mob)) block.is_also("no_npcs");
  if (room.flags.has(peaceful)) block.is_also("peaceful");
  if (room.flags.has(god_room)) block.is_also("staff_only");
  if (room.sector == deep_water_sector) block.is_also("deep_water");
  if (has_others(room.flags, {dark, death, no_mob, indoors, peaceful, god_room}))
    report.left_out("flags of rooms that have no rule, such as no-magic");
}

void add_destination(Block& block, const Room& room, const Exit& exit, const Catalogue& world) {
  const std::string way = fmt::format("{} of room {}", directions.at(exit.direction), room.vnum);
  if (exit.to < 0 || (exit.to == 0 && world.is_tba)) {
    world.report.skipped(Part::exits, "that lead nowhere (they can still be looked at)", exit.origin, way);
  } else if (!world.rooms.contains(exit.to)) {
    world.report.skipped(Part::exits, "to a room that does not exist", exit.origin,
                         fmt::format("{} is room {}", way, exit.to));
  } else {
    world.report.imported(Part::exits);
    block.add(fmt::format("exit {}", directions.at(exit.direction)), room_name(exit.to));
  }
}

// CircleMUD has no flag for a hidden door, so its builders said so in the keywords.
bool is_called_secret(const Keywords& words) {
  return std::ranges::any_of(words, [](const std::string& word) {
    return word.starts_with("secret") || word.starts_with("hidden");
  });
}

// A door has keywords but no name, and the first keyword may be only an adjective.
std::string door_title(const Keywords& words) {
  for (const char* noun : {"trapdoor", "door", "gate", "grate", "grating", "hatch", "manhole"}) {
    if (has_keyword(words, noun)) return noun;
  }
  return words.empty() ? "door" : words[0];
}

std::string door_source(const Room& room, const Exit& exit, const std::vector<Detail>& details,
                        const Catalogue& world) {
  const std::string name = door_name(room.vnum, exit.direction);
  const Keywords words = world.keywords(exit.keywords);
  const std::string title = door_title(words);
  Block block(fmt::format("entity {} is doorway", name));
  if (title != "door") block.add_text("name", title);
  if (words.size() > 1) block.add_list("words", literals(words));

  // The door now answers to words that used to find an extra description.
  const auto detail =
      std::ranges::find_if(details, [&](const Detail& each) { return has_keyword(each.keywords, title); });
  if (detail != details.end()) block.add_text("description", detail->text);
  if (exit.is_hidden() || is_called_secret(words)) block.add("hidden", "true");
  if (const std::string key = world.key(exit.key, exit.origin, name); !key.empty())
    block.add("unlocked_by", key);
  world.report.imported(Part::doors);
  return block.source();
}

}  // namespace

std::string room_source(const Room& room, const Catalogue& world) {
  Block block(fmt::format("entity {} is room", room_name(room.vnum)));
  add_room_aspects(block, room, world.report);
  block.add_text("name", world.line(room.name));
  if (const Zone* zone = world.zone_of(room.vnum)) block.add("zone_of", zone_name(zone->vnum));
  block.add_text("description", world.prose(room.description));

  const std::vector<Detail> details = world.details(room.extras, room.origin, room_name(room.vnum));
  std::string doors;
  for (const Exit& exit : room.exits) {
    if (exit_toward(room, exit.direction) != &exit) {
      world.report.skipped(Part::exits, "in an unknown or repeated direction", exit.origin,
                           fmt::format("D{} of room {}", exit.direction, room.vnum));
      continue;
    }
    const std::string_view way = directions.at(exit.direction);
    add_destination(block, room, exit, world);
    block.add_text(fmt::format("view {}", way), world.prose(exit.description));
    if (!exit.has_door()) continue;
    block.add(fmt::format("door_to {}", way), door_name(room.vnum, exit.direction));
    doors += door_source(room, exit, details, world);
  }

  std::vector<std::string> entries;
  std::ranges::transform(details, std::back_inserter(entries), detail_source);
  block.add_column("details", entries);
  world.report.imported(Part::rooms);
  return block.source() + doors;
}

}  // namespace ilk::circle
