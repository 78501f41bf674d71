// The store as a running server uses it. One batch is on its way to the disk while changes wait for the
// next, so the busier the game, the more commands share each sync.
//
//   ticket, or half a second of the clock -> gather, in slices -> the Writer -> on_durable
#pragma once

#include "server/accounts/ledger.hpp"
#include "server/limits.hpp"
#include "world/store/saver.hpp"
#include "world/store/state_folder.hpp"
#include "world/store/writer.hpp"

namespace ilk {

class EventLoop;

class StoreLedger final : public Ledger {
 public:
  // Takes the folder for this process, or throws with the cause.
  StoreLedger(EventLoop& loop, const std::filesystem::path& folder);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }

  // Shows `use` all that is saved. Once, at the start.
  void read(const std::function<void(const Image&)>& use);

  // Saves this world from now on: the one from `read`, or one from a snapshot of the last.
  void adopt(std::unique_ptr<Saver> saver);
  [[nodiscard]] Image snapshot() { return saver_->snapshot(batch_); }

  std::map<std::string, std::string> records() override { return std::exchange(records_, {}); }
  void put(const std::string& key, std::string value) override;
  void erase(const std::string& key) override;
  Ticket ticket() override;

  // No one is to wait for what has changed since the last ticket: the clock did it.
  void waive_wait_for_changes();

  [[nodiscard]] bool is_behind() const { return error_.empty() && saver_->is_behind(); }

  // A ticket for everything so far, whoever changed it.
  Ticket ticket_for_all();

  // `then` is told why the ticket will never be durable, or nothing once it is.
  void when_durable(Ticket ticket, std::function<void(const std::string& error)> then);

  // Waits for the disk, and throws if it fails. For before the loop runs, and after.
  void save_now();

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
  void step();
  void written();

  EventLoop& loop_;
  StateFolder folder_;
  Database database_;
  Writer writer_;
  std::unique_ptr<Saver> saver_;
  std::map<std::string, std::string> records_;

  Image batch_;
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
