#include "server/live/reloader.hpp"

#include <sstream>

#include "atoms/allocator.hpp"
#include "atoms/pages.hpp"
#include "functions/finally.hpp"
#include "server/accounts/saved_accounts.hpp"
#include "server/live/errands.hpp"
#include "server/live/live_world.hpp"
#include "server/live/unsaved.hpp"
#include "server/log.hpp"

namespace ilk {
namespace {

// One more is usual where the files have a new entity and play creates things, and then there is room for
// both.
constexpr int most_tries = 4;
constexpr std::uint64_t least_spare_numbers = 100;

// Each round of catching up takes what has changed during the last. A world that changes faster never ends
// them.
constexpr int most_rounds = 6;
constexpr std::size_t bytes_of_a_short_round = std::size_t{64} << 10U;

// A running world is untouched until the new one is whole, so it can go on whatever the system refuses.
std::string unless_system_fails(const std::function<std::string()>& load) try {
  return load();
} catch (const std::bad_alloc&) {
  throw LoadError("error: there is not enough memory to load the world\n");
} catch (const std::system_error& failure) {
  throw LoadError(fmt::format("error: {}\n", failure.what()));
}

// The first line of each warning that the last load did not give, wherever it now stands.
std::string news_among(const std::string& warnings, std::set<std::string>& known) {
  const std::set<std::string> before = std::exchange(known, {});
  std::string news;
  std::istringstream lines(warnings);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t label = line.find("warning: ");
    if (label == std::string::npos || line.starts_with(' ')) continue;
    if (!before.contains(*known.insert(line.substr(label)).first)) news += line + '\n';
  }
  return news;
}

}  // namespace

