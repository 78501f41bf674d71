#include "server/live/reloader.hpp"

#include "functions/finally.hpp"
#include "server/accounts/saved_accounts.hpp"
#include "server/live/live_world.hpp"
#include "server/live/unsaved.hpp"
#include "server/log.hpp"
#include "world/files/files.hpp"

namespace ilk {

Reloader::Reloader(LiveWorld& live, StoreLedger& ledger, Log& log, RestoreOptions options, Parcel* handover)
    : live_(live), ledger_(ledger), log_(log), options_(std::move(options)) {
  ledger.read([&](const Image& saved) {
    if (saved.facts.size() == 0) log_.write("nothing is saved yet, so the world begins afresh");
    SavedAccounts known(saved.records);
    live_.host().lend(&known.accounts);
    const Finally take_back([this] { live_.host().lend(nullptr); });
    if (handover == nullptr)
      return void(take_over(make_world(saved, options_), saved, {history::by_server, "start"}));
    RestoreOptions upgrading = options_;
    upgrading.files.is_hurried = true;
    upgrading.take_over = [handover](World& world) { unpack_players(*handover, world); };
    first_plan_ = take_over(make_world(with_transients(saved, *handover), upgrading), saved,
                            {history::by_server, "upgrade"});
  });
}

void Reloader::see_off_those_cut_off() {
  for (const std::uint64_t number : cut_off_) {
    if (Entity* character = live_.world().runtime.entities.find(number)) {
      if (live_.world().players.is_connected(*character)) continue;
      live_.world().runtime.changes.note(*character);
    }
    live_.disconnect(number);
  }
}

Image Reloader::snapshot() {
  live_.world().clock.scheduler.finish_systems();
  return ledger_.snapshot();
}

RestoreOptions Reloader::reloading() const {
  RestoreOptions options = options_;
  options.running = &live_.world();
  options.files.is_hurried = true;
  return options;
}

std::string Reloader::rewrite(history::Load load, const std::function<void(history::Draft&)>& change) {
  if (stamps() != loaded_) refuse("the world's files have changed since they were loaded, so `reload` first");
  const Image saved = snapshot();
  history::Draft draft(saved);
  change(draft);
  load.rewritten = draft.changes();
  load.is_of_files = false;
  Restored made = make_world(merged(saved, load.rewritten), reloading());
  std::string remarks = take_over(std::move(made), saved, std::move(load));
  live_.world().players.release_messages();
  return remarks;
}

std::string Reloader::reload(const std::string& author, bool is_asked_for) {
  read_ = stamps();
  RestoreOptions options = reloading();
  options.is_asked_for = is_asked_for;
  const Image saved = snapshot();
  Restored made = make_world(saved, options);
  if (!made.world) {
    log_.write(fmt::format(
        "the files have a new `migrate` or `retire`, and wait for `reload` in the console. The plan:\n{}",
        made.plan));
    return made.plan;
  }
  std::string remarks = take_over(std::move(made), saved, {author, "reload"});
  live_.world().players.release_messages();
  log_.write("reloaded");
  return remarks;
}

// A running world is untouched until the new one is whole, so it can go on if there is no room for both.
Restored Reloader::make_world(const Image& saved, const RestoreOptions& options) try {
  return restore_world(live_.host(), saved, options);
} catch (const std::bad_alloc&) {
  throw LoadError("error: there is not enough memory to load the world\n");
}

std::string Reloader::take_over(Restored made, const Image& saved, history::Load load) {
  if (load.is_of_files && !made.world->admits_players()) {
    made.plan += "warning: no one can play, for the world does not define `new_player`; `use stock` does\n";
  }
  if (!made.plan.empty()) log_.write(made.plan);
  ledger_.adopt(made, saved, std::move(load));
  if (on_swap) on_swap(*made.world);
  live_.adopt(std::move(made.world));
  cut_off_ = std::move(made.connected);
  if (std::exchange(paths_, made.paths) != made.paths) read_ = stamps();
  loaded_ = read_;
  return std::move(made.plan);
}

Reloader::Stamps Reloader::stamps() const {
  Stamps stamps;
  std::error_code missing;  // an editor may be replacing it just now
  for (const std::filesystem::path& package : paths_) {
    try {
      for (const auto& file :
           is_directory(package, missing) ? files_below(package, {".ilk", ".json"}) : std::vector{package}) {
        stamps.emplace_back(file, last_write_time(file, missing), file_size(file, missing));
      }
    } catch (const Error&) {
      stamps.emplace_back(package, std::filesystem::file_time_type(), 0);
    }
  }
  return stamps;
}

bool Reloader::have_files_settled() {
  const Stamps before = std::exchange(last_seen_, stamps());
  return last_seen_ != read_ && last_seen_ == before;
}

}  // namespace ilk
