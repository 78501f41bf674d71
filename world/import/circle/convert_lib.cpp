// Help, socials and players, each in an area of its own.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "functions/text/pieces.hpp"
#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "world/import/circle/convert.hpp"
#include "world/import/circle/scanner.hpp"

namespace ilk::circle {
namespace {

constexpr int highest_mortal_level = 30;
constexpr int deepest_bag = 20;

bool is_plain_word(std::string_view word) {
  return !word.empty() && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz") == std::string_view::npos;
}

// Words, and "quoted phrases".
Keywords help_keywords(std::string_view heading, const Catalogue& world) {
  Keywords keywords;
  for (bool is_quoted = false; !heading.empty(); is_quoted = !is_quoted) {
    const std::string_view part = take_until('"', heading);
    if (is_quoted) keywords.push_back(to_lower(without_styles(world.line(part))));
    if (!is_quoted) std::ranges::copy(world.keywords(part), std::back_inserter(keywords));
  }
  return keywords;
}

// The game salts a hash with its owner's name. One that was built without crypt keeps the password itself,
// which is not for our files.
bool is_hash_of(std::string_view stored, std::string_view name) {
  constexpr std::size_t length = 13;
  constexpr std::string_view digits = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  return stored.size() == length && to_lower(stored.substr(0, 2)) == to_lower(name.substr(0, 2)) &&
         stored.find_first_not_of(digits) == std::string_view::npos;
}

Datum changes_of(const Belonging& thing, const Object& object, const Catalogue& world) {
  Datum changes = Datum::table();
  for (const auto& [tag, value] : thing.changes) {
    const auto numbers = split_on_blanks(value);
    const auto put_value = [&](std::string_view field, std::size_t index, std::int64_t scale = 1) {
      if (index < numbers.size() && leading_number(numbers[index]) >= 0)
        changes.put(Datum::name(field), Datum::number(leading_number(numbers[index]) * scale));
    };
    if (tag == "Shrt") changes.put(Datum::name("name"), Datum::text(world.line(value)));
    if (tag == "Name") changes.put(Datum::name("words"), Datum::texts(world.keywords(value)));
    if (tag == "Cost") put_value("price", 0);
    if (tag != "Vals") continue;
    const auto type = static_cast<ObjectType>(object.type);
    if (type == ObjectType::wand || type == ObjectType::staff) put_value("charges", 2);
    if (type == ObjectType::drink_container) put_value("sips", 1);
    if (type == ObjectType::light) put_value("light_left", 2, seconds_an_hour);
  }
  return changes;
}

// Each as [kind, depth, is_in_use, changes], with a bag before what is in it. The file has them the other
// way.
Datum belongings_of(const Player& player, const Catalogue& world) {
  Datum things = Datum::list();
  for (auto thing = player.belongings.rbegin(); thing != player.belongings.rend(); ++thing) {
    const auto found = world.objects.find(thing->vnum);
    if (found == world.objects.end()) {
      world.report.left_out("belongings that are no object of the world", player.origin,
                            fmt::format("object {}", thing->vnum));
      continue;
    }
    things.parts.push_back(Datum::list(
        {Datum::name(object_name(thing->vnum)), Datum::number(std::clamp(-thing->place, 0, deepest_bag)),
         Datum::name(thing->place > 0 ? "true" : "false"), changes_of(*thing, *found->second, world)}));
  }
  return things;
}

Datum character_of(const Player& player, const Catalogue& world) {
  Datum values = Datum::table();
  const auto put = [&](std::string_view field, Datum value) {
    values.put(Datum::name(field), std::move(value));
  };
  static const std::map<std::string, std::string_view> numbers{
      {"Exp", "experience"},  {"Gold", "coins"},       {"Bank", "savings"},     {"Alin", "alignment"},
      {"Lern", "practices"},  {"Str", "strength"},     {"Int", "intelligence"}, {"Wis", "wisdom"},
      {"Dex", "dexterity"},   {"Con", "constitution"}, {"Cha", "charisma"},     {"Qstp", "quest_points"},
      {"Wimp", "flees_below"}};
  static const std::map<std::string, std::string_view> pools{
      {"Hit", "base_health"}, {"Mana", "base_mana"}, {"Move", "base_moves"}};
  for (const auto& [tag, value] : player.facts) {
    const int number = leading_number(value);
    if (numbers.contains(tag))
      put(numbers.at(tag), Datum::number(tag == "Alin" ? number : std::max(number, 0)));
    if (pools.contains(tag))
      put(pools.at(tag), Datum::number(std::max(leading_number(value.substr(value.find('/') + 1)), 1)));
    if (tag == "Levl") put("level", Datum::number(std::max(number, 1)));
    if (tag == "Titl") put("title", Datum::text(world.line(value)));
    if (tag == "Sex" && (number == 1 || number == 2))
      put("sex", Datum::text(number == 1 ? "male" : "female"));
  }
  return values;
}

Declaration former_player(const Player& player, const std::string& name, const Catalogue& world) {
  auto declared = Declaration::kind("player_" + to_lower(name), "former_player");
  declared.add_text("name", name);
  const auto found = player.facts.find("Clas");  // like every tag, left out when it is 0
  const std::string_view calling =
      entry_of(classes, found == player.facts.end() ? 0 : leading_number(found->second));
  if (calling.empty())
    world.report.left_out("classes that the stock game does not have", player.origin,
                          name + " is now a warrior");
  declared.add("former_class", calling.empty() ? classes.back() : calling);
  declared.add_some("former_values", character_of(player, world));
  Datum known = Datum::table();
  for (const auto& [number, percent] : std::map(player.skills.begin(), player.skills.end())) {
    if (!ability_name(number).empty() && number != circles_identify)
      known.put(Datum::name(ability_name(number)), Datum::number(std::clamp(percent, 0, 100)));
  }
  declared.add_some("former_abilities", std::move(known));
  std::map<std::string, std::string> kept;
  for (const auto& [variable, value] : player.variables) kept[world.line(variable)] = world.line(value);
  Datum variables = Datum::table();
  for (const auto& [variable, value] : kept) variables.put(Datum::text(variable), Datum::text(value));
  declared.add_some("former_variables", std::move(variables));
  declared.add_some("former_belongings", belongings_of(player, world));
  return declared;
}

// Flags of a player: frozen, and deleted.
bool is_shut_out(const Player& player) {
  const auto found = player.facts.find("Act");
  if (found == player.facts.end() || found->second.empty()) return false;
  const std::string_view word = split_on_blanks(found->second)[0];
  const Flags flags{static_cast<std::uint32_t>(leading_number(word))};
  return word.find_first_of("ck") != std::string_view::npos || flags.has('c' - 'a') || flags.has('k' - 'a');
}

}  // namespace

void add_help(const std::vector<HelpPage>& pages, const Catalogue& world) {
  for (const HelpPage& page : pages) {
    auto& shelf = world.game.areas["help"].declarations;
    auto declared = Declaration::kind(
        page.command.empty() ? fmt::format("help_page_{}", shelf.size() + 1) : "notice_" + page.command,
        "help_page");
    declared.add_some("keywords", Datum::texts(help_keywords(page.keywords, world)));
    if (page.level > highest_mortal_level) declared.add("is_for_staff", "true");
    declared.add_text("help_text", world.prose(page.text));
    shelf.push_back(std::move(declared));
    world.report.imported(Part::help_pages);
  }
}

void add_socials(const std::vector<Social>& socials, const Catalogue& world) {
  std::set<std::string> seen;
  for (const Social& social : socials) {
    const std::string name = to_lower(without_styles(world.line(social.name)));
    if (name.empty() || !seen.insert(name).second) {
      world.report.skipped(Part::socials, "with no name of their own", social.origin, name);
      continue;
    }
    auto declared =
        Declaration::kind("social_" + (is_plain_word(name) ? name : std::to_string(seen.size())), "emotion");
    declared.set("words", Datum::texts({name}));
    Datum lines = Datum::table();
    for (std::size_t i = 0; i < social_occasions.size(); ++i) {
      if (const std::string line = world.line(social.lines[i]); !line.empty())
        lines.put(Datum::text(social_occasions.at(i)), Datum::text(line));
    }
    declared.add_some("emotion_lines", std::move(lines));
    world.game.areas["socials"].declarations.push_back(std::move(declared));
    world.report.imported(Part::socials);
  }
}

void add_players(const std::vector<Player>& players, const Catalogue& world) {
  std::set<std::string> seen;
  for (const Player& player : players) {
    const auto fact = [&](const char* tag) { return player.facts.contains(tag) ? player.facts.at(tag) : ""; };
    const std::string name = capitalize(to_lower(fact("Name")));
    if (!is_plain_word(to_lower(name)) || !seen.insert(name).second) {
      world.report.skipped(Part::players, "with no name of their own", player.origin, sanitize(name));
      continue;
    }
    const bool keeps_password = is_hash_of(fact("Pass"), name) && !is_shut_out(player);
    if (!keeps_password) world.report.left_out("passwords, which an admin must reset", player.origin, name);
    if (leading_number(fact("Levl")) > highest_mortal_level)
      world.report.left_out("powers of immortals, to whom an admin may grant a role", player.origin, name);
    world.game.members.push_back({name, keeps_password ? fact("Pass") : ""});
    world.game.areas["players"].declarations.push_back(former_player(player, name, world));
    world.report.imported(Part::players);
  }
}

}  // namespace ilk::circle
