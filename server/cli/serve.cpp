#include "server/cli/serve.hpp"

#include <unistd.h>

#include "server/accounts/inheritance.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/stored_world.hpp"
#include "server/live/console_socket.hpp"
#include "server/live/live_world.hpp"
#include "server/live/upgrader.hpp"
#include "server/log.hpp"
#include "server/net/event_loop.hpp"
#include "server/server.hpp"
#include "world/history/written.hpp"
#include "world/load/load_error.hpp"

namespace ilk {
namespace {

// Sessions wait for the ledger's tickets, except for what the clock does, and end if it cannot save.
void join(StoreLedger& ledger, LiveWorld& live, Server& server, Log& log) {
  Sessions& sessions = server.sessions();
  live.attach(sessions);
  live.on_clock_ran = [&ledger] { ledger.waive_wait_for_changes(); };
  live.pacemaker().is_store_behind = [&ledger] { return ledger.is_behind(); };
  live.pacemaker().is_store_swamped = [&ledger] { return ledger.is_swamped(); };
  ledger.on_durable = [&sessions](Ticket ticket) { sessions.durable(ticket); };
  ledger.on_failure = [&sessions, &server, &log](const std::string& error) {
    log.write("error: " + error);
    sessions.settle();
    sessions.drop_held();
    server.stop(Notice("server_cannot_save"));
  };
}

// Meets whatever could keep this program from taking over a running game, and changes nothing.
int rehearse(const ServeOptions& options, const std::function<void(World&)>& prepare) {
  const ServerOptions& server = options.server;
  if (!server.tls_cert.empty()) static_cast<void>(Certificate(server.tls_cert, server.tls_key));
  if (server.web_port) static_cast<void>(Site(server.web_folder, {}));
  const StoredWorld loaded({.world = options.world, .state = options.state, .prepare = prepare});
  return 0;
}

// On trial, there is no `handover`.
int serve(ServeOptions options, Handover* handover) {
  const bool needs_own_state = options.world.empty() || options.state.empty();
  if (options.world.empty()) options.world = data_folder() / "worlds" / "saltmarsh";
  options.server.web_folder = data_folder() / "web";
  EventLoop loop;
  Log log(STDERR_FILENO);
  // A mistyped name is to leave no state folder behind.
  if (!exists(options.world))
    refuse("cannot read {}: there is no such file or folder", options.world.string());
  if (options.state.empty()) options.state = default_state_folder(options.world);
  const auto prepare = [&options](World& world) {
    world.runtime.budget.limits.steps = options.steps == 0 ? Limits::endless : options.steps;
    world.runtime.state.quota.limits = options.quotas;
    world.runtime.random.seed(std::random_device()());
  };
  const history::Retention retention = history::read_retention(options.history);
  if (handover == nullptr) return rehearse(options, prepare);
  StoreLedger ledger(loop, options.state, retention);
  LiveWorld live(loop, log, title_of(options.world));
  Reloader reloader(loop, live, ledger, log,
                    {.files = {options.world, data_folder()},
                     .state = options.state,
                     .needs_own_state = needs_own_state,
                     .prepare = prepare},
                    handover->parcel());

  Server server(loop, live, ledger, log, options.server, handover->parcel());
  join(ledger, live, server, log);
  const ServedParts parts{loop, log, live, ledger, reloader, server};
  Admin admin(parts);
  ConsoleSocket socket(server.network(), admin, ledger.folder());
  Upgrader upgrader(parts, admin, handover->launch());
  const bool is_upgrade = handover->parcel() != nullptr;
  if (is_upgrade) upgrader.take_over(*handover, socket);
  if (options.watches_files) admin.watch_files();
  admin.back_up_daily(options.backups);
  reloader.see_off_those_cut_off();
  server.sessions().roster().remove_stale_guests();
  inherit_accounts(options.world, server.sessions().accounts(), log);
  ledger.save_now();

  log.write(fmt::format("the state is in {0}; to administer it, type: ilk console --state {1}",
                        ledger.folder().string(), for_shell(ledger.folder())));
  if (!is_upgrade) fmt::print("{}", server.announcement());
  std::fflush(stdout);
  std::clearerr(stdout);  // the log says the same, so no one need be reading
  server.run();
  ledger.save_now(Database::Fold::now);
  return 0;
}

}  // namespace

int run_serve(ServeOptions options) {
  if (answer_if_on_trial()) return serve(std::move(options), nullptr);
  Handover handover;
  try {
    return serve(std::move(options), &handover);
  } catch (const LoadError& refused) {
    handover.give_back(refused.what());
    throw;
  } catch (const std::exception& failure) {
    handover.give_back(fmt::format("error: {}\n", failure.what()));
    throw;
  }
}

}  // namespace ilk
