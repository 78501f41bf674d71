// Behaviour that the game wrote in C, as aspects of the package `diku`.
#include <fmt/format.h>

#include "functions/text/unicode.hpp"
#include "world/import/circle/convert.hpp"
#include "world/import/circle/scanner.hpp"

namespace ilk::circle {
namespace {

struct Behaviour {
  std::string_view function;
  char owner;
  std::string_view aspect;
  std::string_view in_circle;  // the vnums that have it in each stock game
  std::string_view in_tba;
  bool needs_flag = false;  // what a mobile does unasked, it does only if it is flagged so
};

constexpr std::array<Behaviour, 17> behaviours{{
    {"guild", 'M', "trainer", "3020 3021 3022 3023",
     "120 121 122 123 2556 2559 2562 2564 2800 3020 3021 3022 3023 5400 5401 5402 5403 11518 25720 25721 "
     "25722 25723 25726 25732 27572 27573 27574 27575 27721 29204 29227 31601 31603 31605 31607 31609 "
     "31611 31639 31641"},
    {"guild_guard", 'M', "guild_guard", "3024 3025 3026 3027 5005"},
    {"postmaster", 'M', "postmaster", "1201 3010", "110 1201 3010 10412 10719 25710 27164 30128 31510"},
    {"receptionist", 'M', "innkeeper", "1200 3005 5404", "1200 3005 5404 27713 27730"},
    {"cryogenicist", 'M', "innkeeper", "3095", "3095"},
    {"mayor", 'M', "gatekeeper", "3105", "3105", true},
    {"puff", 'M', "musing", "1", "", true},
    {"cityguard", 'M', "city_guard", "3059 3060 3067 5434 5461 5462 5463 5482 6500 7900 12018 12021", "",
     true},
    {"janitor", 'M', "sweeping", "1202 3061 3068", "", true},
    {"fido", 'M', "carrion_eater", "3062 3066", "", true},
    {"snake", 'M', "venomous", "4000 4001 4053 4102 5300 5301 6113 7006", "", true},
    {"thief", 'M', "pickpocket", "2511 4103 5304 5305 15015", "", true},
    {"magic_user", 'M', "spellcaster",
     "2501 2504 2507 2508 2510 2514 2515 2516 2517 2518 2520 2521 2522 2523 2524 2525 2526 2527 2528 2529 "
     "2530 2531 2532 2533 2534 2536 2537 2538 2540 2541 2548 2549 2552 2553 2554 2556 2557 2559 2560 2562 "
     "2564 4100 5004 5010 5014 5103 5104 5107 5108 5200 5201 5209 5309 5311 5313 5314 5315 5316 5317 5421 "
     "5422 5423 5424 5425 5426 5427 5428 5440 5455 6112 6114 6115 6116 6117 6302 6309 6312 6314 6315 6502 "
     "6509 6516 7009 7200 7201 7202 12009 12020 12025 12030 12031 12032 15032",
     "", true},
    {"gen_board", 'O', "notice_board", "3096 3097 3098 3099", "1226 1227 1228 3096 3097 3098 3099"},
    {"bank", 'O', "cash_point", "3034 3036", "115 334 336 3034 3036 3907 10640 10751 25758"},
    {"dump", 'R', "rubbish_dump", "3030"},
    {"pet_shops", 'R', "pet_shop", "3031", "3031 10738 23281 25722 27155 27616 31523"},
}};

// Who may pass each guard of the stock games, and which way.
struct GuildDoor {
  Vnum guard;
  std::string_view way;
  std::string_view admitted;
};

constexpr std::array<GuildDoor, 5> guild_doors{{{3024, "south", "magic_user"},
                                                {3025, "north", "cleric"},
                                                {3026, "east", "thief"},
                                                {3027, "east", "warrior"},
                                                {5005, "west", "nil"}}};

void add_particulars(Declaration& owner, std::string_view aspect, Vnum vnum, const Catalogue& world) {
  for (const GuildDoor& door : guild_doors) {
    if (aspect != "guild_guard" || door.guard != vnum) continue;
    owner.add("guarded_way", door.way);
    owner.add("admits", door.admitted);
  }
  if (const auto next = world.rooms.upper_bound(vnum); aspect == "pet_shop" && next != world.rooms.end())
    owner.add("kennel", room_name(next->first));
  if (aspect == "notice_board" && (vnum == 3097 || vnum == 3098)) owner.is_also("staff_board");
  if (aspect != "gatekeeper") return;
  std::vector<std::string> gates;
  for (const auto& [room, way] : {std::pair{3040, 3}, {3052, 1}, {3041, 1}, {3053, 3}}) {
    const Exit* exit = world.rooms.contains(room) ? exit_toward(*world.rooms.at(room), way) : nullptr;
    if (exit != nullptr && exit->has_door()) gates.push_back(door_name(room, way));
  }
  owner.add_some("gates", Datum::names(gates));
}

}  // namespace

std::vector<Special> stock_specials(const Catalogue& world) {
  std::vector<Special> specials;
  for (const Behaviour& each : behaviours) {
    for (const std::string_view vnum : split_on_blanks(world.is_tba ? each.in_tba : each.in_circle))
      specials.push_back({{}, each.owner, leading_number(vnum), std::string(each.function)});
  }
  return specials;
}

void add_special(Declaration& owner, char sort, const Record& record, const Catalogue& world) {
  const bool is_flagged = sort == 'M' && world.mobiles.at(record.vnum)->flags.has(MobileFlag::special);
  const auto found = world.specials.find({sort, record.vnum});
  if (found == world.specials.end()) {
    if (is_flagged && !world.shops_by_keeper.contains(record.vnum))
      world.report.left_out("behaviour written in C", record.origin,
                            owner.name + " is flagged as having some");
    return;
  }
  const Special& special = found->second;
  for (const Behaviour& each : behaviours) {
    if (each.function != special.function || each.owner != sort) continue;
    if (each.needs_flag && !is_flagged) return;
    owner.is_also(each.aspect);
    return add_particulars(owner, each.aspect, record.vnum, world);
  }
  world.report.left_out("behaviour written in C", special.origin,
                        fmt::format("{} has `{}`", owner.name, sanitize(special.function)));
}

}  // namespace ilk::circle
