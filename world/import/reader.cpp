#include "world/import/reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "functions/text/unicode.hpp"
#include "world/import/vocabulary.hpp"

namespace ilk::circle {
namespace {

constexpr std::string_view record_or_end = "`#` and a vnum, or the `$` that ends the file";
constexpr Vnum old_end_mark = 99999;

void read_heading(Scanner& in, Record& record, std::string_view expected) {
  const std::string_view line = in.line(expected);
  if (line[0] != '#') in.reject(expected, line);
  record.vnum = in.number(trim(line.substr(1)), expected);
  record.origin = in.origin();
  if (record.vnum < 0) in.reject(expected, line);
}

// Only the `$` shows that a file is whole.
template <class Kind>
void read_records(Scanner& in, Records& records, std::vector<Kind>& into,
                  void (*read_one)(Scanner&, Records&, Kind&)) {
  while (!in.peek().starts_with('$')) {
    Kind record;
    read_heading(in, record, record_or_end);
    if (record.vnum == old_end_mark && (in.peek().empty() || in.peek()[0] == '$')) return;
    read_one(in, records, record);
    into.push_back(std::move(record));
  }
}

template <std::size_t Count>
std::array<int, Count> read_numbers(Scanner& in, std::string_view expected) {
  const auto fields = in.fields(Count, expected);
  std::array<int, Count> numbers{};
  for (std::size_t i = 0; i < Count; ++i) numbers[i] = in.number(fields[i], expected);
  return numbers;
}

void count_trigger_uses(Scanner& in, Records& records) {
  for (; in.peek().starts_with('T'); in.line("a trigger")) ++records.trigger_uses;
}

ExtraDescription read_extra(Scanner& in) {
  return {in.text("an extra description's keywords"), in.text("an extra description")};
}

Exit read_exit(Scanner& in, std::string_view heading) {
  Exit exit{.origin = in.origin(), .direction = in.number(trim(heading.substr(1)), "a direction after D")};
  exit.description = in.text("an exit's description");
  exit.keywords = in.text("a door's keywords");
  const auto [door, key, to] = read_numbers<3>(in, "an exit's door flag, key and room");
  exit.door = door;
  exit.key = key;
  exit.to = to;
  return exit;
}

void read_room(Scanner& in, Records& records, Room& room) {
  room.name = in.text("a room's name");
  room.description = in.text("a room's description");
  constexpr std::string_view numbers = "a room's zone, flags and sector";
  const auto fields = in.fields(3, numbers);
  const bool is_wide = fields.size() >= 6;
  records.is_tba |= is_wide;
  std::ignore = in.number(fields[0], numbers);
  room.flags = in.flags(fields[1]);
  room.sector = in.number(fields[is_wide ? 5 : 2], numbers);

  constexpr std::string_view parts = "D, E or the S that ends a room";
  for (auto line = in.line(parts); line[0] != 'S'; line = in.line(parts)) {
    switch (line[0]) {
      case 'D': room.exits.push_back(read_exit(in, line)); break;
      case 'E': room.extras.push_back(read_extra(in)); break;
      default: in.reject(parts, line);
    }
  }
  count_trigger_uses(in, records);
}

void read_prototype(Scanner& in, Prototype& prototype) {
  prototype.keywords = in.text("keywords");
  prototype.name = in.text("a short description");
  prototype.room_line = in.text("a long description");
  prototype.description = in.text("a detailed description");
}

void read_abilities(Scanner& in, Mobile& mobile) {
  constexpr std::string_view expected = "an ability such as `Str: 18`, or the E that ends a mobile";
  for (auto line = in.line(expected); line != "E"; line = in.line(expected)) {
    if (line[0] == '#' || line[0] == '$') in.reject(expected, line);
    const auto colon = line.find(':');
    if (colon == std::string_view::npos) continue;
    const std::string_view score = trim(line.substr(colon + 1));
    if (score.find_first_of("0123456789") != 0) continue;  // a server's own addition
    mobile.abilities[to_lower(trim(line.substr(0, colon)))] = in.number(score, expected);
  }
}

void read_mobile(Scanner& in, Records& records, Mobile& mobile) {
  read_prototype(in, mobile);
  constexpr std::string_view heading = "a mobile's flags, affects, alignment and type";
  const auto fields = in.fields(4, heading);
  const bool is_wide = fields.size() >= 10;
  records.is_tba |= is_wide;
  mobile.flags = in.flags(fields[0]);
  mobile.affects = is_wide ? Flags{in.flags(fields[4]).bits >> 1U} : in.flags(fields[1]);
  mobile.alignment = in.number(fields[is_wide ? 8 : 2], heading);
  const std::string type = to_upper(fields[is_wide ? 9 : 3]);
  if (type != "S" && type != "E") in.reject("a mobile's type, S or E", type);

  constexpr std::string_view fighting = "a mobile's level, THAC0, armour class, hit dice and damage dice";
  const auto statistics = in.fields(5, fighting);
  mobile.level = in.number(statistics[0], fighting);
  mobile.thac0 = in.number(statistics[1], fighting);
  mobile.armour_class = in.number(statistics[2], fighting);
  mobile.health = in.dice(statistics[3]);
  mobile.damage = in.dice(statistics[4]);
  const auto [gold, experience] = read_numbers<2>(in, "a mobile's gold and experience");
  mobile.gold = gold;
  mobile.experience = experience;
  const auto [position, default_position, sex] = read_numbers<3>(in, "a mobile's two positions and sex");
  mobile.position = position;
  mobile.sex = sex;
  if (type == "E") read_abilities(in, mobile);
  count_trigger_uses(in, records);
}

void read_object(Scanner& in, Records& records, Object& object) {
  read_prototype(in, object);
  constexpr std::string_view heading = "an object's type, flags and wear flags";
  const auto fields = in.fields(3, heading);
  const bool is_wide = fields.size() >= 13;
  records.is_tba |= is_wide;
  object.type = in.number(fields[0], heading);
  object.flags = in.flags(fields[1]);
  object.wear = in.flags(fields[is_wide ? 5 : 2]);
  if (is_wide) object.affects = in.flags(fields[9]);
  object.values = read_numbers<4>(in, "an object's four values");
  const auto [weight, cost, rent] = read_numbers<3>(in, "an object's weight, cost and rent");
  object.weight = weight;
  object.cost = cost;

  constexpr std::string_view parts = "E, A, T, the next object, or the `$` that ends the file";
  while (!in.peek().starts_with('#') && !in.peek().starts_with('$')) {
    const std::string_view line = in.line(parts);
    if (line[0] == 'E') {
      object.extras.push_back(read_extra(in));
    } else if (line[0] == 'A') {
      const auto [what, amount] = read_numbers<2>(in, "what an object affects, and by how much");
      object.applies.emplace_back(what, amount);
    } else if (line[0] == 'T') {
      ++records.trigger_uses;
    } else {
      in.reject(parts, line);
    }
  }
}

Reset read_reset(Scanner& in, std::string_view line) {
  Reset reset{.origin = in.origin(), .command = line[0]};
  if (std::string_view("MOGEPDRTV").find(reset.command) == std::string_view::npos)
    in.reject("a reset (M, O, G, E, P, D, R, T or V) or the S that ends a zone", line);
  const std::size_t arguments = reset.command == 'G' || reset.command == 'R' ? 2 : 3;
  const std::string expected = fmt::format("{} numbers after {}", arguments + 1, reset.command);
  const auto fields = split_on_blanks(line.substr(1));
  if (fields.size() <= arguments) in.reject(expected, line);
  reset.depends = in.number(fields[0], expected) != 0;
  for (std::size_t i = 0; i < arguments; ++i) reset.arguments[i] = in.number(fields[i + 1], expected);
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
    if (line[0] == 'S') return;
    zone.resets.push_back(read_reset(in, line));
  }
}

// The game reads no further than a zone's S.
void read_zones(Scanner& in, Records& records) {
  constexpr std::string_view expected = "`#` and a zone's number";
  if (in.peek().starts_with('$')) return;
  do {
    Zone zone;
    read_heading(in, zone, expected);
    read_zone(in, records, zone);
    records.zones.push_back(std::move(zone));
  } while (in.peek().starts_with('#') && in.peek() != "#99999");
}

// A list ends in -1, but before version 3 it had a fixed length.
template <class Add>
void read_list(Scanner& in, std::size_t fixed_length, std::string_view expected, Add add) {
  for (std::size_t i = 0; fixed_length == 0 || i < fixed_length; ++i) {
    const std::string_view line = in.line(expected);
    if (line[0] != '-') {
      add(line);
    } else if (fixed_length == 0) {
      return;
    }
  }
}

Trade read_trade(const Scanner& in, std::string_view line) {
  line = line.substr(0, line.find(';'));
  std::string capitals = to_upper(line);
  if (constexpr std::string_view renamed = "FURNITURE"; capitals.starts_with(renamed))
    capitals.replace(0, renamed.size(),
                     entry_of(object_types, static_cast<int>(ObjectType::furniture)).in_shops);
  for (std::size_t type = 0; type < object_types.size(); ++type) {
    const std::string_view name = object_types[type].in_shops;
    if (capitals.starts_with(name))
      return {static_cast<int>(type), std::string(trim(std::string_view(capitals).substr(name.size())))};
  }
  const auto digits = std::min(line.find_first_not_of("0123456789"), line.size());
  return {in.number(line, "a type of object that the shop buys, or -1"),
          std::string(trim(line.substr(digits)))};
}

void read_shop(Scanner& in, Shop& shop, bool has_open_lists) {
  const auto read_vnums = [&](std::vector<Vnum>& into, std::size_t old_length, std::string_view expected) {
    read_list(in, has_open_lists ? 0 : old_length, expected,
              [&](std::string_view line) { into.push_back(in.number(line, expected)); });
  };
  const auto read_rate = [&](std::string_view expected) { return in.rate(in.line(expected), expected); };
  read_vnums(shop.wares, 5, "an object that the shop sells, or -1");
  shop.selling_rate = read_rate("the rate at which the shop sells");
  shop.buying_rate = read_rate("the rate at which the shop buys");
  read_list(in, has_open_lists ? 0 : 5, "a type of object that the shop buys, or -1",
            [&](std::string_view line) { shop.trades.push_back(read_trade(in, line)); });
  for (std::string& message : shop.messages) message = in.text("a shop's message");
  in.number_line("a keeper's temper");
  shop.flags = in.flags(in.fields(1, "a shop's flags")[0]);
  shop.keeper = in.number_line("a shop's keeper");
  shop.shunned = in.flags(in.fields(1, "whom a shop turns away")[0]);
  read_vnums(shop.rooms, 1, "a room of the shop, or -1");
  for (int& hour : shop.hours) hour = in.number_line("an hour at which the shop opens or closes");
}

void read_shops(Scanner& in, Records& records) {
  bool has_open_lists = false;
  while (!in.peek().starts_with('$')) {
    if (!in.peek().starts_with('#') && in.peek().ends_with('~')) {
      has_open_lists |= in.line("a title").find("v3.0") != std::string_view::npos;
      continue;
    }
    Shop shop;
    read_heading(in, shop, record_or_end);
    read_shop(in, shop, has_open_lists);
    records.shops.push_back(std::move(shop));
  }
}

int count_records(Scanner& in) {
  int count = 0;
  while (!in.peek().empty()) {
    const std::string_view line = in.line("a record");
    count +=
        line.size() > 1 && line[0] == '#' && line.find_first_not_of("0123456789", 1) == line.npos ? 1 : 0;
  }
  return count;
}

}  // namespace

constexpr std::array<Section, 7> sections{{
    {"zon", read_zones},
    {"wld", [](Scanner& in, Records& all) { read_records(in, all, all.rooms, read_room); }},
    {"mob", [](Scanner& in, Records& all) { read_records(in, all, all.mobiles, read_mobile); }},
    {"obj", [](Scanner& in, Records& all) { read_records(in, all, all.objects, read_object); }},
    {"shp", read_shops},
    {"trg", [](Scanner& in, Records& all) { all.triggers += count_records(in); }, false},
    {"qst", [](Scanner& in, Records& all) { all.quests += count_records(in); }, false},
}};

}  // namespace ilk::circle
