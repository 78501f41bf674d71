#include "world/import/circle/convert.hpp"

#include <fmt/format.h>

#include <cctype>

#include "functions/text/style.hpp"

namespace ilk::circle {
namespace {

constexpr Vnum temple_of_midgaard = 3001;

// Files load in the order of their names, and which zone resets first decides who gets a limited thing.
std::string file_of(const Zone* zone, const Catalogue& world) {
  constexpr std::size_t longest_title = 40;
  if (zone == nullptr) return "unzoned";
  const std::size_t digits = std::to_string(world.zones.rbegin()->first).size();
  std::string name = fmt::format("zone_{:0{}}", zone->vnum, std::max<std::size_t>(digits, 3));
  bool starts_word = true;
  for (const unsigned char byte : without_styles(world.line(zone->name)).substr(0, longest_title)) {
    const bool is_kept = byte < 0x80 && std::isalnum(byte) != 0;
    if (is_kept) name.append(starts_word ? "_" : "") += static_cast<char>(std::tolower(byte));
    if (byte != '\'') starts_word = !is_kept;
  }
  return name;
}

// Puts each declaration in the area of its vnum, and a trigger after the first thing that has it.
class Shelver {
 public:
  explicit Shelver(const Catalogue& world) : world_(world), triggers_(translated_triggers(world)) {
    for (const auto& [vnum, zone] : world.zones) {
      areas::Area& area = *(areas_[zone] = &world.game.areas[file_of(zone, world)]);
      area.notes.push_back(fmt::format("Zone {}: {}", vnum, without_styles(world.line(zone->name))));
      if (const std::string builders = without_styles(world.line(zone->builders)); !builders.empty())
        area.notes.push_back("Built by " + builders);
      area.declarations.push_back(zone_of(*zone, world));
    }
  }

  areas::Area& area_of(Vnum vnum) {
    areas::Area*& area = areas_[world_.zone_of(vnum)];
    if (area != nullptr) return *area;
    area = &world_.game.areas[file_of(nullptr, world_)];
    area->notes.emplace_back("What has a vnum outside the range of every zone.");
    return *area;
  }

  void put(const Record& record, Declaration declared) {
    auto& shelf = area_of(record.vnum).declarations;
    shelf.push_back(std::move(declared));
    for (const Vnum vnum : record.triggers) {
      if (auto trigger = triggers_.extract(vnum)) shelf.push_back(std::move(trigger.mapped()));
    }
  }

  void put_other_triggers() {
    for (auto& [vnum, trigger] : triggers_) area_of(vnum).declarations.push_back(std::move(trigger));
  }

 private:
  const Catalogue& world_;
  std::map<Vnum, Declaration> triggers_;
  std::map<const Zone*, areas::Area*> areas_;
};

void choose_packages(areas::Game& game, const Catalogue& world) {
  game.packages = {world.triggers.empty() ? "diku" : "triggers"};
  game.optional_packages = {"aliases", "building", "staff"};
  if (!game.areas.contains("socials")) game.optional_packages.emplace_back("socials");
}

}  // namespace

Datum flag_names(Flags flags, std::span<const std::string_view> table) {
  Datum names = Datum::list();
  for (std::size_t bit = 0; bit < table.size(); ++bit) {
    if (flags.has(bit) && !table[bit].empty()) names.parts.push_back(Datum::name(table[bit]));
  }
  return names;
}

void add_flags(Declaration& declared, Flags flags, std::span<const std::string_view> table) {
  for (const Datum& aspect : flag_names(flags, table).parts) declared.is_also(aspect.spelling);
}

areas::Game convert(const Records& records, Report& report) {
  areas::Game game;
  Catalogue world(records, game, report);
  for (const Special& special : records.specials.empty() ? stock_specials(world) : records.specials)
    world.specials[{special.owner, special.vnum}] = special;
  game.origin = world.is_tba ? "tbaMUD" : "CircleMUD";
  if (!world.rooms.empty())
    game.start =
        room_name(world.rooms.contains(temple_of_midgaard) ? temple_of_midgaard : world.rooms.begin()->first);

  Shelver shelver(world);
  for (const auto& [vnum, room] : world.rooms) {
    shelver.area_of(vnum).rooms.push_back(room_name(vnum));
    for (Declaration& declared : room_and_doors(*room, world)) shelver.put(*room, std::move(declared));
  }
  for (const auto& [vnum, mobile] : world.mobiles) shelver.put(*mobile, mobile_of(*mobile, world));
  for (const auto& [vnum, object] : world.objects) shelver.put(*object, object_of(*object, world));
  shelver.put_other_triggers();

  add_help(records.help, world);
  add_socials(records.socials, world);
  add_players(records.players, world);
  choose_packages(game, world);
  report.skipped(Part::quests, "(there is no rule for them)", records.quests);
  return game;
}

}  // namespace ilk::circle
