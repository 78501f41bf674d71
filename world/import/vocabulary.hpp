// What the numbers in Circle's files stand for, and what the packages call each.
#pragma once

#include <array>
#include <string_view>

namespace ilk::circle {

enum class RoomFlag { dark = 0, death = 1, no_mob = 2, indoors = 3, peaceful = 4, god_room = 10 };

enum class MobileFlag {
  special = 0,
  sentinel = 1,
  scavenger = 2,
  is_npc = 3,
  aggressive = 5,
  stay_zone = 6,
  wimpy = 7,
  aggressive_to_neutral = 10,
  no_kill = 18,
};

// As CircleMUD numbers them; tbaMUD's are one higher.
enum class Affect { infravision = 10 };

enum class WearFlag { take = 0 };
enum class LidFlag { closeable = 0, closed = 2, locked = 3 };
enum class ShopFlag { will_fight = 0 };
enum class Apply {
  none = 0,
  strength = 1,
  dexterity = 2,
  intelligence = 3,
  wisdom = 4,
  constitution = 5,
  charisma = 6,
  armour_class = 17,
  hitroll = 18,
  damroll = 19
};

enum class ObjectType {
  light = 1,
  scroll = 2,
  wand = 3,
  staff = 4,
  weapon = 5,
  furniture = 6,  // in CircleMUD, a bow that never worked
  armour = 9,
  potion = 10,
  container = 15,
  note = 16,
  drink_container = 17,
  food = 19,
  money = 20,
  fountain = 23,
};

struct TypeNames {
  std::string_view in_shops;
  std::string_view kind;
};

constexpr std::array<TypeNames, 24> object_types{{
    {"UNDEFINED", "oddment"},
    {"LIGHT", "light_source"},
    {"SCROLL", "scroll"},
    {"WAND", "wand"},
    {"STAFF", "staff"},
    {"WEAPON", "weapon"},
    {"FIRE WEAPON", "furniture"},
    {"MISSILE", "missile"},
    {"TREASURE", "treasure"},
    {"ARMOR", "armour_piece"},
    {"POTION", "potion"},
    {"WORN", "clothing"},
    {"OTHER", "oddment"},
    {"TRASH", "trash"},
    {"TRAP", "oddment"},
    {"CONTAINER", "container"},
    {"NOTE", "note"},
    {"LIQ CONTAINER", "drink_container"},
    {"KEY", "key"},
    {"FOOD", "food"},
    {"MONEY", "money"},
    {"PEN", "pen"},
    {"BOAT", "boat"},
    {"FOUNTAIN", "fountain"},
}};

constexpr std::array<std::string_view, 10> directions{
    "north", "east", "south", "west", "up", "down", "northwest", "northeast", "southeast", "southwest"};

constexpr std::array<std::string_view, 15> attack_verbs{"hit",      "sting",  "whip",  "slash", "bite",
                                                        "bludgeon", "crush",  "pound", "claw",  "maul",
                                                        "thrash",   "pierce", "blast", "punch", "stab"};

constexpr std::array<std::string_view, 16> liquids{"water",
                                                   "beer",
                                                   "wine",
                                                   "ale",
                                                   "dark ale",
                                                   "whisky",
                                                   "lemonade",
                                                   "firebreather",
                                                   "local speciality",
                                                   "slime mold juice",
                                                   "milk",
                                                   "tea",
                                                   "coffee",
                                                   "blood",
                                                   "salt water",
                                                   "clear water"};

// By wear flag. Armour counts three times on the body, and twice on the head and legs.
struct BodyPart {
  std::string_view name;
  int armour_factor = 1;
};

constexpr std::array<BodyPart, 13> body_parts{{
    {},
    {"fingers"},
    {"neck"},
    {"torso", 3},
    {"head", 2},
    {"legs", 2},
    {"feet"},
    {"hands"},
    {"arms"},
    {"shield_arm"},
    {"shoulders"},
    {"waist"},
    {"wrists"},
}};

// The entry for a number from a file, or an empty one.
template <class Entry, std::size_t Size>
constexpr Entry entry_of(const std::array<Entry, Size>& table, int number) {
  return number >= 0 && number < static_cast<int>(Size) ? table[number] : Entry{};
}

}  // namespace ilk::circle
