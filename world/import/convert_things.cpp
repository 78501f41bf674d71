// Mobiles and objects, as kinds.
#include <fmt/format.h>

#include <algorithm>

#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "world/import/convert.hpp"
#include "world/import/vocabulary.hpp"

namespace ilk::circle {
namespace {

constexpr int seconds_an_hour = 75;
constexpr int sleeping_position = 4;
constexpr int standing_position = 8;

// Rolling takes a step for each die, so those past this many count as their average.
constexpr int most_dice = 100;

std::string dice_text(const Dice& dice) {
  const std::int64_t count = dice.sides > 0 ? std::max(dice.count, 0) : 0;
  const std::int64_t rolled = std::min<std::int64_t>(count, most_dice);
  const std::int64_t bonus =
      std::min<std::int64_t>(dice.bonus + (count - rolled) * (dice.sides + 1LL) / 2, INT32_MAX);
  if (rolled == 0) return std::to_string(std::max<std::int64_t>(bonus, 0));
  return fmt::format("{}d{}", rolled, dice.sides) + (bonus == 0 ? "" : fmt::format("{:+}", bonus));
}

void add_unless_zero(Block& block, std::string_view function, std::int64_t number) {
  if (number != 0) block.add(function, number);
}

void add_attack_verb(Block& block, int attack) {
  if (attack != 0) block.add_text("attack_verb", entry_of(attack_verbs, attack));
}

// Gives every word that the thing will answer to.
Keywords add_names(Block& block, const Prototype& thing, const Catalogue& world) {
  Keywords words = world.keywords(thing.keywords);
  std::string name = world.line(thing.name);
  if (name.empty()) name = words.empty() ? "something" : words[0];
  for (const std::string_view article : {"A ", "An ", "The "}) {
    if (name.starts_with(article)) name[0] = to_lower(article)[0];
  }
  block.add_text("name", name);
  block.add("words", "[" + joined(literals(words), ", ") + "]");
  std::ranges::copy(world.keywords(thing.name), std::back_inserter(words));
  return words;
}

void add_habits(Block& block, const Mobile& mobile, bool is_protected, Report& report) {
  using enum MobileFlag;
  const Flags flags = mobile.flags;
  const bool is_awake = mobile.position > sleeping_position;
  if (!flags.has(sentinel) && mobile.position >= standing_position) block.is_also("wandering");
  if (flags.has(stay_zone)) block.is_also("stays_in_zone");
  if (flags.has(scavenger) && is_awake) block.is_also("scavenging");
  // One that is also wimpy attacks only sleepers, and players never sleep.
  const bool picks_fights = flags.has(aggressive) || flags.has(aggressive_to_neutral);
  if (picks_fights && is_awake && !flags.has(wimpy)) block.is_also("aggressive");
  if (flags.has(wimpy)) block.is_also("wimpy");
  if (flags.has(no_kill) || is_protected) block.is_also("peaceful");
  if (has_others(flags, {special, sentinel, scavenger, is_npc, aggressive, stay_zone, wimpy,
                         aggressive_to_neutral, no_kill}))
    report.left_out("flags of mobiles that have no rule, such as no-charm");
  if (has_others(mobile.affects, {Affect::infravision}))
    report.left_out("spells on mobiles, such as sanctuary");
}

void add_statistics(Block& block, const Mobile& mobile) {
  block.add("level", mobile.level);
  block.add_text("hit_dice", dice_text(mobile.health));
  block.add_text("damage_dice", dice_text({mobile.damage.count, mobile.damage.sides}));
  add_unless_zero(block, "damage_bonus", mobile.damage.bonus);
  block.add("accuracy", 20LL - mobile.thac0);
  add_unless_zero(block, "armour", 10LL - mobile.armour_class);
  for (const auto& [ability, score] : mobile.abilities) {
    if (ability == "barehandattack") add_attack_verb(block, score);
    for (const std::string_view attribute :
         {"strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"}) {
      if (ability == attribute.substr(0, 3)) block.add(attribute, std::clamp(score, 3, 25));
    }
  }
  block.add("experience_value", mobile.experience);
  add_unless_zero(block, "coins", std::max(mobile.gold, 0));
  add_unless_zero(block, "alignment", mobile.alignment);
  if (mobile.sex == 1 || mobile.sex == 2) block.add_text("sex", mobile.sex == 1 ? "male" : "female");
  if (mobile.affects.has(Affect::infravision)) block.add("sees_in_dark", "true");
}

// An object has no description but its extra ones. Those that share a word with it become that, since
// `look` finds the object first.
void add_descriptions(Block& block, const Object& object, const Keywords& words, const Catalogue& world) {
  const auto is_own = [&](const std::string& word) { return has_keyword(words, word); };
  std::vector<std::string> paragraphs;
  std::vector<std::string> entries;
  Keywords other_words;
  for (const Detail& detail : world.details(object.extras, object.origin, object_name(object.vnum))) {
    if (std::ranges::any_of(detail.keywords, is_own)) {
      paragraphs.insert(paragraphs.begin(), detail.text);
      std::ranges::remove_copy_if(detail.keywords, std::back_inserter(other_words), is_own);
    } else {
      entries.push_back(detail_source(detail));
    }
  }
  if (!other_words.empty()) entries.push_back(literal(joined(other_words, " ")) + ": self.description");
  block.add_text("description", joined(paragraphs, "\n"));
  block.add_column("details", entries);
}

void add_lid(Block& block, const Object& object, const Catalogue& world) {
  const Flags lid{static_cast<std::uint32_t>(std::max(object.values[1], 0))};
  if (!lid.has(LidFlag::closeable) && !lid.has(LidFlag::closed)) return;
  block.is_also("openable");
  if (!lid.has(LidFlag::closed)) block.add("closed", "false");
  if (lid.has(LidFlag::closed) && lid.has(LidFlag::locked)) block.add("locked", "true");
  const std::string key = world.key(object.values[2], object.origin, object_name(object.vnum));
  if (!key.empty()) block.add("unlocked_by", key);
}

void add_drink(Block& block, const Object& object, bool is_endless) {
  const auto [capacity, amount, liquid, poison] = object.values;
  if (poison != 0) block.is_also("tainted");
  block.add_text("liquid", entry_of(liquids, liquid));
  if (is_endless) return;
  block.add("sips", capacity < 0 || amount < 0 ? "nil" : std::to_string(amount));
  if (capacity > 0) block.add("max_sips", std::max(capacity, amount));
}

// The four values mean something else for each type.
void add_values(Block& block, const Object& object, const Catalogue& world) {
  const auto& values = object.values;
  switch (static_cast<ObjectType>(object.type)) {
    case ObjectType::light:
      if (values[2] >= 0) block.add("light_left", std::int64_t{values[2]} * seconds_an_hour);
      break;
    case ObjectType::weapon:
      block.add_text("damage_dice", dice_text({values[1], values[2]}));
      add_attack_verb(block, values[3]);
      break;
    case ObjectType::container:
      block.add("capacity", std::max(values[0], 0));
      add_lid(block, object, world);
      break;
    case ObjectType::note: block.add_text("inscription", world.prose(object.description)); break;
    case ObjectType::drink_container: add_drink(block, object, false); break;
    case ObjectType::fountain: add_drink(block, object, true); break;
    case ObjectType::food:
      if (values[3] != 0) block.is_also("tainted");
      break;
    case ObjectType::money: block.add("coins", std::max(values[0], 0)); break;
    case ObjectType::scroll:
    case ObjectType::wand:
    case ObjectType::staff:
    case ObjectType::potion: world.report.left_out("spells in scrolls, wands, staves and potions"); break;
    default: break;
  }
}

void add_equipment(Block& block, const Object& object, Report& report) {
  BodyPart part;
  for (std::size_t bit = 1; bit < body_parts.size(); ++bit) {
    if (object.wear.has(bit)) part = body_parts[bit];  // the game's `wear` also takes the last
  }
  if (!part.name.empty()) {
    block.is_also("wearable");
    block.add("worn_on", part.name);
  }
  std::map<Apply, std::int64_t> totals;
  for (const auto& [what, amount] : object.applies) totals[static_cast<Apply>(what)] += amount;
  const auto take = [&](Apply what) { return std::exchange(totals[what], 0); };
  const bool is_armour = static_cast<ObjectType>(object.type) == ObjectType::armour;
  const std::int64_t plating = is_armour ? std::int64_t{object.values[0]} * part.armour_factor : 0;
  add_unless_zero(block, "protection", plating - take(Apply::armour_class));
  add_unless_zero(block, "accuracy", take(Apply::hitroll));
  add_unless_zero(block, "damage_bonus", take(Apply::damroll));
  add_unless_zero(block, "boost strength", take(Apply::strength));
  add_unless_zero(block, "boost dexterity", take(Apply::dexterity));
  add_unless_zero(block, "boost intelligence", take(Apply::intelligence));
  add_unless_zero(block, "boost wisdom", take(Apply::wisdom));
  add_unless_zero(block, "boost constitution", take(Apply::constitution));
  add_unless_zero(block, "boost charisma", take(Apply::charisma));
  for (const auto& [what, amount] : totals) {
    if (what != Apply::none && amount != 0)
      report.left_out("bonuses of objects that have no rule, such as mana");
  }
}

}  // namespace

std::string_view kind_of_type(int type, const Catalogue& world) {
  if (static_cast<ObjectType>(type) == ObjectType::furniture && !world.is_tba) return "missile";
  const std::string_view kind = entry_of(object_types, type).kind;
  return kind.empty() ? object_types[0].kind : kind;
}

std::string mobile_source(const Mobile& mobile, const Catalogue& world) {
  const auto kept = world.shops_by_keeper.find(mobile.vnum);
  const Shop* shop = kept == world.shops_by_keeper.end() ? nullptr : kept->second;
  Block block(fmt::format("atom {} is mobile", mobile_name(mobile.vnum)));
  add_habits(block, mobile, shop != nullptr && !shop->flags.has(ShopFlag::will_fight), world.report);
  add_names(block, mobile, world);
  block.add_text("room_line", world.prose(mobile.room_line));
  block.add_text("description", world.prose(mobile.description));
  add_statistics(block, mobile);
  if (shop != nullptr) {
    add_shop(block, *shop, world);
  } else if (mobile.flags.has(MobileFlag::special)) {
    world.report.left_out(
        "behaviour written in C", mobile.origin,
        fmt::format("{} is {}", mobile_name(mobile.vnum), without_styles(world.line(mobile.name))));
  }
  world.report.imported(Part::mobiles);
  return block.source();
}

std::string object_source(const Object& object, const Catalogue& world) {
  Block block(fmt::format("atom {} is {}", object_name(object.vnum), kind_of_type(object.type, world)));
  const Keywords words = add_names(block, object, world);

  // tbaMUD hides an object whose line starts with a full stop.
  const std::string line = world.prose(object.room_line);
  const bool is_listed = !line.empty() && !(world.is_tba && line.starts_with('.'));
  if (is_listed) block.add_text("room_line", capitalize(line));
  if (!is_listed) block.is_also("inconspicuous");
  add_descriptions(block, object, words, world);
  if (!object.wear.has(WearFlag::take)) block.add("is_portable", "false");
  add_values(block, object, world);
  add_equipment(block, object, world.report);
  add_unless_zero(block, "weight", object.weight);
  add_unless_zero(block, "price", std::max(object.cost, 0));
  if (object.flags.bits != 0 || object.affects.bits != 0)
    world.report.left_out("flags of objects that have no rule, such as no-rent");
  world.report.imported(Part::objects);
  return block.source();
}

}  // namespace ilk::circle
