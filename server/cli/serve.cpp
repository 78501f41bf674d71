#include "server/cli/serve.hpp"

#include <unistd.h>

#include "server/cli/commands.hpp"
#include "server/live/admin.hpp"
#include "server/live/live_world.hpp"
#include "server/log.hpp"
#include "server/net/event_loop.hpp"
#include "server/server.hpp"
#include "world/load/load.hpp"
#include "world/load/load_error.hpp"

namespace ilk {
namespace {

class UnsavedLedger final : public Ledger {
 public:
  std::map<std::string, std::string> records() override { return {}; }
  void put(const std::string&, std::string) override {}
  void erase(const std::string&) override {}
  Ticket ticket() override { return 0; }
};

std::string title_of(const std::filesystem::path& world) {
  return std::filesystem::weakly_canonical(world).stem().string();
}

std::unique_ptr<World> load_to_serve(Host& host, const ServeOptions& options) {
  auto world = std::make_unique<World>(host);
  world->runtime.budget.limits.steps = options.steps == 0 ? Limits::endless : options.steps;
  world->runtime.random.seed(std::random_device()());
  const Loaded loaded = load_world(*world, {options.world, data_folder()});
  if (loaded.diagnostics.has_errors()) throw LoadError(loaded.diagnostics.errors(world->runtime.sources));
  if (!world->admits_players()) {
    host.print("warning: no one can play, for the world does not define `new_player`; `use stock` does");
  }
  return world;
}

}  // namespace

int run_serve(ServeOptions options) {
  if (options.world.empty()) options.world = data_folder() / "worlds" / "saltmarsh";
  options.server.web_folder = data_folder() / "web";
  EventLoop loop;
  Log log(STDERR_FILENO);
  UnsavedLedger ledger;
  LiveWorld live(loop, log, title_of(options.world));
  live.adopt(load_to_serve(live.host(), options));

  Server server(loop, live, ledger, log, options.server);
  live.attach(server.sessions());
  server.sessions().roster().remove_stale_guests();
  Console console(live.world());
  connect_console(console, live, server.sessions());

  fmt::print("{}", server.announcement());
  std::fflush(stdout);
  server.run();
  return 0;
}

}  // namespace ilk
