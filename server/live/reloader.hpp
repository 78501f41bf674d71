// Makes the served world from its files and its store: at the start, and again for `reload`, `undo` and
// `restore`. Play goes on while the next world is prepared, which takes over only once it is whole.
//
//   load thread      read the store, link, restore    catch up ...                          free the last
//   world's thread   play on, and copy each batch ............... catch up, run hooks, swap
//
// If it cannot catch up, it begins again. For the last try, play waits.
#pragma once

#include "server/live/file_stamps.hpp"
#include "server/live/load_thread.hpp"
#include "server/live/store_ledger.hpp"
#include "world/history/successor.hpp"

namespace ilk {

class LiveWorld;
class Log;
class Parcel;

// Runs the rest of a console's entry that was put off, and answers with what that gives or throws.
using Finish = std::function<void(const std::function<std::string()>& rest)>;

class Reloader {
 public:
  struct Request {
    history::Load load;
    // Called once, later. Its `rest` gives lines that say what became of saved things, or throws a LoadError
    // or what `change` has thrown.
    Finish finish;
    // For `undo` and `restore`, which load no new files: rewrites a draft of the world. It is called more
    // than once, and the last counts.
    std::function<void(history::Draft&)> change;
    // If no one has asked for it, a new `migrate` or `retire` is not applied, and the log has the plan.
    bool is_asked_for = true;
  };

  // Starts the world, or throws a LoadError. With a `handover`, messages are held back: see unsaved.hpp.
  Reloader(EventLoop& loop, LiveWorld& live, StoreLedger& ledger, Log& log, RestoreOptions options,
           Parcel* handover);
  [[nodiscard]] const std::string& first_plan() const { return first_plan_; }

  // Runs `disconnected` for those who were playing when the server last ended, and are not now.
  void see_off_those_cut_off();

  // Each waits for those before it.
  void ask(Request request);
  [[nodiscard]] bool is_busy() const { return !requests_.empty(); }
  // Before a fork that is to free the world.
  void end_thread() { thread_.end(); }

  // Whether the files have changed since they were read, and have then stayed the same between two calls.
  [[nodiscard]] bool have_files_settled();
  [[nodiscard]] FileStamps stamps() const { return loaded_.renewed(); }

  // Called with the new world, while the old one is still there.
  std::function<void(World&)> on_swap;

 private:
  // Of the first request. The load thread has it, and the world's leaves it alone, while that has work.
  struct Attempt {
    RestoreOptions options;
    bool is_rewrite = false;
    Image rewritten;
    int tries = 0;
    int rounds = 0;
    std::uint64_t next_entity = 0;  // as this try began
    FileStamps stamps;
    std::optional<history::Successor> next;
    bool has_caught_up = false;
    Restored last;  // the world that has been replaced
  };
  using Step = void (Reloader::*)();

  // The steps of a request, in order.
  void begin();
  void try_again();
  void prepare();
  void catch_up();
  void judge_round();
  void swap();
  void end();

  void take(Step step, const std::exception_ptr& thrown = nullptr);
  void take_when_durable(Step step);
  void take_after(EventLoop::Task work, Step step);

  void load_from_store();
  [[nodiscard]] Image rewrite();
  void refuse_edited_files() const;
  std::string pause_and_swap();
  [[nodiscard]] bool catch_up_for_good();
  std::string take_over(Restored made, history::Load load);
  void set_memory_limit(std::size_t more_megabytes);

  EventLoop& loop_;
  LiveWorld& live_;
  StoreLedger& ledger_;
  Log& log_;
  RestoreOptions options_;
  std::vector<std::uint64_t> cut_off_;
  std::string first_plan_;
  std::set<std::string> warned_;
  FileStamps read_;    // by the last try
  FileStamps loaded_;  // by the last that succeeded
  FileStamps last_seen_;
  std::size_t usual_megabytes_ = 0;
  std::deque<Request> requests_;
  std::unique_ptr<Attempt> attempt_;
  LoadThread thread_{loop_};
};

}  // namespace ilk
