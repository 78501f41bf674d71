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

Upgrader::Upgrader(const ServedParts& parts, Admin& admin, Launch launch)
    : parts_(parts), admin_(admin), launch_(std::move(launch)) {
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
  parts_.server.sessions().log_deed("asked for an upgrade to " + launch_.program);
  attempt_ = {admin_.take_answer(), program_stamp(), parts_.reloader.stamps()};
  parts_.loop.post([this] { step(); });
  return "The new program is being tried. You will be told how it went.";
}

void Upgrader::step() {
  if (!attempt_) return;
  Console::Reply refusal;
  try {
    return parts_.loop.after(advance(*attempt_), [this] { step(); });
  } catch (const LoadError& refused) {
    refusal = tell_of_refusal(refused);
  } catch (const std::exception& failure) {
    refusal = tell_of_refusal(LoadError(fmt::format("error: {}\n", failure.what())));
  }
  parts_.server.network().freeze(false);
  parts_.server.sessions().hold_logins(false);
  if (attempt_->answer) attempt_->answer(refusal);
  attempt_.reset();
}

Duration Upgrader::advance(Attempt& attempt) {
  if (parts_.server.is_stopping()) throw std::runtime_error("the server is stopping");
  const TimePoint now = std::chrono::steady_clock::now();
  if (attempt.patience_ends == TimePoint()) {
    if (!attempt.trial) attempt.trial = std::make_unique<Trial>(launch_);
    if (!attempt.trial->has_passed()) return upgrade_poll;
    attempt.trial.reset();
    attempt.patience_ends = now + patience_with_logins;
  }
  Sessions& sessions = parts_.server.sessions();
  const bool is_busy = admin_.is_busy();
  if (is_busy) attempt.patience_ends = now + patience_with_logins;
  sessions.hold_logins(!is_busy);
  const bool must_wait = is_busy || (sessions.is_checking_passwords() && now < attempt.patience_ends);
  parts_.server.network().freeze(!must_wait);
  if (must_wait) return upgrade_poll;
  if (!parts_.server.network().is_still()) return {};
  replace_program(attempt);
}

void Upgrader::replace_program(const Attempt& attempt) {
  if (program_stamp() != attempt.program_stamp || parts_.reloader.stamps() != attempt.file_stamps)
    throw std::runtime_error(
        "the program or the world's files changed while they were being tried; try again");
  const TimePoint paused_at = std::chrono::steady_clock::now();
  World& world = parts_.live.world();
  world.clock.scheduler.finish_systems();
  parts_.server.sessions().settle();
  const Rows transients = parts_.ledger.saver().transients();
  if (!parts_.ledger.save_or_fail()) throw std::runtime_error("the server cannot save");
  const auto pack = [&](Parcel& parcel, Relay& relay) {
    parcel.carried("paused_at", paused_at);
    pack_unsaved(parcel, world, transients);
    parcel.carry("server", parts_.server);
    parts_.server.network().pack(parcel, relay);
  };
  parts_.reloader.end_thread();
  // That process never returns to anything that uses the world.
  hand_over(launch_, pack, [&world] {
    keep_free_pages(false);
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
  parts_.live.host().alert("refused an upgrade: " + refused.gist());
  const std::string report = refused.what();
  if (std::ranges::count(report, '\n') > 1) parts_.log.write(report);
  return {.error = "upgrade refused: " + refused.gist(), .trace = report};
}

void Upgrader::take_over(Handover& handover, ConsoleSocket& socket) {
  Parcel* parcel = handover.parcel();
  parcel->carry("server", parts_.server);
  parts_.server.network().unpack(*parcel);
  parts_.live.world().players.release_messages();
  match_players_to_sessions();

  // By the time that the loop runs, all that the load has changed is saved.
  parts_.loop.post(
      [this, &socket, refusal = handover.refusal(), paused_at = parcel->carried<TimePoint>("paused_at")] {
        if (!refusal.empty()) return socket.answer_those_waiting(tell_of_refusal(LoadError(refusal)));
        const std::string pause =
            fmt::format("with a pause of {} ms",
                        (std::chrono::steady_clock::now() - paused_at) / std::chrono::milliseconds(1));
        parts_.live.host().alert("finished an upgrade, " + pause + '.');
        socket.answer_those_waiting(
            {.output = fmt::format("{}Upgraded, {}.", parts_.reloader.first_plan(), pause)});
      });
  handover.finish();
  // The relays of earlier programs are this process's children.
  parts_.loop.every(std::chrono::seconds(1), [this] {
    while (!attempt_ && waitpid(-1, nullptr, WNOHANG) > 0) continue;
  });
}

// The new files may have retired a character.
void Upgrader::match_players_to_sessions() {
  Sessions& sessions = parts_.server.sessions();
  Players& players = parts_.live.world().players;
  std::set<Character> online;
  for (const Value& player : players.online()) online.insert(player.number());
  for (const auto& session : sessions.all()) {
    if (session->character && online.erase(*session->character) == 0) session->end();
  }
  for (const Character alone : online) parts_.live.disconnect(alone);
}

}  // namespace ilk
