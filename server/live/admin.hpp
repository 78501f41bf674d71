// The console of a world that is served. Each visitor through the socket has a Console, with variables of
// its own, and admins in the game share one more.
#pragma once

#include <list>

#include "server/console/console.hpp"
#include "server/live/backups.hpp"
#include "server/live/historian.hpp"
#include "server/live/profiler.hpp"
#include "server/live/recent_errors.hpp"
#include "server/live/reloader.hpp"
#include "server/session/game.hpp"

namespace ilk {

class Admin {
 public:
  using Answer = std::function<void(const Console::Reply&)>;

  explicit Admin(const ServedParts& parts);

  // It follows each reload for as long as it lasts.
  [[nodiscard]] std::shared_ptr<Console> open_console();

  // Answers once all that the entry did is on the disk. Paths in it start from `folder`.
  void run(Console& console, std::string_view entry, const std::filesystem::path& folder, Answer answer);

  // To every console, present and to come.
  void add_command(const Console::Command& command);
  // For a command that takes time: its entry is answered by this alone. In the game there is none.
  [[nodiscard]] Answer take_answer() { return std::exchange(answer_, nullptr); }
  // Whether an entry awaits the disk, or another thread is reading the store or loading a world.
  [[nodiscard]] bool is_busy() const {
    return unanswered_ > 0 || errands_.is_busy() || parts_.reloader.is_busy();
  }

  void back_up_daily(std::size_t count) { backups_.make_daily(count); }

  // Reloads whenever the files are saved.
  void watch_files();

 private:
  Console::Reply run_now(const std::function<Console::Reply()>& entry);
  void answer_when_durable(Console::Reply reply, Answer answer);
  Finish put_off();
  [[nodiscard]] std::string author() const;
  void back_up(std::string_view file);
  Game::Administered run_in_game(std::string_view entry);
  void add_metrics();
  void reload(bool is_asked_for, Finish finish);
  std::string end_reload(const std::function<std::string()>& swap);
  std::string stats();
  std::string profile(std::string_view arguments);

  ServedParts parts_;
  std::list<std::weak_ptr<Console>> consoles_;
  std::vector<Console::Command> added_commands_;
  // Of the entry that is running.
  Answer answer_;
  std::filesystem::path folder_;
  bool is_put_off_ = false;

  std::size_t unanswered_ = 0;
  Errands errands_{parts_.loop, parts_.ledger};
  Backups backups_{parts_.loop, parts_.log, parts_.ledger, errands_};
  Historian historian_;
  std::shared_ptr<Console> in_game_;
  Profiler profiler_;
  RecentErrors errors_;
  std::uint64_t error_count_ = 0;
  std::deque<std::pair<TimePoint, std::uint64_t>> command_counts_;  // one a second, for the last few
};

}  // namespace ilk
