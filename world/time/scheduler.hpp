// Runs the timers and systems that are due, so that no definition can hold up the others.
//
//   the line     due timers in the order set, then due systems. While it has work, nothing else runs and the
//                clock waits.
//   the lanes    the work of each definition that has used up its share of the line. They run when the line
//                is empty, whichever has had the fewest steps first, and the clock goes on meanwhile.
//
// Only a server has lanes; offline, time can wait. Shares are counted in steps, so a busy machine changes no
// order. A definition that keeps passing a limit is paused: systems leave it out, and its timers stay in a
// lane that does not run. None of this is saved, and any new code starts it all afresh.
#pragma once

#include <deque>
#include <list>

#include "functions/vm/system_run.hpp"
#include "world/reporter.hpp"
#include "world/time/ended_timers.hpp"

namespace ilk {

class ClockScheduler {
 public:
  // It keeps the last two, which are the clock's.
  ClockScheduler(Runtime& runtime, Host& host, Reporter& reporter, Timers& timers, EndedTimers& ended,
                 const WorldTime& now, const bool& has_lanes)
      : runtime_(runtime),
        host_(host),
        reporter_(reporter),
        timers_(timers),
        ended_(ended),
        now_(now),
        has_lanes_(has_lanes) {}

  // Puts a run of the system at the end of the line. What is still busy from the last period skips this one.
  void start(Atom& system, WorldTime period);

  // Each does a little, and gives false if it had nothing to do.
  bool work_on_line();
  bool work_on_lanes();

  [[nodiscard]] bool has_work();
  [[nodiscard]] bool has_line() const { return !line_.empty(); }

  // The line has caught up with the time, so each definition has its share again.
  void rest();

  // Before a reload: finishes the runs that will not take long.
  void finish_systems();
  void abandon_systems();

  // Reports how a call ended, and pauses its definition if that keeps passing a limit.
  void judge(const Outcome& outcome, Atom& function, const Definition* definition,
             const Timer* timer = nullptr);
  [[nodiscard]] bool is_paused(const Definition* definition) const;

  // The definition that a call starts with, if it starts with one.
  [[nodiscard]] const Definition* owner_of(Atom& function, Args arguments);

  // Tells the actor of a waiting call how it failed or erred, and gives whether that was a failure and was
  // heard.
  std::function<bool(const Value& actor, const Outcome&)> tell;

  // While `advance` runs: the stamp with which it began. See State::merge_into.
  std::optional<Stamp> merged_into;

  // A line for each paused definition.
  [[nodiscard]] std::string report_paused();
  // Starts a function's paused definitions again, or with no name all, and gives their number.
  std::size_t resume(std::string_view name);

 private:
  // One call of this many steps is felt: half a millisecond.
  static constexpr std::int64_t steps_of_a_slow_call = 200'000;

  // A time that a definition passed a limit, and its timer if it had one.
  struct Strike {
    WorldTime at;
    Atom* function;
    std::optional<std::vector<Value>> arguments;
  };
  struct Account {
    std::uint64_t rest = 0;                    // the one since which `spent` counts
    std::int64_t spent = 0;                    // by its timers, in the line
    Timers::Queue queue = Timers::main_queue;  // or the one where its timers are set aside
    std::deque<Strike> strikes;
    std::string why_paused;  // empty unless it is
  };
  // Some of a system's run. A definition is named here only to be compared: it may have been forgotten.
  struct Job {
    Atom* system;
    WorldTime period;
    const Definition* owner = nullptr;  // none for what is left once the costly ones have been split off
    bool has_only_owner = false;
    bool has_begun = false;
    std::unique_ptr<SystemRun> run;  // planned when its turn comes
    std::int64_t spent = 0;          // since it began, or was last split
    std::int64_t last_slice = 0;
    bool has_missed_period = false;
    bool is_wary = false;  // it has split off a slow definition, and may have more

    [[nodiscard]] bool is_over() const { return has_begun && (!run || run->is_finished()); }
  };
  // It has a job, or else its definition's timers.
  struct Lane {
    std::int64_t spent;
    std::optional<Job> job;
    const Definition* timers_of = nullptr;
  };
  // A definition, and the steps that one call of it took.
  struct Cost {
    const Definition* definition = nullptr;
    std::int64_t steps = 0;
  };

  // scheduler.cpp
  void notice_new_code();
  [[nodiscard]] std::int64_t share() const;
  [[nodiscard]] static std::int64_t steps_of(const Outcome& outcome, std::int64_t counted);
  std::int64_t take_timer(const Timer& timer);
  std::int64_t run_timer(const Timer& timer, const Definition* owner);
  bool call(const Timer& timer);
  void pause(const Definition& definition, Account& account, const Outcome& outcome);
  void close_queue(Account& account);
  void each_job(const std::function<void(Job&)>& visit);

  // system_jobs.cpp
  std::int64_t work_on(Job& job);
  void plan(Job& job);
  Cost run_slice(Job& job);
  Cost run_measured_call(Job& job);
  void split(Job& job, Cost cost);

  Runtime& runtime_;
  Host& host_;
  Reporter& reporter_;
  Timers& timers_;
  EndedTimers& ended_;
  const WorldTime& now_;
  const bool& has_lanes_;

  std::deque<Job> line_;
  std::list<Lane> lanes_;
  std::int64_t spent_in_line_ = 0;  // since the last rest
  std::int64_t lanes_front_ =
      0;  // what the lane that is furthest behind has spent, and a new one starts with
  std::uint64_t rests_ = 0;
  std::vector<Stretch> stretches_;  // of the last slice

  // Emptied whenever the code changes, so each of these definitions is there.
  std::unordered_map<const Definition*, Account> accounts_;
  std::vector<const Definition*> paused_;  // in the order of pausing
  std::uint64_t version_ = 0;
};

}  // namespace ilk
