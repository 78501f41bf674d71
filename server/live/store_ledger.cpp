#include "server/live/store_ledger.hpp"

#include <csignal>

#include "server/net/event_loop.hpp"

namespace ilk {
namespace {

constexpr std::chrono::microseconds gathering_slice{500};
constexpr std::chrono::milliseconds clock_changes_wait{500};
// With no change at all, the time itself is saved at every other look.
constexpr std::chrono::milliseconds bare_clock_wait = clock_changes_wait * 3 / 2;

// History that waits for the Writer: some seconds of its work.
constexpr std::size_t most_unwritten_history = 32'000'000;

}  // namespace

StoreLedger::StoreLedger(EventLoop& loop, const std::filesystem::path& folder,
                         const history::Retention& retention)
    : loop_(loop),
      folder_(folder),
      database_(file(), Database::Access::write),
      writer_(database_, [this] { loop_.post([this] { written(); }); }) {
  database_.retention = retention;
  // A limit on the size of files is then an error like a full disk, and is told of like one.
  std::signal(SIGXFSZ, SIG_IGN);
  loop.every(clock_changes_wait, [this] {
    if (has_unawaited_changes_ || std::chrono::steady_clock::now() - last_save_ > bare_clock_wait)
      want_save();
  });
}

void StoreLedger::read(const std::function<void(Image)>& use) {
  try {
    Image image = database_.read();
    image.records.each([this](const Row& row) { records_.emplace(row.name, *row.value); });
    use(std::move(image));
  } catch (const Damage& damage) {
    database_.refuse_damaged(damage.what());
  }
}

void StoreLedger::adopt(Restored& made, history::Draft& saved, history::Load load) {
  recorder_ = std::make_unique<history::Recorder>(made, saved, std::move(load), retention());
  saver_.swap(made.saver);
  changes_seen_ = saver_->change_count();
  has_new_records_ = true;  // whoever asked for a reload waits for the rows that it made
  want_save();
}

Image StoreLedger::close_batch() {
  if (copies_) append(*copies_, batch_);
  return std::exchange(batch_, {});
}

Image StoreLedger::take_last_copies() {
  saver_->gather(batch_);
  append(*copies_, batch_);
  return *std::exchange(copies_, std::nullopt);
}

void StoreLedger::put(const std::string& key, std::string value) {
  batch_.records.put(key, value);
  has_new_records_ = true;
}

void StoreLedger::erase(const std::string& key) {
  batch_.records.erase(key);
  has_new_records_ = true;
}

Ticket StoreLedger::ticket() {
  if (!has_new_records_ && changes_seen_ == saver_->change_count()) return 0;
  return ticket_for_all();
}

Ticket StoreLedger::ticket_for_all() {
  want_save();
  has_new_records_ = false;
  changes_seen_ = saver_->change_count();
  return error_.empty() ? open_ : 0;
}

bool StoreLedger::is_swamped() const {
  return error_.empty() && saver_->unsaved.changes.byte_count() > most_unwritten_history;
}

void StoreLedger::waive_wait_for_changes() {
  has_unawaited_changes_ |= std::exchange(changes_seen_, saver_->change_count()) != saver_->change_count();
}

void StoreLedger::when_durable(Ticket ticket, std::function<void(const std::string&)> then) {
  if (ticket == open_) want_save();
  ticket == 0 ? then(error_) : void(waiting_.emplace(ticket, std::move(then)));
}

void StoreLedger::want_save() {
  if (!wanted_since_) wanted_since_ = std::chrono::steady_clock::now();
  post_step();
}

void StoreLedger::post_step() {
  if (!wanted_since_ || writing_since_ || !error_.empty() || std::exchange(is_step_posted_, true)) return;
  loop_.post([this] { step(); });
}

void StoreLedger::step() {
  is_step_posted_ = false;
  const TimePoint now = std::chrono::steady_clock::now();
  if (!saver_->gather(batch_, now + gathering_slice)) return post_step();
  writer_.start(close_batch());
  writing_since_ = std::exchange(wanted_since_, std::nullopt);
  has_unawaited_changes_ = false;
  last_save_ = now;
  ++open_;
}

void StoreLedger::written() {
  if (const std::string error = writer_.finish(); !error.empty()) {
    fail(error);
  } else {
    last_lag_ = std::chrono::steady_clock::now() - *writing_since_;
    worst_lag_ = std::max(worst_lag_, last_lag_);
    on_durable(open_ - 1);
  }
  writing_since_.reset();
  while (!waiting_.empty() && (waiting_.begin()->first < open_ || !error_.empty())) {
    waiting_.extract(waiting_.begin()).mapped()(error_);
  }
  post_step();
}

void StoreLedger::fail(const std::string& error) {
  if (error_.empty()) on_failure(error);
  error_ = error;
}

bool StoreLedger::save_or_fail() {
  try {
    save_now();
  } catch (const std::exception& failure) {
    fail(failure.what());
  }
  return error_.empty();
}

void StoreLedger::save_now(Database::Fold fold) {
  if (const std::string error = error_.empty() ? writer_.finish() : error_; !error.empty())
    throw std::runtime_error(error);
  saver_->gather(batch_);
  database_.write(close_batch(), fold);
}

}  // namespace ilk
