#include "world/import/dg/commands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"

namespace ilk::dg {
namespace {

constexpr int hour_in_seconds = 75;

// The package has `dg_NAME` for each. A letter for each argument: v a word, n a number, r a room, g a room
// that is a goal, and t the rest of the line. One in capitals may be left out.
const std::map<std::string_view, std::string_view>& signatures() {
  static const std::map<std::string_view, std::string_view> table{
      {"asound", "t"},    {"damage", "vn"},   {"echo", "t"},        {"echoaround", "vt"}, {"follow", "v"},
      {"force", "vt"},    {"forget", "v"},    {"goto", "r"},        {"hunt", "v"},        {"junk", "v"},
      {"kill", "v"},      {"log", "t"},       {"move_thing", "vV"}, {"purge", "V"},       {"recho", "nnt"},
      {"remember", "vT"}, {"send", "vt"},     {"setval", "nn"},     {"set_timer", "n"},   {"teleport", "vg"},
      {"transform", "n"}, {"zoneecho", "nt"}, {"say", "t"},         {"emote", "t"},       {"at", ""},
      {"door", ""},       {"load", ""}};
  return table;
}

// Takes %echo%, or mecho, oecho or wecho, from the front of a line. Empty for anything else.
std::string take_script_command(std::string_view& line) {
  std::string_view rest = line;
  std::string name;
  if (const auto end = line.find('%', 1); line.starts_with('%') && end != std::string_view::npos) {
    name = to_lower(line.substr(1, end - 1));
    rest = trim(line.substr(end + 1));
  } else if (line.find_first_of("mowMOW") == 0) {
    name = to_lower(take_first_word(rest).substr(1));
  }
  if (name == "move") name = "move_thing";
  if (name == "timer") name = "set_timer";
  if (!signatures().contains(name) || name == "say" || name == "emote") return "";
  line = rest;
  return name;
}

bool is_start_of(std::string_view whole, std::string_view word) {
  return !word.empty() && whole.starts_with(to_lower(word));
}

}  // namespace

Lines Commands::translate(const Statement& statement, bool is_outermost) {
  statement_ = &statement;
  std::string line = statement.text;
  for (const auto& [shorthand, meaning] : shorthands_) {
    if (to_lower(line).starts_with(shorthand)) line.replace(0, shorthand.size(), meaning);
  }
  std::string_view rest = line;
  const std::string word = to_lower(take_first_word(rest));
  if (word.starts_with("halt")) return {"return nil"};
  if (rest.empty()) return action(line);
  if (word == "wait") return {wait(terms_.substitute(rest))};
  if (word == "return") return {fmt::format("dg_return({})", terms_.number(terms_.substitute(rest)))};
  if (word == "nop") return terms_.holes_in(terms_.substitute(rest));
  if (auto lines = about_variables(word, rest, is_outermost)) return *lines;
  return action(line);
}

std::optional<Lines> Commands::about_variables(const std::string& word, std::string_view raw,
                                               bool is_outermost) {
  static const std::set<std::string_view> words{"set",       "eval",    "unset",   "global",
                                                "remote",    "rdelete", "context", "extract",
                                                "dg_letter", "makeuid", "attach",  "detach"};
  if (!words.contains(word)) return std::nullopt;
  if (std::string_view meaning = raw; word == "set") {
    const std::string name = to_lower(take_first_word(meaning));
    if (meaning.starts_with("%send%") || meaning.starts_with("%echo") || meaning.starts_with("%force%")) {
      shorthands_["%" + name + "%"] = meaning;
      return Lines{};
    }
  }
  const std::string line = terms_.substitute(raw);
  std::string_view rest = line;
  const std::string_view name = take_first_word(rest);
  const auto assign = [&](const std::string& value) { return Lines{assignment(name, value, is_outermost)}; };
  const auto of_two = [&](std::string_view function) {
    const std::string first = terms_.value(take_first_word(rest));
    return fmt::format("dg_{}({}, {})", function, first, terms_.value(rest));
  };
  if (const auto number = whole_number(rest)) numbers_.insert(*number);

  // `set x %%y[%n%]%%` keeps a reference for a later `eval` to follow. It is followed at once.
  if (word == "set")
    return assign(
        terms_.value(std::ranges::count(rest, '%') >= 2 ? terms_.substitute(rest) : std::string(rest)));
  if (word == "eval") return assign(terms_.evaluated(rest));
  if (word == "extract") return assign(of_two("word"));
  if (word == "dg_letter") return assign(of_two("letter"));
  if (word == "makeuid") return assign(of_two("makeuid"));
  if (word == "context") return Lines{fmt::format("dg_context(t, {})", terms_.value(name))};
  if (word == "unset" && !has_hole(name)) return Lines{variables_.unset(to_lower(name))};
  if (word == "attach" || word == "detach")
    return Lines{fmt::format("dg_{}({}, {})", word, thing(Sort::trigger, name, word == "attach"),
                             holder(take_first_word(rest)))};

  const std::string key = terms_.text(to_lower(name));
  if (word == "rdelete") return Lines{fmt::format("dg_rdelete({}, {})", holder(take_first_word(rest)), key)};
  const std::string value = terms_.variable(name);
  if (word == "remote")
    return Lines{fmt::format("dg_remote({}, {}, {})", holder(take_first_word(rest)), key, value)};
  return Lines{fmt::format("dg_{}(t, {})", word, key)};
}

std::string Commands::assignment(std::string_view name, const std::string& value, bool is_outermost) {
  if (!has_hole(name)) return variables_.assign(to_lower(name), value, is_outermost);
  variables_.note_computed_name();
  return fmt::format("dg_set(t, {}, {})", terms_.value(name), value);
}

// A bare number is in tenths of a second.
std::string Commands::wait(std::string_view rest) {
  if (std::string_view hour = rest; to_lower(take_first_word(hour)) == "until")
    return fmt::format("await dg_wait_until(t, {})", terms_.text(hour));
  const auto letter = std::ranges::find_if(rest, [](char byte) { return byte >= 'a' && byte <= 'z'; });
  const std::string amount = terms_.number(rest.substr(0, letter - rest.begin()));
  const char unit = letter == rest.end() ? ' ' : *letter;
  if (unit == 's') return fmt::format("await dg_wait(t, {})", amount);
  if (unit == 't') return fmt::format("await dg_wait(t, {} * {})", amount, hour_in_seconds);
  const auto tenths = whole_number(amount);
  return tenths ? fmt::format("await dg_wait(t, {})", *tenths / 10.0)
                : fmt::format("await dg_wait(t, {} / 10.0)", amount);
}

Lines Commands::action(std::string_view line) {
  std::string_view rest = line;
  std::string command = take_script_command(rest);
  if (command.empty()) {
    command = to_lower(take_first_word(rest));
    const bool is_magic = command == "dg_cast" || command == "dg_affect";
    if (!is_magic && owner_ != Sort::mobile) command.clear();
    if (!is_magic && owner_ == Sort::mobile && (rest.empty() || (command != "say" && command != "emote")))
      return {fmt::format("dg_do({})", terms_.text(terms_.substitute(line)))};
  }
  if (command == "at") {
    const std::string place = thing(Sort::room, terms_.substitute(take_first_word(rest)), false);
    if (std::string_view inner = rest; take_script_command(inner) != "at" && !rest.empty()) {
      Lines there = action(rest);
      if (there.empty() || there[0].starts_with("//")) return there;
      return {fmt::format("dg_at({}, () -> {})", place, there[0])};
    }
  } else if (const auto code = command.empty() ? std::nullopt : call(command, terms_.substitute(rest))) {
    if (*code == "dg_purge(me)") return {*code, "return nil"};
    return {*code};
  }
  result_.remarks.push_back(
      {statement_->line, "lines of triggers that the game also ignores", std::string(line)});
  return {"// Does nothing: " + sanitize(line)};
}

// Gives nothing if an argument is missing.
std::optional<std::string> Commands::call(const std::string& command, std::string_view rest) {
  Lines arguments;
  const auto add_words = [&](int most) {
    for (; most > 0 && !rest.empty(); --most) arguments.push_back(terms_.value(take_first_word(rest)));
  };
  std::string_view signature;
  if (command == "dg_cast") {
    const auto open = rest.find('\'');
    if (open == std::string_view::npos) return std::nullopt;
    const auto close = std::min(rest.find('\'', open + 1), rest.size());
    arguments.push_back(terms_.text(rest.substr(open + 1, close - open - 1)));
    rest = trim(rest.substr(std::min(close + 1, rest.size())));
    signature = "V";
  } else if (command == "dg_affect") {
    signature = "vvvn";
  } else if (command == "load") {
    const std::string_view sort = take_first_word(rest);
    const bool is_mobile = is_start_of("mob", sort);
    if (rest.empty() || (!is_mobile && !is_start_of("obj", sort))) return std::nullopt;
    const std::string_view vnum = take_first_word(rest);
    const std::string kind = thing(is_mobile ? Sort::mobile : Sort::object, vnum, true);
    const bool is_named = whole_number(vnum) && kind != vnum;
    arguments.push_back(is_named ? kind : fmt::format("dg_{}({})", is_mobile ? "mobile" : "object", kind));
    add_words(2);
  } else if (command == "door") {
    arguments.push_back(thing(Sort::room, take_first_word(rest), false));
    add_words(1);
    const std::string_view part = take_first_word(rest);
    if (part.empty()) return std::nullopt;
    arguments.push_back(terms_.text(part));
    arguments.push_back(is_start_of("room", part) ? thing(Sort::room, rest, true) : terms_.value(rest));
  } else {
    signature = signatures().at(command);
  }
  for (const char letter : signature) {
    if (rest.empty() && letter >= 'a') return std::nullopt;
    if (rest.empty()) break;
    if (letter == 'v' || letter == 'V') add_words(1);
    if (letter == 'n') arguments.push_back(terms_.number(take_first_word(rest)));
    if (letter == 'r' || letter == 'g')
      arguments.push_back(thing(Sort::room, take_first_word(rest), letter == 'g'));
    if (letter == 't' || letter == 'T') arguments.push_back(terms_.text(rest));
  }
  return fmt::format("{}{}({})", command.starts_with("dg_") ? "" : "dg_", command,
                     fmt::join(arguments, ", "));
}

// Its name, if the word is the vnum of one that exists.
std::string Commands::thing(Sort sort, std::string_view word, bool is_goal) {
  const auto vnum = whole_number(word);
  const std::string name = vnum ? setting_.name_of(sort, *vnum) : "";
  if (is_goal && has_hole(word)) computed_goals_.insert(sort);
  if (is_goal && !name.empty()) result_.leads_to.insert(name);
  return name.empty() ? terms_.value(word) : name;
}

// The game wants an id here, and the package takes the thing itself too.
std::string Commands::holder(std::string_view word) {
  constexpr std::string_view id = ".dg_id";
  const std::string code = terms_.value(word);
  return code.ends_with(id) ? code.substr(0, code.size() - id.size()) : code;
}

void Commands::finish() {
  for (const Sort sort : computed_goals_) {
    for (const int number : numbers_) {
      if (std::string name = setting_.name_of(sort, number); !name.empty())
        result_.leads_to.insert(std::move(name));
    }
  }
}

}  // namespace ilk::dg
