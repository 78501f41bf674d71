// The store as a running server uses it. One batch is on its way to the disk while changes wait for the
// next, so the busier the game, the more commands share each sync.
//
//   ticket, or half a second of the clock -> gather, in slices -> the Writer -> on_durable
#pragma once

#include "server/accounts/ledger.hpp"
#include "server/limits.hpp"
#include "world/history/recorder.hpp"
#include "world/store/state_folder.hpp"
#include "world/store/writer.hpp"

namespace ilk {

class EventLoop;

class StoreLedger final : public Ledger {
 public:
  // Takes the folder for this process, or throws with the cause.
  StoreLedger(EventLoop& loop, const std::filesystem::path& folder, const history::Retention& retention);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
  [[nodiscard]] std::filesystem::path file() const { return folder() / store_file_name; }
  [[nodiscard]] const history::Retention& retention() const { return *database_.retention; }

  // Shows `use` all that is saved. Once, at the start.
  void read(const std::function<void(Image)>& use);

  // Saves this world from now on, and exchanges its Saver for the last. `saved` is all that the last has
  // saved.
  void adopt(Restored& made, history::Draft& saved, history::Load load);
  [[nodiscard]] Saver& saver() { return *saver_; }
  [[nodiscard]] Image snapshot() { return saver_->snapshot(batch_); }

  // For a load that is being prepared: keeps a copy of each batch that is written from now on.
  void keep_copies() { copies_.emplace(); }
  [[nodiscard]] Image take_copies() { return std::exchange(*copies_, {}); }
  // Those, and all that has changed since.
  [[nodiscard]] Image take_last_copies();
  void drop_copies() { copies_.reset(); }

  std::map<std::string, std::string> records() override { return std::exchange(records_, {}); }
  void put(const std::string& key, std::string value) override;
  void erase(const std::string& key) override;
  Ticket ticket() override;

  // No one is to wait for what has changed since the last ticket: the clock did it.
  void waive_wait_for_changes();

  [[nodiscard]] bool is_behind() const { return error_.empty() && saver_->is_behind(); }
  // Whether history is being made so much faster than it is written that it would fill the memory.
  [[nodiscard]] bool is_swamped() const;

  // A ticket for everything so far, whoever changed it.
  Ticket ticket_for_all();

  // `then` is told why the ticket will never be durable, or nothing once it is.
  void when_durable(Ticket ticket, std::function<void(const std::string& error)> then);

  // Waits for the disk, and throws if it fails. Play waits too.
  void save_now(Database::Fold fold = Database::Fold::when_due);
  // The same, but a failure goes to `on_failure`, and it gives false.
  [[nodiscard]] bool save_or_fail();

  // From asking for a save to its being on the disk: the last, and the worst since this was last called.
  [[nodiscard]] std::pair<Duration, Duration> take_lag() {
    return {last_lag_, std::exchange(worst_lag_, last_lag_)};
  }

  [[nodiscard]] Duration last_lag() const { return last_lag_; }

  std::function<void(Ticket)> on_durable;
  // Nothing is saved after this, and no ticket becomes durable.
  std::function<void(const std::string& error)> on_failure;

 private:
  void want_save();
  void post_step();
  Image close_batch();
  void step();
  void written();
  void fail(const std::string& error);

  EventLoop& loop_;
  StateFolder folder_;
  Database database_;
  Writer writer_;
  std::unique_ptr<Saver> saver_;
  std::unique_ptr<history::Recorder> recorder_;
  std::map<std::string, std::string> records_;

  Image batch_;
  std::optional<Image> copies_;
  Ticket open_ = 1;  // the batch's
  std::uint64_t changes_seen_ = 0;
  bool has_new_records_ = false;
  bool has_unawaited_changes_ = false;
  bool is_step_posted_ = false;
  std::optional<TimePoint> wanted_since_;
  std::optional<TimePoint> writing_since_;  // when the batch that the Writer has was first wanted
  TimePoint last_save_;
  Duration last_lag_{};
  Duration worst_lag_{};
  std::string error_;
  std::multimap<Ticket, std::function<void(const std::string&)>> waiting_;
};

}  // namespace ilk
