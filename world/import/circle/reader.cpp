#include "world/import/circle/reader.hpp"

#include <tuple>

#include "functions/text/unicode.hpp"
#include "world/load/load_error.hpp"

namespace ilk::circle {
namespace {

constexpr Vnum old_end_mark = 99999;

// Only the `$` shows that a file is whole.
template <class Kind>
void read_records(Scanner& in, Records& records, std::vector<Kind>& into,
                  void (*read_one)(Scanner&, Records&, Kind&)) {
  while (!in.peek().starts_with('$')) {
    Kind record;
    static_cast<Record&>(record) = in.heading();
    if (record.vnum == old_end_mark && (in.peek().empty() || in.peek()[0] == '$')) return;
    read_one(in, records, record);
    into.push_back(std::move(record));
  }
}

void add_trigger_use(const Scanner& in, std::string_view line, Record& owner) {
  owner.triggers.push_back(in.number(trim(line.substr(1)), "a trigger's vnum after T"));
}

void read_trigger_uses(Scanner& in, Record& owner) {
  while (in.peek().starts_with('T')) add_trigger_use(in, in.line("a trigger"), owner);
}

ExtraDescription read_extra(Scanner& in) {
  return {in.text("an extra description's keywords"), in.text("an extra description")};
}

Exit read_exit(Scanner& in, std::string_view heading) {
  Exit exit{.origin = in.origin(), .direction = in.number(trim(heading.substr(1)), "a direction after D")};
  exit.description = in.text("an exit's description");
  exit.keywords = in.text("a door's keywords");
  const auto [door, key, to] = in.numbers<3>("an exit's door flag, key and room");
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
  read_trigger_uses(in, room);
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
  const auto [gold, experience] = in.numbers<2>("a mobile's gold and experience");
  mobile.gold = gold;
  mobile.experience = experience;
  const auto [position, default_position, sex] = in.numbers<3>("a mobile's two positions and sex");
  mobile.position = position;
  mobile.sex = sex;
  if (type == "E") read_abilities(in, mobile);
  read_trigger_uses(in, mobile);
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
  if (is_wide) object.affects = Flags{in.flags(fields[9]).bits >> 1U};
  object.values = in.numbers<4>("an object's four values");
  constexpr std::string_view worth = "an object's weight, cost and rent";
  const auto amounts = in.fields(3, worth);
  const auto optional = [&](std::size_t i) {
    return i < amounts.size() && amounts[i].find_first_of("0123456789") == 0 ? in.number(amounts[i], worth)
                                                                             : 0;
  };
  object.weight = in.number(amounts[0], worth);
  object.cost = in.number(amounts[1], worth);
  object.level = optional(3);
  object.timer = optional(4);

  constexpr std::string_view parts = "E, A, T, the next object, or the `$` that ends the file";
  while (!in.peek().starts_with('#') && !in.peek().starts_with('$')) {
    const std::string_view line = in.line(parts);
    if (line[0] == 'E') {
      object.extras.push_back(read_extra(in));
    } else if (line[0] == 'A') {
      const auto [what, amount] = in.numbers<2>("what an object affects, and by how much");
      object.applies.emplace_back(what, amount);
    } else if (line[0] == 'T') {
      add_trigger_use(in, line, object);
    } else {
      in.reject(parts, line);
    }
  }
}

void read_trigger(Scanner& in, Records& /*records*/, Trigger& trigger) {
  trigger.name = in.text("a trigger's name");
  constexpr std::string_view heading = "a trigger's owner, types and number";
  const auto fields = in.fields(2, heading);
  trigger.owner = in.number(fields[0], heading);
  trigger.events = in.flags(fields[1]);
  trigger.number = fields.size() > 2 ? in.number(fields[2], heading) : 0;
  trigger.phrase = in.text("a trigger's argument");
  trigger.first_line = in.origin().line + 1;
  trigger.script = in.text("a trigger's commands");
}

int count_records(Scanner& in) {
  int count = 0;
  while (!in.peek().empty()) {
    const std::string_view line = in.line("a record");
    if (line.size() > 1 && line[0] == '#' && line.find_first_not_of("0123456789", 1) == line.npos) ++count;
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
    {"trg", [](Scanner& in, Records& all) { read_records(in, all, all.triggers, read_trigger); }, false},
    {"qst", [](Scanner& in, Records& all) { all.quests += count_records(in); }, false},
}};

void read_file_of(const Section& section, const std::string& name, std::string_view bytes, Records& records) {
  const auto lists = std::tie(records.zones, records.rooms, records.mobiles, records.objects, records.shops,
                              records.triggers);
  const auto sizes = std::apply([](const auto&... list) { return std::array{list.size()...}; }, lists);
  std::exception_ptr fault;  // of the reading that got furthest
  int furthest = -1;
  for (const Tilde ending : {Tilde::last_byte, Tilde::last_but_blanks, Tilde::first}) {
    std::apply([&, size = sizes.begin()](auto&... list) mutable { (list.resize(*size++), ...); }, lists);
    Scanner file(name, bytes, ending);
    try {
      return section.read(file, records);
    } catch (const LoadError&) {
      if (file.origin().line > furthest) fault = std::current_exception();
      furthest = std::max(furthest, file.origin().line);
    }
  }
  std::rethrow_exception(fault);
}

}  // namespace ilk::circle
