// Mobiles and objects, as kinds.
#include <fmt/format.h>

#include <algorithm>

#include "functions/text/unicode.hpp"
#include "world/import/circle/convert.hpp"
#include "world/import/writer.hpp"

namespace ilk::circle {
namespace {

constexpr int sleeping_position = 4;
constexpr int standing_position = 8;
constexpr int highest_spell_level = 100;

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

void add_attack_verb(Declaration& block, int attack) {
  if (attack != 0) block.add_text("attack_verb", entry_of(attack_verbs, attack));
}

// Gives every word that the thing will answer to.
Keywords add_names(Declaration& block, const Prototype& thing, const Catalogue& world) {
  Keywords words = world.keywords(thing.keywords);
  std::string name = world.line(thing.name);
  if (name.empty()) name = words.empty() ? "something" : words[0];
  for (const std::string_view article : {"A ", "An ", "The "}) {
    if (name.starts_with(article)) name[0] = to_lower(article)[0];
  }
  block.add_text("name", name);
  block.set("words", Datum::texts(words));
  std::ranges::copy(world.keywords(thing.name), std::back_inserter(words));
  return words;
}

void add_habits(Declaration& block, const Mobile& mobile, bool is_protected) {
  using enum MobileFlag;
  const Flags flags = mobile.flags;
  const bool is_awake = mobile.position > sleeping_position;
  if (!flags.has(sentinel) && mobile.position >= standing_position) block.is_also("wandering");
  if (flags.has(stay_zone)) block.is_also("stays_in_zone");
  if (flags.has(scavenger) && is_awake) block.is_also("scavenging");
  const Datum hunted = flag_names({flags.bits >> first_prey_flag}, prey);
  if (flags.has(aggressive) || !hunted.parts.empty()) block.is_also("aggressive");
  if (!flags.has(aggressive)) block.add_some("preys_on", hunted);
  if (flags.has(wimpy)) block.is_also("wimpy");
  if (flags.has(aware)) block.is_also("wary");
  if (flags.has(memory)) block.is_also("vengeful");
  if (flags.has(helper)) block.is_also("helpful");
  if (flags.has(no_kill) || is_protected) block.is_also("peaceful");
  add_flags(block, mobile.affects, affects);
  block.add_some("resists", flag_names({flags.bits >> first_resistance_flag}, resistances));
  constexpr std::array<std::string_view, 7> postures{"", "", "", "", "sleeping", "resting", "sitting"};
  if (const auto posture = entry_of(postures, mobile.position); !posture.empty())
    block.add("first_posture", posture);
}

void add_statistics(Declaration& block, const Mobile& mobile) {
  block.add("level", mobile.level);
  block.add_text("hit_dice", dice_text(mobile.health));
  block.add_text("damage_dice", dice_text({mobile.damage.count, mobile.damage.sides}));
  block.add_unless_zero("damage_bonus", mobile.damage.bonus);
  block.add("accuracy", 20LL - mobile.thac0);
  block.add_unless_zero("armour", 10LL - mobile.armour_class);
  for (const auto& [ability, score] : mobile.abilities) {
    if (ability == "barehandattack") add_attack_verb(block, score);
    for (const std::string_view attribute :
         {"strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"}) {
      if (ability == attribute.substr(0, 3)) block.add(attribute, std::clamp(score, 3, 25));
    }
  }
  block.add("experience_value", mobile.experience);
  block.add_unless_zero("coins", std::max(mobile.gold, 0));
  block.add_unless_zero("alignment", mobile.alignment);
  if (mobile.sex == 1 || mobile.sex == 2) block.add_text("sex", mobile.sex == 1 ? "male" : "female");
}

// An object has no description but its extra ones. Those that share a word with it become that, since
// `look` finds the object first.
void add_descriptions(Declaration& block, const Object& object, const Keywords& words,
                      const Catalogue& world) {
  const auto is_own = [&](const std::string& word) { return has_keyword(words, word); };
  std::vector<std::string> paragraphs;
  Datum entries = Datum::table();
  Keywords other_words;
  for (const Detail& detail : world.details(object.extras, object.origin, object_name(object.vnum))) {
    if (std::ranges::any_of(detail.keywords, is_own)) {
      paragraphs.insert(paragraphs.begin(), detail.text);
      std::ranges::remove_copy_if(detail.keywords, std::back_inserter(other_words), is_own);
    } else {
      put_detail(entries, detail);
    }
  }
  if (!other_words.empty())
    entries.put(Datum::text(areas::joined(other_words, " ")), Datum::name("self.description"));
  block.add_text("description", areas::joined(paragraphs, "\n"));
  block.add_some("details", std::move(entries));
}

void add_lid(Declaration& block, const Object& object, const Catalogue& world) {
  const Flags lid{static_cast<std::uint32_t>(std::max(object.values[1], 0))};
  if (!lid.has(LidFlag::closeable) && !lid.has(LidFlag::closed)) return;
  block.is_also("openable");
  if (lid.has(LidFlag::pickproof)) block.is_also("pickproof");
  if (!lid.has(LidFlag::closed)) block.add("closed", "false");
  if (lid.has(LidFlag::closed) && lid.has(LidFlag::locked)) block.add("locked", "true");
  const std::string key = world.key(object.values[2], object.origin, object_name(object.vnum));
  if (!key.empty()) block.add("unlocked_by", key);
}

void add_drink(Declaration& block, const Object& object, bool is_endless) {
  const auto [capacity, amount, liquid, poison] = object.values;
  if (poison != 0) block.is_also("tainted");
  block.add_text("liquid", entry_of(liquids, liquid));
  if (is_endless) return;
  block.add("sips", capacity < 0 || amount < 0 ? "nil" : std::to_string(amount));
  if (capacity > 0) block.add("max_sips", std::max(capacity, amount));
}

void add_spells(Declaration& block, const Object& object, std::size_t first, const Catalogue& world) {
  std::vector<std::string> held;
  for (std::size_t i = first; i < object.values.size(); ++i) {
    const int number = object.values.at(i);
    if (const std::string spell =
            number < first_skill || number == circles_identify ? ability_name(number) : "";
        !spell.empty()) {
      held.push_back(spell);
    } else if (number > 0) {
      world.report.left_out("spells that the stock game does not have", object.origin,
                            fmt::format("{} holds spell {}", block.name, number));
    }
  }
  block.add_some("spells_held", Datum::names(held));
  block.add("spell_level", std::clamp(object.values[0], 1, highest_spell_level));
}

// The four values mean something else for each type.
void add_values(Declaration& block, const Object& object, const Catalogue& world) {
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
      if (values[0] > 0 || !world.is_tba) block.add("capacity", std::max(values[0], 0));
      add_lid(block, object, world);
      break;
    case ObjectType::note: block.add_text("inscription", world.prose(object.description)); break;
    case ObjectType::drink_container: add_drink(block, object, false); break;
    case ObjectType::fountain: add_drink(block, object, true); break;
    case ObjectType::food:
      if (values[3] != 0) block.is_also("tainted");
      block.add_unless_zero("nourishment", values[0]);
      break;
    case ObjectType::money: block.add("coins", std::max(values[0], 0)); break;
    case ObjectType::furniture:
      if (!world.is_tba) break;
      block.is_also("seat");
      block.add("seats", std::max(values[0], 1));
      break;
    case ObjectType::scroll:
    case ObjectType::potion: add_spells(block, object, 1, world); break;
    case ObjectType::wand:
    case ObjectType::staff:
      add_spells(block, object, 3, world);
      block.add("charges", std::max(values[2], 0));
      break;
    default: break;
  }
}

void add_equipment(Declaration& block, const Object& object, Report& report) {
  const BodyPart part = body_part_of(object);
  if (object.wear.has(WearFlag::hold)) block.is_also("holdable");
  if (!part.name.empty()) {
    block.is_also("wearable");
    block.add("worn_on", part.name);
  }
  std::map<Apply, std::int64_t> totals;
  for (const auto& [what, amount] : object.applies) totals[static_cast<Apply>(what)] += amount;
  const auto take = [&](Apply what) { return std::exchange(totals[what], 0); };
  const bool is_armour = static_cast<ObjectType>(object.type) == ObjectType::armour;
  const std::int64_t plating = is_armour ? std::int64_t{object.values[0]} * part.armour_factor : 0;
  block.add_unless_zero("protection", plating - take(Apply::armour_class));
  block.add_unless_zero("accuracy", take(Apply::hitroll));
  block.add_unless_zero("damage_bonus", take(Apply::damroll));
  block.add_unless_zero("boost strength", take(Apply::strength));
  block.add_unless_zero("boost dexterity", take(Apply::dexterity));
  block.add_unless_zero("boost intelligence", take(Apply::intelligence));
  block.add_unless_zero("boost wisdom", take(Apply::wisdom));
  block.add_unless_zero("boost constitution", take(Apply::constitution));
  block.add_unless_zero("boost charisma", take(Apply::charisma));
  block.add_unless_zero("extra_health", take(Apply::health));
  block.add_unless_zero("extra_mana", take(Apply::mana));
  block.add_unless_zero("extra_moves", take(Apply::moves));
  block.add_unless_zero("spell_defence", -take(Apply::saving_spell));
  block.add_unless_zero("level_needed", std::max(object.level, 0));
  block.add_some("barred_to", flag_names({object.flags.bits >> first_outcast_flag}, outcasts));
  if (Datum conferred = flag_names(object.affects, affects); !conferred.parts.empty()) {
    block.is_also("conferring");
    block.set("confers", std::move(conferred));
  }
  for (const auto& [what, amount] : totals) {
    if (what != Apply::none && amount != 0)
      report.left_out("bonuses of objects that have no rule, such as age");
  }
}

}  // namespace

