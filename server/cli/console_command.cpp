#include "functions/text/pieces.hpp"
#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/stored_world.hpp"
#include "server/console/history_requests.hpp"
#include "server/console/interruption.hpp"
#include "server/console/line_reader.hpp"
#include "server/console/remote_console.hpp"
#include "world/files/files.hpp"
#include "world/store/state_folder.hpp"

namespace ilk {
namespace {

// An entry may be pasted from a transcript, where each of its lines starts with `@`.
std::string without_marks(std::string_view entry) {
  if (!entry.starts_with('@')) return std::string(entry);
  std::string bare;
  while (!entry.empty()) {
    if (entry.starts_with('@')) entry.remove_prefix(entry.starts_with("@ ") ? 2 : 1);
    bare.append(take_until('\n', entry)).append(entry.empty() ? "" : "\n");
  }
  return bare;
}

bool is_state_folder(const std::filesystem::path& folder) {
  std::error_code unreadable;
  return exists(folder / store_file_name, unreadable);
}

// Reads and runs entries until the input ends. `has_erred` may also be set by the world meanwhile. On a
// terminal, Ctrl-C empties `budget`, if there is one.
template <class AnyConsole>
int converse(AnyConsole& console, const std::string& banner, bool& shows_traces, bool& has_erred,
             Budget* budget = nullptr) {
  LineReader input(".ilk_history", [&](std::string_view prefix) { return console.completions(prefix); });
  shows_traces = input.is_terminal();
  if (input.is_terminal()) fmt::print("{} Type help, or Ctrl-D to leave.\n", banner);
  while (const auto entry = input.entry(
             "ilk> ", [&](std::string_view text) { return console.is_unfinished(without_marks(text)); })) {
    // In a script these are names like any other: stock has both.
    if (input.is_terminal() && (trim(*entry) == "quit" || trim(*entry) == "exit")) break;
    std::optional<Interruption> interruption;
    if (input.is_terminal() && budget != nullptr) interruption.emplace(*budget);
    const Console::Reply reply = console.run(without_marks(*entry));
    if (!reply.output.empty()) fmt::print("{}\n", without_styles(reply.output));
    std::fflush(stdout);
    if (reply.error.empty()) continue;
    has_erred = true;
    print_error({reply.error, reply.trace}, shows_traces);
  }
  return has_erred && !input.is_terminal() ? 1 : 0;
}

}  // namespace

int run_console(const std::filesystem::path& world, std::uint64_t seed) {
  if (is_state_folder(world) && files_below(world, {".ilk", ".json"}).empty())
    refuse("{} holds a saved game, and no world; to join its server, type: ilk console --state {}",
           world.string(), for_shell(world));
  // Loading keeps the limits, so that a runaway `created` is reported here as it is everywhere.
  PrivateWorld loaded(world, stdout, Limits(), seed);
  loaded.world.runtime.budget.limits = Limits::none();
  Console console(loaded.world);
  return converse(console, fmt::format("A private copy of {}: nothing here is saved.", world.string()),
                  loaded.shows_traces, loaded.has_reported, &loaded.world.runtime.budget);
}

int run_stored_console(const std::filesystem::path& world, const std::filesystem::path& state,
                       const std::string& at, std::uint64_t seed) {
  const StoredOptions options{.world = world, .state = state, .at = at, .output = stdout};
  StoredWorld stored(options);
  stored.bring_players_online();
  fmt::print(stderr, "{}", stored.restored.plan);
  World& copy = *stored.restored.world;
  copy.runtime.budget.limits = Limits::none();
  copy.runtime.random.seed(seed);
  Console console(copy);
  console.add_command({history_usage, history_help, [&](std::string_view text) {
                         const history::Legend legend(copy, *stored.restored.saver);
                         history::Query query = read_history_query(text, console.entries(), legend);
                         const std::uint64_t last = stored.past
                                                        ? stored.past->last.number
                                                        : ClockFact::of(stored.present()).history.last;
                         query.until.number = std::min(query.until.number, last);
                         std::string lines;
                         look_at_store(options.store(), [&](Database& store) {
                           lines = history::Listing(store, query).lines(legend);
                         });
                         return lines;
                       }});
  const std::string banner =
      fmt::format("A private copy of {} as {}: nothing here is saved.", world.string(),
                  stored.past ? "it was after " + stored.past->moment() : "it is saved");
  return converse(console, banner, stored.shows_traces, stored.has_reported, &copy.runtime.budget);
}

int run_live_console(const std::filesystem::path& state) {
  if (is_directory(state) && !is_state_folder(state)) {
    if (const std::filesystem::path meant = default_state_folder(state); is_state_folder(meant))
      refuse("nothing is saved in {}; for the state of that world, type: ilk console --state {}",
             state.string(), for_shell(meant));
  }
  RemoteConsole console(state);
  bool shows_traces = false;
  bool has_erred = false;
  return converse(console, "The running world: what you change here is saved.", shows_traces, has_erred);
}

}  // namespace ilk