Reloader::Reloader(EventLoop& loop, LiveWorld& live, StoreLedger& ledger, Log& log, RestoreOptions options,
                   Parcel* handover)
    : loop_(loop), live_(live), ledger_(ledger), log_(log), options_(std::move(options)) {
  options_.files.before_package = [this](const std::filesystem::path& path) { attempt_->stamps.add(path); };
  attempt_ = std::make_unique<Attempt>();
  attempt_->options = options_;
  attempt_->options.files.is_hurried = handover != nullptr;
  keep_free_pages(false);
  ledger.read([&](Image saved) {
    if (saved.facts.size() == 0) log_.write("nothing is saved yet, so the world begins afresh");
    SavedAccounts known(saved.records);
    live_.host().lend(&known.accounts);
    const Finally take_back([this] { live_.host().lend(nullptr); });
    first_plan_ = unless_system_fails([&] {
      thread_.run_and_wait(
          [&] { attempt_->next.emplace(live_.host(), std::move(saved), attempt_->options); });
      Loading& loading = attempt_->next->loading();
      if (handover == nullptr) return take_over(loading.finish(), {history::by_server, "start"});
      const auto unpack = [handover](World& world) { unpack_players(*handover, world); };
      return take_over(loading.finish(unpack_transients(*handover), unpack), {history::by_server, "upgrade"});
    });
  });
  usual_megabytes_ = live_.world().runtime.state.quota.limits.megabytes;
  requests_.emplace_back();
  end();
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

void Reloader::ask(Request request) {
  requests_.push_back(std::move(request));
  if (requests_.size() == 1) loop_.post([this] { take(&Reloader::begin); });
}

// Whatever has been thrown, by the last step or by this, ends the request.
void Reloader::take(Step step, const std::exception_ptr& thrown) {
  std::exception_ptr cause = thrown;
  try {
    if (!cause) return (this->*step)();
  } catch (...) {
    cause = std::current_exception();
  }
  requests_.front().finish(
      [&] { return unless_system_fails([&]() -> std::string { std::rethrow_exception(cause); }); });
  end();
}

void Reloader::take_when_durable(Step step) {
  ledger_.when_durable(ledger_.ticket_for_all(), [this, step](const std::string& error) {
    loop_.post(
        [this, step, error] { take(step, error.empty() ? nullptr : std::make_exception_ptr(Error(error))); });
  });
}

void Reloader::take_after(EventLoop::Task work, Step step) {
  thread_.run(std::move(work), [this, step](const std::exception_ptr& thrown) { take(step, thrown); });
}

void Reloader::begin() {
  const Request& request = requests_.front();
  attempt_ = std::make_unique<Attempt>();
  attempt_->options = options_;
  attempt_->options.is_asked_for = request.is_asked_for;
  set_memory_limit(resident_bytes() >> 20U);
  keep_free_pages(false);
  attempt_->is_rewrite = request.change != nullptr;
  refuse_edited_files();
  try_again();
}

void Reloader::try_again() {
  Attempt& attempt = *attempt_;
  const std::uint64_t next_entity = live_.world().runtime.entities.next_number();
  if (attempt.next && attempt.next->loading().has_new_entities() && next_entity > attempt.next_entity)
    attempt.options.spare_numbers = least_spare_numbers + 4 * (next_entity - attempt.next_entity);
  attempt.next_entity = next_entity;
  attempt.rounds = 0;
  attempt.has_caught_up = false;
  if (++attempt.tries > most_tries) return swap();
  if (attempt.is_rewrite) attempt.rewritten = history::Successor::foreseeable(rewrite());
  static_cast<void>(ledger_.saver().transients());  // so that the store has their symbols
  // From before the store is read, or a batch could fall between.
  ledger_.when_durable(ledger_.ticket_for_all(),
                       [this](const std::string& /*error*/) { ledger_.keep_copies(); });
  take_when_durable(&Reloader::prepare);
}

void Reloader::prepare() {
  const auto get_ready = [this] {
    load_from_store();
    attempt_->next->loading().warm_up();
    attempt_->has_caught_up = true;
  };
  take_after(get_ready, &Reloader::judge_round);
}

// On the load thread.
void Reloader::load_from_store() {
  attempt_->next.reset();
  begin_fresh_pages();
  attempt_->stamps = read_.renewed();  // should the store fail, `--watch` is not to try for ever
  Image saved;
  read_served_store(ledger_.file(), [&](Database& store) { saved = store.read(); });
  attempt_->stamps = {};
  attempt_->next.emplace(live_.host(), std::move(saved), attempt_->options, attempt_->rewritten);
  refuse_edited_files();
}

void Reloader::catch_up() {
  Image batch = ledger_.take_copies();
  const std::size_t bytes =
      batch.entities.byte_count() + batch.tuples.byte_count() + batch.timers.byte_count();
  attempt_->rounds =
      bytes < bytes_of_a_short_round && attempt_->rounds > 0 ? most_rounds : attempt_->rounds + 1;
  take_after(
      [this, batch = std::move(batch)]() mutable {
        attempt_->has_caught_up = attempt_->next->catch_up(std::move(batch));
      },
      &Reloader::judge_round);
}

void Reloader::judge_round() {
  if (!attempt_->has_caught_up) return try_again();
  attempt_->rounds < most_rounds ? take_when_durable(&Reloader::catch_up) : swap();
}

void Reloader::swap() {
  requests_.front().finish([this] { return unless_system_fails([this] { return pause_and_swap(); }); });
  end();
}

std::string Reloader::pause_and_swap() {
  World& last = live_.world();
  last.clock.scheduler.finish_systems();
  const Rows transients = ledger_.saver().transients();
  if (attempt_->is_rewrite) attempt_->rewritten = rewrite();
  if (!attempt_->has_caught_up || !catch_up_for_good()) {
    if (!ledger_.save_or_fail()) refuse("the store cannot be written");
    attempt_->options.spare_numbers = 0;
    attempt_->options.files.is_hurried = true;
    thread_.run_and_wait([this] { load_from_store(); });
  }
  Restored made = attempt_->next->loading().finish(transients, [&](World& next) {
    next.runtime.state.quota.limits = last.runtime.state.quota.limits;  // its hooks run beside both worlds
    next.take_over_from(last);
  });
  if (!made.world) {
    log_.write(
        "the files have a new `migrate` or `retire`, and wait for `reload` in the console. The plan:\n" +
        made.plan);
    return made.plan;
  }
  history::Load& load = requests_.front().load;
  load.rewritten = std::move(attempt_->rewritten);
  load.is_of_files = !attempt_->is_rewrite;
  std::string remarks = take_over(std::move(made), std::move(load));
  set_memory_limit(resident_bytes() / 2 >> 20U);
  live_.world().players.release_messages();
  if (!attempt_->is_rewrite) log_.write("reloaded");
  return remarks;
}

bool Reloader::catch_up_for_good() {
  return attempt_->next->catch_up(ledger_.take_last_copies()) &&
         (!attempt_->is_rewrite || attempt_->next->rewrite(attempt_->rewritten));
}

Image Reloader::rewrite() {
  const Image present = ledger_.snapshot();
  history::Draft draft(present);
  requests_.front().change(draft);
  return draft.changes();
}

void Reloader::refuse_edited_files() const {
  if (attempt_->is_rewrite && stamps() != loaded_)
    refuse("the world's files have changed since they were loaded, so `reload` first");
}

std::string Reloader::take_over(Restored made, history::Load load) {
  if (load.is_of_files && !made.world->admits_players()) {
    made.plan += "warning: no one can play, for the world does not define `new_player`; `use stock` does\n";
  }
  made.plan += news_among(made.warnings, warned_);
  if (!made.plan.empty()) log_.write(made.plan);
  ledger_.adopt(made, attempt_->next->saved(), std::move(load));
  static_cast<void>(std::exchange(ledger_.saver().program.definitions, {}));  // the next load reads the store
  if (on_swap) on_swap(*made.world);
  attempt_->last = {live_.adopt(std::move(made.world)), std::move(made.saver)};
  cut_off_ = std::move(made.connected);
  loaded_ = attempt_->stamps;
  return std::move(made.plan);
}

void Reloader::end() {
  ledger_.drop_copies();
  if (!attempt_->is_rewrite) read_ = std::move(attempt_->stamps);
  const auto free_all = [this] {
    attempt_.reset();
    release_free_pages();
  };
  thread_.run(free_all, [this](const std::exception_ptr& /*thrown*/) {
    release_free_pages();  // of what play made in the last world
    keep_free_pages(true);
    set_memory_limit(0);
    requests_.pop_front();
    if (!requests_.empty()) take(&Reloader::begin);
  });
}

// The limit is on all of the program's memory, and play is not to be refused for what a second world takes.
void Reloader::set_memory_limit(std::size_t more_megabytes) {
  live_.world().runtime.state.quota.limits.megabytes =
      usual_megabytes_ == 0 ? 0 : usual_megabytes_ + more_megabytes;
}

bool Reloader::have_files_settled() {
  if (is_busy()) return false;
  const FileStamps before = std::exchange(last_seen_, read_.renewed());
  return last_seen_ != read_ && last_seen_ == before;
}

}  // namespace ilk
