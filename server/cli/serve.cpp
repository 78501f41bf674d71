#include "server/cli/serve.hpp"

#include <unistd.h>

#include "server/cli/commands.hpp"
#include "server/live/admin.hpp"
#include "server/live/console_socket.hpp"
#include "server/live/live_world.hpp"
#include "server/log.hpp"
#include "server/net/event_loop.hpp"
#include "server/server.hpp"

namespace ilk {
namespace {

// Sessions wait for the ledger's tickets, except for what the clock does, and end if it cannot save.
void join(StoreLedger& ledger, LiveWorld& live, Server& server, Log& log) {
  Sessions& sessions = server.sessions();
  live.attach(sessions);
  live.on_clock_ran = [&ledger] { ledger.waive_wait_for_changes(); };
  live.pacemaker().is_store_behind = [&ledger] { return ledger.is_behind(); };
  ledger.on_durable = [&sessions](Ticket ticket) { sessions.durable(ticket); };
  ledger.on_failure = [&sessions, &server, &log](const std::string& error) {
    log.write("error: " + error);
    sessions.settle();
    sessions.drop_held();
    server.stop("The server cannot save, so it is stopping. What it has not answered may be lost.");
  };
}

}  // namespace

int run_serve(ServeOptions options) {
  const bool needs_own_state = options.world.empty() || options.state.empty();
  if (options.world.empty()) options.world = data_folder() / "worlds" / "saltmarsh";
  options.server.web_folder = data_folder() / "web";
  EventLoop loop;
  Log log(STDERR_FILENO);
  // A mistyped name is to leave no state folder behind.
  if (!exists(options.world))
    refuse("cannot read {}: there is no such file or folder", options.world.string());
  if (options.state.empty()) options.state = default_state_folder(options.world);
  StoreLedger ledger(loop, options.state);
  LiveWorld live(loop, log, title_of(options.world));
  Reloader reloader(live, ledger, log, {{options.world, data_folder()}, options.state, needs_own_state},
                    options.steps == 0 ? Limits::endless : options.steps, options.quotas);

  Server server(loop, live, ledger, log, options.server);
  join(ledger, live, server, log);
  Admin admin(loop, log, live, ledger, reloader, server);
  const ConsoleSocket socket(server.network(), admin, ledger.folder());
  if (options.watches_files) admin.watch_files();
  reloader.see_off_those_cut_off();
  server.sessions().roster().remove_stale_guests();
  ledger.save_now();

  log.write(fmt::format("the state is in {0}; to administer it, type: ilk console --state {0}",
                        ledger.folder().string()));
  fmt::print("{}", server.announcement());
  std::fflush(stdout);
  std::clearerr(stdout);  // the log says the same, so no one need be reading
  server.run();
  ledger.save_now();
  return 0;
}

}  // namespace ilk
