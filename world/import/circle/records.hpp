// A CircleMUD or tbaMUD world as its files state it. Texts are UTF-8 but otherwise untouched, and a vnum
// is only a number: whether it names anything is for the converter to find out.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "world/import/report.hpp"

namespace ilk::circle {

using areas::Origin;
using Vnum = int;

// The first word of a set of flags. tbaMUD's other three words define none.
struct Flags {
  std::uint64_t bits = 0;

  template <class Bit>
  [[nodiscard]] bool has(Bit bit) const {
    return (bits >> static_cast<unsigned>(bit) & 1U) != 0;
  }
};

struct Record {
  Vnum vnum = 0;
  Origin origin;
  std::vector<Vnum> triggers;  // of a room, mobile or object
};

struct Dice {
  int count = 0;
  int sides = 0;
  int bonus = 0;
};

struct ExtraDescription {
  std::string keywords;
  std::string text;
};

struct Exit {
  Origin origin;
  int direction = 0;
  std::string description;
  std::string keywords;
  int door = 0;  // 0 none, 1 a door, 2 pickproof, 3 hidden, 4 both
  Vnum key = -1;
  Vnum to = -1;

  [[nodiscard]] bool has_door() const { return door >= 1 && door <= 4; }
  [[nodiscard]] bool is_pickproof() const { return door == 2 || door == 4; }
  [[nodiscard]] bool is_hidden() const { return door == 3 || door == 4; }
};

struct Room : Record {
  std::string name;
  std::string description;
  Flags flags;
  int sector = 0;
  std::vector<Exit> exits;
  std::vector<ExtraDescription> extras;
};

// What mobiles and objects share.
struct Prototype : Record {
  std::string keywords;
  std::string name;
  std::string room_line;
  std::string description;  // of an object, what is written on it
  Flags flags;
  Flags affects;
};

struct Mobile : Prototype {
  int alignment = 0;
  int level = 0;
  int thac0 = 0;
  int armour_class = 0;
  Dice health;
  Dice damage;
  int gold = 0;
  int experience = 0;
  int position = 0;
  int sex = 0;
  std::map<std::string, int> abilities;  // of type E, by name in lower case: "str", "barehandattack"
};

struct Object : Prototype {
  int type = 0;
  Flags wear;
  std::array<int, 4> values{};
  int weight = 0;
  int cost = 0;
  int level = 0;
  int timer = 0;
  std::vector<ExtraDescription> extras;
  std::vector<std::pair<int, int>> applies;  // what is changed, and by how much
};

struct Reset {
  Origin origin;
  char command = 0;
  std::array<int, 3> arguments{};
  std::string variable;  // of V: its name and value
};

struct Zone : Record {
  std::string builders;
  std::string name;
  Vnum bottom = 0;
  Vnum top = 0;
  int minutes = 0;
  int mode = 0;  // resets 0 never, 1 when no player is in it, 2 always
  std::vector<Reset> resets;
};

struct Trade {
  int type = 0;
  std::string keywords;  // an expression that the object must satisfy, or empty
};

struct Shop : Record {
  std::vector<Vnum> wares;
  double selling_rate = 1;
  double buying_rate = 1;
  std::vector<Trade> trades;
  std::array<std::string, 7> messages;
  Flags flags;
  Vnum keeper = -1;
  Flags shunned;
  std::vector<Vnum> rooms;
  std::array<int, 4> hours{};
};

struct Trigger : Record {
  std::string name;
  int owner = 0;  // 0 a mobile, 1 an object, 2 a room
  Flags events;
  int number = 0;
  std::string phrase;
  int first_line = 0;
  std::string script;
};

struct HelpPage {
  std::string keywords;
  std::string text;
  int level = 0;
  std::string command;  // of a notice, such as the news, which has no keywords
};

struct Social {
  Origin origin;
  std::string name;
  std::vector<std::string> lines;  // in the order of `social_occasions`; one that is missing is empty
};

struct Belonging {
  Vnum vnum = 0;
  int place = 0;  // 0 is carried, more is equipment, and -n is n deep in the next thing that is less deep
  std::map<std::string, std::string> changes;  // by tag: "Vals", "Shrt"
};

struct Player {
  Origin origin;
  std::map<std::string, std::string> facts;  // by tag: "Name", "Levl"
  std::vector<std::pair<int, int>> skills;
  std::map<std::string, std::string> variables;
  std::vector<Belonging> belongings;
};

// A function in C, and the mobile (M), object (O) or room (R) that has it.
struct Special {
  Origin origin;
  char owner = 'M';
  Vnum vnum = 0;
  std::string function;
};

struct Records {
  std::vector<Zone> zones;
  std::vector<Room> rooms;
  std::vector<Mobile> mobiles;
  std::vector<Object> objects;
  std::vector<Shop> shops;
  std::vector<Trigger> triggers;
  std::vector<HelpPage> help;
  std::vector<Social> socials;
  std::vector<Player> players;
  std::vector<Special> specials;  // empty where the game's source is not at hand
  int quests = 0;
  bool is_tba = false;  // whether any record has tbaMUD's form
};

}  // namespace ilk::circle
