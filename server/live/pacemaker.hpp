// Keeps a world's clock in step with real time. What is due runs in slices of a millisecond, and the
// network is read between them, so a system over many entities does not hold up a player's command.
#pragma once

#include <functional>

#include "server/limits.hpp"
#include "world/time/clock.hpp"

namespace ilk {

class EventLoop;

class Pacemaker {
 public:
  // The two are called around each slice, at least ten times a second.
  Pacemaker(EventLoop& loop, std::function<void()> before_slice, std::function<void()> after_slice)
      : loop_(loop), before_slice_(std::move(before_slice)), after_slice_(std::move(after_slice)) {}

  // While this says so, work that has had its share waits. It could change the world faster than the store
  // gathers it, and the store would then have to take all at once.
  std::function<bool()> is_store_behind = [] { return false; };
  // While this does, all of the clock's work waits.
  std::function<bool()> is_store_swamped = [] { return false; };

  // From now on, and from the time that this clock shows.
  void drive(Clock& clock);

  // Around a transaction: brings `now()` up to date without running anything, and then looks for new timers.
  void before_work();
  void after_work();

 private:
  [[nodiscard]] WorldTime world_time(TimePoint real) const;
  void set_alarm(WorldTime due, Duration least_wait);
  void beat();

  EventLoop& loop_;
  std::function<void()> before_slice_;
  std::function<void()> after_slice_;
  Clock* clock_ = nullptr;
  TimePoint real_start_;
  WorldTime world_start_ = 0;
  WorldTime due_ = 0;
  std::uint64_t alarm_ = 0;  // only the latest counts
};

}  // namespace ilk
