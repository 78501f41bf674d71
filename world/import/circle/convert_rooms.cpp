#include <fmt/format.h>

#include <algorithm>

#include "world/import/circle/convert.hpp"
#include "world/import/circle/vocabulary.hpp"

namespace ilk::circle {
namespace {

void add_room_aspects(Declaration& block, const Room& room, Report& report) {
  using enum RoomFlag;
  add_flags(block, room.flags, room_aspects);
  const Terrain terrain = entry_of(terrains, room.sector);
  if (!terrain.aspect.empty()) block.is_also(terrain.aspect);
  if (!terrain.name.empty() && room.sector != inside_sector) {
    block.add_text("terrain", terrain.name);
    if (!room.flags.has(dark) && !room.flags.has(indoors)) {
      block.is_also("outdoors");
      if (room.sector == city_sector) block.is_also("lit");
    }
  }
  if (room.flags.has(house)) report.left_out("houses, which are rooms like any other");
}

void add_destination(Declaration& block, const Room& room, const Exit& exit, const Catalogue& world) {
  const std::string way = fmt::format("{} of room {}", directions.at(exit.direction), room.vnum);
  if (exit.to < 0 || (exit.to == 0 && world.is_tba)) {
    world.report.skipped(Part::exits, "that lead nowhere (they can still be looked at)", exit.origin, way);
  } else if (!world.rooms.contains(exit.to)) {
    world.report.skipped(Part::exits, "to a room that does not exist", exit.origin,
                         fmt::format("{} is room {}", way, exit.to));
  } else {
    world.report.imported(Part::exits);
    world.link(block.name, room_name(exit.to));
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

Declaration door_of(const Room& room, const Exit& exit, const std::vector<Detail>& details,
                    const Catalogue& world) {
  const std::string name = door_name(room.vnum, exit.direction);
  const Keywords words = world.keywords(exit.keywords);
  const std::string title = door_title(words);
  auto block = Declaration::entity(name, "doorway");
  if (exit.is_pickproof()) block.is_also("pickproof");
  if (title != "door") block.add_text("name", title);
  if (words.size() > 1) block.set("words", Datum::texts(words));

  // The door now answers to words that used to find an extra description.
  const auto detail =
      std::ranges::find_if(details, [&](const Detail& each) { return has_keyword(each.keywords, title); });
  if (detail != details.end()) block.add_text("description", detail->text);
  if (exit.is_hidden() || is_called_secret(words)) block.add("hidden", "true");
  if (const std::string key = world.key(exit.key, exit.origin, name); !key.empty())
    block.add("unlocked_by", key);
  world.report.imported(Part::doors);
  return block;
}

}  // namespace

std::vector<Declaration> room_and_doors(const Room& room, const Catalogue& world) {
  auto block = Declaration::entity(room_name(room.vnum), "room");
  add_room_aspects(block, room, world.report);
  block.add_text("name", world.line(room.name));
  add_special(block, 'R', room, world);
  add_triggers(block, room, world);
  if (const Zone* zone = world.zone_of(room.vnum)) block.add("zone_of", zone_name(zone->vnum));
  block.add_text("description", world.prose(room.description));

  const std::vector<Detail> details = world.details(room.extras, room.origin, room_name(room.vnum));
  std::vector<Declaration> declared;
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
    declared.push_back(door_of(room, exit, details, world));
  }

  Datum table = Datum::table();
  for (const Detail& detail : details) put_detail(table, detail);
  block.add_some("details", std::move(table));
  world.report.imported(Part::rooms);
  declared.insert(declared.begin(), std::move(block));
  return declared;
}

}  // namespace ilk::circle
