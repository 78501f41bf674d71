// The records by vnum, and the ways of reading them that every part of the converter shares.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "world/import/area.hpp"
#include "world/import/circle/records.hpp"

namespace ilk::circle {

using areas::Datum;
using areas::Declaration;
using areas::Part;
using areas::Report;
using Keywords = std::vector<std::string>;

[[nodiscard]] std::string room_name(Vnum vnum);
[[nodiscard]] std::string mobile_name(Vnum vnum);
[[nodiscard]] std::string object_name(Vnum vnum);
[[nodiscard]] std::string zone_name(Vnum vnum);
[[nodiscard]] std::string trigger_name(Vnum vnum);
[[nodiscard]] std::string door_name(Vnum room, int direction);

// Of two exits in one direction the game keeps the later.
[[nodiscard]] const Exit* exit_toward(const Room& room, int direction);

[[nodiscard]] bool has_keyword(const Keywords& keywords, std::string_view word);

struct Detail {
  Keywords keywords;
  std::string text;
};

// An entry of the map `details`.
void put_detail(Datum& table, const Detail& detail);

class Catalogue {
 public:
  template <class Kind>
  using ByVnum = std::map<Vnum, const Kind*>;

  // Keeps the first of the records that share a vnum.
  Catalogue(const Records& records, areas::Game& game, Report& report);

  [[nodiscard]] const Zone* zone_of(Vnum vnum) const;

  [[nodiscard]] std::string prose(std::string_view text) const;
  [[nodiscard]] std::string line(std::string_view text) const;
  [[nodiscard]] Keywords keywords(std::string_view text) const;

  // These report what they leave out. A lock with no key gives an empty name.
  [[nodiscard]] std::vector<Detail> details(const std::vector<ExtraDescription>& extras, const Origin& origin,
                                            const std::string& owner) const;
  [[nodiscard]] std::string key(Vnum vnum, const Origin& origin, const std::string& lock) const;

  void link(const std::string& from, std::string to) const { game.leads_to[from].push_back(std::move(to)); }

  areas::Game& game;
  Report& report;
  bool is_tba;
  ByVnum<Zone> zones;
  ByVnum<Room> rooms;
  ByVnum<Mobile> mobiles;
  ByVnum<Object> objects;
  ByVnum<Trigger> triggers;
  ByVnum<Shop> shops_by_keeper;
  std::map<std::pair<char, Vnum>, Special> specials;

 private:
  ByVnum<Zone> zones_by_top_;
};

}  // namespace ilk::circle
