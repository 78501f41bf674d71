#include "server/play/stage.hpp"

#include "functions/syntax/lexer.hpp"
#include "functions/text/pieces.hpp"
#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "world/commands/words.hpp"

namespace ilk {

std::optional<Cue> Cue::parse(std::string_view line) {
  const std::string_view mark = line.substr(0, line.find_first_of(" \t"));
  const std::string text(line.substr(std::min(line.size(), mark.size() + 1)));
  if (mark == "@") return Cue{"", text};
  if (mark == ">") return Cue{std::string(Stage::tester), text};
  const std::string name = to_lower(mark.substr(0, mark.size() - 1));
  return mark.ends_with('>') && is_name(name) ? std::optional(Cue{name, text}) : std::nullopt;
}

std::string Cue::written() const {
  if (!who.empty()) return fmt::format("{}> {}", who == Stage::tester ? "" : who, text);
  std::string lines = "@ ";
  for (const char byte : text) lines += byte == '\n' ? "\n@ " : std::string(1, byte);
  return lines;
}

std::string Cue::viewer() const { return who.empty() ? std::string(Stage::tester) : who; }

std::string written(const Stage::Line& line, const Cue& cue) {
  const std::string text = without_styles(line.text);
  if (line.who.empty()) return "// " + text;
  return line.who == cue.viewer() ? text : fmt::format("{}| {}", line.who, text);
}

Stage::Stage(const LoadOptions& options, std::uint64_t seed, Limits limits, Watcher* watcher) {
  if (watcher != nullptr) world_.runtime.vm.watch(watcher);
  world_.runtime.random.seed(seed);
  world_.runtime.budget.limits = limits;
  const Loaded loaded = load_world(world_, options);
  if (loaded.diagnostics.has_errors()) throw LoadError(loaded.diagnostics.errors(world_.runtime.sources));
  console_.add_command({"grant NAME ROLE", "Makes a player a guest, player, builder or admin.",
                        [this](std::string_view arguments) { return grant(arguments); }});
}

std::vector<Stage::Line> Stage::open() {
  if (world_.admits_players()) join(std::string(tester));
  return finish();
}

bool Stage::join(const std::string& who) {
  Actor& actor = actors_[who];
  if (actor.is_connected) return true;
  if (actor.number == 0 || world_.runtime.entities.find(actor.number) == nullptr) {
    const Entity* character = world_.admits_players() ? world_.create_character(capitalize(who)) : nullptr;
    if (character == nullptr) return false;
    names_[actor.number = character->number] = who;
  }
  actor.is_connected = true;
  world_.connect(actor.number);
  return true;
}

std::vector<Stage::Line> Stage::perform(const Cue& cue) {
  cue_ = cue;
  if (cue.who.empty()) {
    const Console::Reply reply = console_.run(cue.text);
    if (!reply.output.empty()) print(reply.output);
    if (!reply.error.empty()) report({reply.error, reply.trace});
    return finish();
  }
  const bool has_joined = join(cue.who);
  for (Line& line : lines_) {
    if (!line.who.empty())
      line = {"", written(line, cue), line.is_error};  // the arrival is no part of the reply
  }
  if (has_joined) {
    world_.input(actors_[cue.who].number, sanitize(cue.text));
  } else {
    print(fmt::format("error: {} cannot play: {}", capitalize(cue.who),
                      world_.admits_players() ? "`new_player` made no character"
                                              : "the world does not define `new_player`"));
  }
  return finish();
}

std::vector<Stage::Line> Stage::finish() {
  while (!leaving_.empty()) {
    const std::uint64_t number = leaving_.front();
    leaving_.erase(leaving_.begin());
    Actor& actor = actors_[names_[number]];
    if (!std::exchange(actor.is_connected, false)) continue;
    world_.disconnect(number);
    if (actor.role == "guest") world_.destroy_character(number);
  }
  return std::exchange(lines_, {});
}

std::string Stage::grant(std::string_view arguments) {
  const std::string name = to_lower(take_first_word(arguments));
  const std::string role = to_lower(arguments);
  constexpr std::array<std::string_view, 4> roles{"guest", "player", "builder", "admin"};
  if (!is_name(name) || std::ranges::count(roles, role) == 0)
    refuse("write `grant NAME ROLE`, with guest, player, builder or admin");
  actors_[name].role = role;
  return "";
}

bool Stage::is_playing(std::string_view who) const {
  const auto actor = actors_.find(who);
  return actor != actors_.end() && actor->second.is_connected;
}

std::string Stage::prompt() {
  return is_playing(tester) ? world_.prompt(actors_.find(tester)->second.number).as_string() : "> ";
}

void Stage::show(const std::string& who, std::string_view text) {
  for (std::size_t end = 0; end != std::string_view::npos;
       text.remove_prefix(std::min(end + 1, text.size()))) {
    end = text.find('\n');
    lines_.push_back({who, std::string(text.substr(0, end))});
  }
}

void Stage::send(std::uint64_t player, const std::string& text) { show(names_[player], text); }

void Stage::apologize(std::uint64_t player, const std::string& text) {
  send(player, text);
  lines_.back().is_apology = true;
}

// A player is told only that something went wrong, so there the cause is a remark.
void Stage::report(const ErrorReport& error) {
  const std::size_t first = lines_.size();
  show(cue_.who.empty() ? cue_.viewer() : "", "error: " + error.summary);
  lines_[first].is_error = true;
  if (!error.trace.empty() && !cue_.who.empty())
    show("", std::string_view(error.trace).substr(0, error.trace.size() - 1));
}

std::string_view Stage::role(std::uint64_t player) {
  const auto name = names_.find(player);
  return name == names_.end() ? std::string_view() : actors_[name->second].role;
}

std::optional<std::uint64_t> Stage::character(std::string_view name) {
  const auto actor =
      std::ranges::find(actors_, fold(name), [](const auto& each) { return fold(each.first); });
  return actor == actors_.end() || actor->second.number == 0 ? std::nullopt
                                                             : std::optional(actor->second.number);
}

}  // namespace ilk
