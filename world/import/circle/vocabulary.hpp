// What the numbers in Circle's files stand for, and what the packages call each.
#pragma once

#include <array>
#include <string_view>

namespace ilk::circle {

constexpr int seconds_an_hour = 75;

enum class RoomFlag { dark = 0, indoors = 3, house = 11 };

// Tables by flag. One with no name needs no aspect.
constexpr std::array<std::string_view, 11> room_aspects{"dark",     "deadly",     "no_npcs",   "indoors",
                                                        "peaceful", "soundproof", "trackless", "no_magic",
                                                        "narrow",   "",           "staff_only"};

constexpr std::array<std::string_view, 18> object_aspects{"glowing",  "humming",   "no_rent", "no_donating",
                                                          "",         "invisible", "magical", "no_drop",
                                                          "hallowed", "",          "",        "",
                                                          "",         "",          "",        "",
                                                          "no_sale"};

// As CircleMUD numbers them; tbaMUD's are one higher, and it gave 16 and 17 their meaning.
constexpr std::array<std::string_view, 20> affects{"blind",
                                                   "invisible",
                                                   "sensing_alignment",
                                                   "seeing_invisible",
                                                   "sensing_magic",
                                                   "sensing_life",
                                                   "water_walking",
                                                   "sanctified",
                                                   "",
                                                   "cursed",
                                                   "seeing_heat",
                                                   "",
                                                   "warded_from_evil",
                                                   "",
                                                   "",
                                                   "trackless",
                                                   "flying",
                                                   "water_breathing",
                                                   "sneaking",
                                                   "hiding"};

// Of a shop's flags; and of an object's, from `first_outcast_flag`.
constexpr std::array<std::string_view, 7> outcasts{"good",   "evil",  "neutral", "magic_user",
                                                   "cleric", "thief", "warrior"};
constexpr unsigned first_outcast_flag = 9;

constexpr std::array<std::string_view, 3> prey{"evil", "good", "neutral"};
constexpr unsigned first_prey_flag = 8;

constexpr std::array<std::string_view, 5> resistances{"spell_charm_person", "spell_summon", "spell_sleep",
                                                      "bash", "spell_blindness"};
constexpr unsigned first_resistance_flag = 13;

enum class MobileFlag {
  special = 0,
  sentinel = 1,
  scavenger = 2,
  aware = 4,
  aggressive = 5,
  stay_zone = 6,
  wimpy = 7,
  memory = 11,
  helper = 12,
  no_kill = 18
};

struct Terrain {
  std::string_view name;
  std::string_view aspect;
};

constexpr int inside_sector = 0;
constexpr int city_sector = 1;
constexpr std::array<Terrain, 10> terrains{{{"inside"},
                                            {"city"},
                                            {"field"},
                                            {"forest"},
                                            {"hills"},
                                            {"mountains"},
                                            {"shallows"},
                                            {"deep water", "deep_water"},
                                            {"air", "midair"},
                                            {"underwater", "submerged"}}};

// By number.
constexpr std::array<std::string_view, 55> spells{"",
                                                  "armor",
                                                  "teleport",
                                                  "bless",
                                                  "blindness",
                                                  "burning_hands",
                                                  "call_lightning",
                                                  "charm_person",
                                                  "chill_touch",
                                                  "clone",
                                                  "color_spray",
                                                  "control_weather",
                                                  "create_food",
                                                  "create_water",
                                                  "cure_blind",
                                                  "cure_critic",
                                                  "cure_light",
                                                  "curse",
                                                  "detect_alignment",
                                                  "detect_invisibility",
                                                  "detect_magic",
                                                  "detect_poison",
                                                  "dispel_evil",
                                                  "earthquake",
                                                  "enchant_weapon",
                                                  "energy_drain",
                                                  "fireball",
                                                  "harm",
                                                  "heal",
                                                  "invisibility",
                                                  "lightning_bolt",
                                                  "locate_object",
                                                  "magic_missile",
                                                  "poison",
                                                  "protection_from_evil",
                                                  "remove_curse",
                                                  "sanctuary",
                                                  "shocking_grasp",
                                                  "sleep",
                                                  "strength",
                                                  "summon",
                                                  "",
                                                  "word_of_recall",
                                                  "remove_poison",
                                                  "sense_life",
                                                  "animate_dead",
                                                  "dispel_good",
                                                  "group_armor",
                                                  "group_heal",
                                                  "group_recall",
                                                  "infravision",
                                                  "waterwalk",
                                                  "identify",
                                                  "fly",
                                                  "darkness"};
constexpr int circles_identify = 201;

constexpr int first_skill = 131;
constexpr std::array<std::string_view, 11> skills{"backstab",  "bash",      "hide",   "kick_foe",
                                                  "pick_lock", "whirlwind", "rescue", "sneak",
                                                  "steal",     "track",     "bandage"};

constexpr std::array<std::string_view, 4> classes{"magic_user", "cleric", "thief", "warrior"};

constexpr std::array<std::string_view, 8> social_occasions{"alone",   "alone_seen", "at",  "at_seen",
                                                           "at_felt", "missing",    "own", "own_seen"};

enum class WearFlag { take = 0, hold = 14 };
enum class LidFlag { closeable = 0, pickproof = 1, closed = 2, locked = 3 };
enum class ShopFlag { will_fight = 0 };
enum class Apply {
  none = 0,
  strength = 1,
  dexterity = 2,
  intelligence = 3,
  wisdom = 4,
  constitution = 5,
  charisma = 6,
  mana = 12,
  health = 13,
  moves = 14,
  armour_class = 17,
  hitroll = 18,
  damroll = 19,
  saving_spell = 24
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
