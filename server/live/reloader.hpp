// Makes the served world from its files: at the start with what is saved, and on `reload` with a snapshot
// of the running one. The new world takes over only once it is whole.
#pragma once

#include "server/live/store_ledger.hpp"
#include "world/history/draft.hpp"

namespace ilk {

class LiveWorld;
class Log;
class Parcel;

class Reloader {
 public:
  using Stamps =
      std::vector<std::tuple<std::filesystem::path, std::filesystem::file_time_type, std::uintmax_t>>;

  // Starts the world, or throws a LoadError. With a `handover`, messages are held back: see unsaved.hpp.
  Reloader(LiveWorld& live, StoreLedger& ledger, Log& log, RestoreOptions options, Parcel* handover);
  [[nodiscard]] const std::string& first_plan() const { return first_plan_; }

  // Runs `disconnected` for those who were playing when the server last ended, and are not now.
  void see_off_those_cut_off();

  // Gives lines that say what became of saved things, or throws a LoadError. If no one has asked for it, a
  // new `migrate` or `retire` is not applied, and the log has the plan.
  std::string reload(const std::string& author, bool is_asked_for);

  // The same with no new files, and with a draft of the world that `change` has rewritten.
  std::string rewrite(history::Load load, const std::function<void(history::Draft&)>& change);

  // Whether the files have changed since they were read, and have then stayed the same between two calls.
  [[nodiscard]] bool have_files_settled();
  [[nodiscard]] Stamps stamps() const;

  // Called with the new world, while the old one is still there.
  std::function<void(World&)> on_swap;

 private:
  [[nodiscard]] Restored make_world(const Image& saved, const RestoreOptions& options);
  [[nodiscard]] Image snapshot();
  [[nodiscard]] RestoreOptions reloading() const;
  std::string take_over(Restored made, const Image& saved, history::Load load);

  LiveWorld& live_;
  StoreLedger& ledger_;
  Log& log_;
  RestoreOptions options_;
  std::vector<std::uint64_t> cut_off_;
  std::vector<std::filesystem::path> paths_;
  std::string first_plan_;
  Stamps read_;    // by the last try
  Stamps loaded_;  // by the last that succeeded
  Stamps last_seen_;
};

}  // namespace ilk
