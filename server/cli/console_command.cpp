#include "server/cli/commands.hpp"
#include "server/cli/private_world.hpp"
#include "server/console/console.hpp"
#include "server/console/line_reader.hpp"

namespace ilk {

int run_console(const std::filesystem::path& world, std::uint64_t seed) {
  PrivateWorld loaded(world, stdout, Limits::none(), seed);
  Console console(loaded.world);
  LineReader input(".ilk_history", [&](std::string_view prefix) { return console.completions(prefix); });
  loaded.shows_traces = input.is_terminal();
  if (input.is_terminal())
    fmt::print("A private copy of {}: nothing here is saved. Type help, or Ctrl-D to leave.\n",
               world.string());
  while (const auto entry =
             input.entry("ilk> ", [&](std::string_view text) { return console.is_unfinished(text); })) {
    const Console::Reply reply = console.run(*entry);
    if (!reply.output.empty()) loaded.print(reply.output);
    if (!reply.error.empty()) loaded.report({reply.error, reply.trace});
    std::fflush(stdout);
  }
  return loaded.has_reported && !input.is_terminal() ? 1 : 0;
}

}  // namespace ilk
