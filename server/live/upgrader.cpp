#include "server/live/upgrader.hpp"

#include <sys/wait.h>

#include "atoms/allocator.hpp"
#include "atoms/pages.hpp"
#include "server/live/console_socket.hpp"
#include "server/live/live_world.hpp"
#include "server/live/unsaved.hpp"
#include "server/log.hpp"
#include "server/net/event_loop.hpp"
#include "server/server.hpp"
#include "world/load/load_error.hpp"

namespace ilk {
namespace {

constexpr std::chrono::milliseconds upgrade_poll{10};
// Longer than a wrong password delays the next.
constexpr Duration patience_with_logins = max_login_delay + std::chrono::seconds(2);

}  // namespace

Upgrader::Upgrader(EventLoop& loop, Log& log, LiveWorld& live, StoreLedger& ledger, Reloader& reloader,
                   Server& server, Admin& admin, Launch launch)
    : loop_(loop),
      log_(log),
      live_(live),
      ledger_(ledger),
      reloader_(reloader),
      server_(server),
      admin_(admin),
      launch_(std::move(launch)) {
  admin.add_command({"upgrade",
                     "Starts the program that is now at the server's path, with everyone still connected.",
                     [this](std::string_view rest) {
                       if (!rest.empty())
                         refuse("`upgrade` takes nothing after it; it starts {}", launch_.program);
                       return begin();
                     }});
}

std::string Upgrader::begin() {
  if (attempt_) refuse("an upgrade is already under way");
  server_.sessions().log_deed("asked for an upgrade to " + launch_.program);
  attempt_ = {admin_.take_answer(), program_stamp(), reloader_.stamps()};
  loop_.post([this] { step(); });
  return "The new program is being tried. You will be told how it went.";
}

void Upgrader::step() {
  if (!attempt_) return;
  Console::Reply refusal;
  try {
    return loop_.after(advance(*attempt_), [this] { step(); });
  } catch (const LoadError& refused) {
    refusal = tell_of_refusal(refused);
  } catch (const std::exception& failure) {
    refusal = tell_of_refusal(LoadError(fmt::format("error: {}\n", failure.what())));
  }
  server_.network().freeze(false);
  server_.sessions().hold_logins(false);
  if (attempt_->answer) attempt_->answer(refusal);
  attempt_.reset();
}

Duration Upgrader::advance(Attempt& attempt) {
  if (server_.is_stopping()) throw std::runtime_error("the server is stopping");
  const TimePoint now = std::chrono::steady_clock::now();
  if (attempt.patience_ends == TimePoint()) {
    if (!attempt.trial) attempt.trial = std::make_unique<Trial>(launch_);
    if (!attempt.trial->has_passed()) return upgrade_poll;
    attempt.trial.reset();
    attempt.patience_ends = now + patience_with_logins;
  }
  Sessions& sessions = server_.sessions();
  const bool is_busy = admin_.is_busy();
  if (is_busy) attempt.patience_ends = now + patience_with_logins;
  sessions.hold_logins(!is_busy);
  const bool must_wait = is_busy || (sessions.is_checking_passwords() && now < attempt.patience_ends);
  server_.network().freeze(!must_wait);
  if (must_wait) return upgrade_poll;
  if (!server_.network().is_still()) return {};
  replace_program(attempt);
}

void Upgrader::replace_program(const Attempt& attempt) {
  if (program_stamp() != attempt.program_stamp || reloader_.stamps() != attempt.file_stamps)
    throw std::runtime_error(
        "the program or the world's files changed while they were being tried; try again");
  const TimePoint paused_at = std::chrono::steady_clock::now();
  World& world = live_.world();
  world.clock.scheduler.finish_systems();
  server_.sessions().settle();
  const Rows transients = ledger_.saver().transients();
  if (!ledger_.save_or_fail()) throw std::runtime_error("the server cannot save");
  const auto pack = [&](Parcel& parcel, Relay& relay) {
    parcel.carried("paused_at", paused_at);
    pack_unsaved(parcel, world, transients);
    parcel.carry("server", server_);
    server_.network().pack(parcel, relay);
  };
  // That process never returns to anything that uses the world.
  hand_over(launch_, pack, [&world] {
    stop_keeping_free_pages();
    std::destroy_at(&world);
    release_free_pages();
  });
}

std::string Upgrader::program_stamp() const {
  std::error_code missing;
  const auto [device, inode] = identity_of(launch_.program);
  return fmt::format("{} {} {}", device, inode,
                     std::filesystem::last_write_time(launch_.program, missing).time_since_epoch().count());
}

Console::Reply Upgrader::tell_of_refusal(const LoadError& refused) {
  live_.host().alert("refused an upgrade: " + refused.gist());
  const std::string report = refused.what();
  if (std::ranges::count(report, '\n') > 1) log_.write(report);
  return {.error = "upgrade refused: " + refused.gist(), .trace = report};
}

void Upgrader::take_over(Handover& handover, ConsoleSocket& socket) {
  Parcel* parcel = handover.parcel();
  parcel->carry("server", server_);
  server_.network().unpack(*parcel);
  live_.world().players.release_messages();
  match_players_to_sessions();

  // By the time that the loop runs, all that the load has changed is saved.
  loop_.post([this, &socket, refusal = handover.refusal(),
              paused_at = parcel->carried<TimePoint>("paused_at")] {
    if (!refusal.empty()) return socket.answer_those_waiting(tell_of_refusal(LoadError(refusal)));
    const std::string pause =
        fmt::format("with a pause of {} ms",
                    (std::chrono::steady_clock::now() - paused_at) / std::chrono::milliseconds(1));
    live_.host().alert("finished an upgrade, " + pause + '.');
    socket.answer_those_waiting({.output = fmt::format("{}Upgraded, {}.", reloader_.first_plan(), pause)});
  });
  handover.finish();
  // The relays of earlier programs are this process's children.
  loop_.every(std::chrono::seconds(1), [this] {
    while (!attempt_ && waitpid(-1, nullptr, WNOHANG) > 0) continue;
  });
}

// The new files may have retired a character.
void Upgrader::match_players_to_sessions() {
  Sessions& sessions = server_.sessions();
  Players& players = live_.world().players;
  std::set<Character> online;
  for (const Value& player : players.online()) online.insert(player.number());
  for (const auto& session : sessions.all()) {
    if (session->character && online.erase(*session->character) == 0) session->end();
  }
  for (const Character alone : online) live_.disconnect(alone);
}

}  // namespace ilk