BodyPart body_part_of(const Object& object) {
  BodyPart part;
  for (std::size_t bit = 1; bit < body_parts.size(); ++bit) {
    if (object.wear.has(bit)) part = body_parts[bit];  // the game's `wear` also takes the last
  }
  return part;
}

std::string ability_name(int number) {
  if (number == circles_identify) return "spell_identify";
  if (number >= first_skill) return std::string(entry_of(skills, number - first_skill));
  return entry_of(spells, number).empty() ? "" : fmt::format("spell_{}", entry_of(spells, number));
}

std::string_view kind_of_type(int type, const Catalogue& world) {
  if (static_cast<ObjectType>(type) == ObjectType::furniture && !world.is_tba) return "missile";
  const std::string_view kind = entry_of(object_types, type).kind;
  return kind.empty() ? object_types[0].kind : kind;
}

Declaration mobile_of(const Mobile& mobile, const Catalogue& world) {
  const auto kept = world.shops_by_keeper.find(mobile.vnum);
  const Shop* shop = kept == world.shops_by_keeper.end() ? nullptr : kept->second;
  auto block = Declaration::kind(mobile_name(mobile.vnum), "mobile");
  add_names(block, mobile, world);
  add_habits(block, mobile, shop != nullptr && !shop->flags.has(ShopFlag::will_fight));
  block.add_text("room_line", world.prose(mobile.room_line));
  block.add_text("description", world.prose(mobile.description));
  add_statistics(block, mobile);
  if (shop != nullptr) add_shop(block, *shop, world);
  add_special(block, 'M', mobile, world);
  add_triggers(block, mobile, world);
  world.report.imported(Part::mobiles);
  return block;
}

Declaration object_of(const Object& object, const Catalogue& world) {
  auto block = Declaration::kind(object_name(object.vnum), kind_of_type(object.type, world));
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
  block.add_unless_zero("weight", object.weight);
  block.add_unless_zero("price", std::max(object.cost, 0));
  add_flags(block, object.flags, object_aspects);
  add_special(block, 'O', object, world);
  add_triggers(block, object, world);
  if (!world.triggers.empty()) {
    if (object.values != decltype(object.values){})
      block.set("dg_values", Datum::list_of(object.values, Datum::number));
    block.add_unless_zero("hours_left", std::max(object.timer, 0));
  }
  world.report.imported(Part::objects);
  return block;
}

}  // namespace ilk::circle
