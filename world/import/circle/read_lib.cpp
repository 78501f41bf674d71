// Help, socials, players, and the lines of C that give things their special behaviour.

#include "functions/text/unicode.hpp"
#include "world/import/circle/reader.hpp"
#include "world/import/circle/vocabulary.hpp"

namespace ilk::circle {
namespace {

constexpr std::size_t tag_length = 4;

// "Levl: 12"
bool add_tagged(std::string_view line, std::map<std::string, std::string>& facts) {
  if (line.size() <= tag_length || line[tag_length] != ':') return false;
  facts[std::string(trim(line.substr(0, tag_length)))] = trim(line.substr(tag_length + 1));
  return true;
}

// Prose may have lines that look like tags.
void pass_over_text(Scanner& in, int count) {
  while (count > 0) {
    const auto line = in.raw_line();
    if (!line) return;
    if (trim(*line).ends_with('~')) --count;
  }
}

void read_skills(Scanner& in, Player& player) {
  while (const auto line = in.raw_line()) {
    const auto fields = split_on_blanks(*line);
    if (fields.size() < 2 || leading_number(fields[0]) == 0) return;
    player.skills.emplace_back(leading_number(fields[0]), leading_number(fields[1]));
  }
}

}  // namespace

void read_help(Scanner& in, Records& records) {
  while (const auto heading = in.raw_line()) {
    if (trim(*heading).empty()) continue;
    if (heading->starts_with('$')) return;
    HelpPage page{.keywords = std::string(*heading)};
    auto line = in.raw_line();
    for (; line && !line->starts_with('#'); line = in.raw_line()) page.text.append(*line) += '\n';
    if (line) page.level = leading_number(line->substr(1));
    records.help.push_back(std::move(page));
  }
}

// tbaMUD's start with a tilde and have thirteen lines. CircleMUD's stop at the third if that is missing.
void read_socials(Scanner& in, Records& records) {
  constexpr std::size_t lines_in_tba = 13;
  while (!in.peek().empty() && !in.peek().starts_with('$')) {
    std::string_view name = in.fields(1, "a social")[0];
    const bool is_long = name.starts_with('~');
    Social social{in.origin(), std::string(name.substr(is_long ? 1 : 0))};
    while (social.lines.size() < (is_long ? lines_in_tba : social_occasions.size())) {
      if (is_long && in.peek().starts_with('~')) break;
      const std::string_view line = in.raw_line().value_or("#");
      social.lines.emplace_back(line.starts_with('#') ? "" : line);
      if (!is_long && social.lines.size() == 3 && social.lines.back().empty()) break;
    }
    social.lines.resize(social_occasions.size());
    records.socials.push_back(std::move(social));
  }
}

// ASSIGNMOB(3020, guild);
void read_specials(Scanner& in, Records& records) {
  constexpr std::string_view call = "ASSIGN";
  bool is_in_comment = false;
  while (const auto raw = in.raw_line()) {
    const std::string_view line = trim(*raw);
    const auto open = line.find('(');
    const auto comma = line.find(',', open);
    const auto close = line.find(')', comma);
    if (!is_in_comment && line.starts_with(call) && close != std::string_view::npos) {
      records.specials.push_back({in.origin(), line[call.size()], leading_number(line.substr(open + 1)),
                                  std::string(trim(line.substr(comma + 1, close - comma - 1)))});
    }
    const auto begins = line.rfind("/*");
    const auto ends = line.rfind("*/");
    if (ends != std::string_view::npos) is_in_comment = false;
    if (begins != std::string_view::npos && (ends == std::string_view::npos || ends < begins))
      is_in_comment = true;
  }
}

Player read_player(Scanner& in) {
  Player player{.origin = {in.origin().file, 1}};
  while (const auto line = in.raw_line()) {
    add_tagged(*line, player.facts);
    if (line->starts_with("Desc:")) pass_over_text(in, 1);
    if (line->starts_with("Skil:")) read_skills(in, player);
    if (line->starts_with("Vars:")) read_variables(in, player, leading_number(player.facts["Vars"]));
  }
  return player;
}

// A name, a context, which for a player is always 0, and a value.
void read_variables(Scanner& in, Player& player, int count) {
  for (; count > 0; --count) {
    const auto line = in.raw_line();
    if (!line) return;
    const auto fields = split_on_blanks(*line);
    if (fields.size() < 2) continue;
    player.variables[to_lower(fields[0])] =
        fields.size() > 2 ? line->substr(fields[2].data() - line->data()) : "";
  }
}

void read_belongings(Scanner& in, Player& player) {
  while (const auto line = in.raw_line()) {
    if (line->starts_with('#')) player.belongings.push_back({leading_number(line->substr(1))});
    if (player.belongings.empty()) continue;
    Belonging& last = player.belongings.back();
    add_tagged(*line, last.changes);
    if (line->starts_with("Loc :")) last.place = leading_number(last.changes["Loc"]);
    if (line->starts_with("ADes:")) pass_over_text(in, 1);
    if (line->starts_with("EDes:")) pass_over_text(in, 2);
  }
}

}  // namespace ilk::circle
