// The world's time, and what runs as it passes: at each instant the timers that are due, and then the
// systems whose period divides it. The scheduler does the work, in short slices, so a server can answer
// players between them.
#pragma once

#include <chrono>

#include "world/time/scheduler.hpp"

namespace ilk {

class Clock {
 public:
  Clock(Runtime& runtime, Host& host, Reporter& reporter);

  [[nodiscard]] WorldTime now() const { return now_; }
  void restore(WorldTime now) { now_ = now; }

  // When a timer that is set now falls due. Refuses what is no number of seconds, calling it `what`.
  [[nodiscard]] WorldTime due_after(const Value& seconds, std::string_view what) const;

  // For a server. Runs what is due up to `target`, skipping each period that a later one has overtaken, and
  // gives true; or false if the deadline came first, when the next call goes on from there. With nothing
  // due it only sets the time, cheaply, so call it before each command. Without its lanes, only what is
  // within its share runs.
  bool run_until(WorldTime target, std::chrono::steady_clock::time_point deadline, bool with_lanes = true);

  // When there is next something to do, if ever. Any transaction may change this.
  [[nodiscard]] std::optional<WorldTime> next_due();

  // Offline, where time moves only when asked to, and no period is skipped.
  void advance(WorldTime duration);

  // For the console: a line for each paused definition and for each function whose timers an error ended.
  [[nodiscard]] std::string report_stopped() { return scheduler.report_paused() + ended_.report(); }
  // Starts those of a function again, or with no name all, and says what it did.
  std::string resume(std::string_view name);

  // Set by a server, where `advance` is refused.
  bool is_real = false;

  Timers timers;
  ClockScheduler scheduler;

 private:
  struct System {
    Atom* function;
    WorldTime period;
  };

  bool work_towards(WorldTime target);
  void plan_systems();
  [[nodiscard]] std::vector<Atom*> functions_with_periods() const;
  [[nodiscard]] WorldTime next_run(const System& system, WorldTime target) const;
  [[nodiscard]] std::pair<Atom&, Args> tuple_of(Args call) const;
  void add_builtins();

  Runtime& runtime_;
  EndedTimers ended_;
  Dispatcher& period_;
  WorldTime now_ = 0;
  bool is_running_ = false;

  std::vector<System> systems_;
  std::uint64_t planned_version_ = 0;
};

}  // namespace ilk
