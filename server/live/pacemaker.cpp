#include "server/live/pacemaker.hpp"

#include "server/net/event_loop.hpp"

namespace ilk {
namespace {

using WorldSpan = std::chrono::duration<WorldTime, std::ratio<1, time_a_second>>;

constexpr std::chrono::milliseconds clock_slice{1};
// Waking costs more than most timers do, so those that fall due this close together share one beat.
constexpr std::chrono::milliseconds shortest_beat{4};
// Changes of period, and the console's timers, are noticed this soon.
constexpr WorldTime longest_sleep = time_a_second / 10;

}  // namespace

void Pacemaker::drive(Clock& clock) {
  clock_ = &clock;
  clock.is_real = true;
  real_start_ = std::chrono::steady_clock::now();
  world_start_ = clock.now();
  set_alarm(world_start_, {});
}

void Pacemaker::before_work() {
  const TimePoint now = std::chrono::steady_clock::now();
  const WorldTime target = std::min(world_time(now), due_ - 1);
  if (WorldSpan(target - clock_->now()) >= clock_slice) clock_->run_until(target, now);
}

void Pacemaker::after_work() {
  const Timer* first = clock_->timers.first();
  if (first != nullptr && first->due < due_) set_alarm(first->due, {});
}

WorldTime Pacemaker::world_time(TimePoint real) const {
  return world_start_ + std::chrono::floor<WorldSpan>(real - real_start_).count();
}

void Pacemaker::set_alarm(WorldTime due, Duration least_wait) {
  due_ = due;
  const WorldSpan wait(due - world_time(std::chrono::steady_clock::now()));
  loop_.after(std::max(std::chrono::ceil<Duration>(wait), least_wait), [this, alarm = ++alarm_] {
    if (alarm == alarm_) beat();
  });
}

void Pacemaker::beat() {
  if (is_store_swamped()) return set_alarm(due_, shortest_beat);
  const TimePoint start = std::chrono::steady_clock::now();
  const WorldTime target = world_time(start);
  before_slice_();
  const bool has_caught_up = clock_->run_until(target, start + clock_slice, !is_store_behind());
  after_slice_();
  // One call cannot be sliced. After a long one, players get a moment before the next.
  const Duration took = std::chrono::steady_clock::now() - start;
  const WorldTime latest = target + longest_sleep;
  const Duration rest = took > 2 * clock_slice ? took / 4 : has_caught_up ? shortest_beat - took : Duration();
  set_alarm(std::min(clock_->next_due().value_or(latest), latest), rest);
}

}  // namespace ilk
