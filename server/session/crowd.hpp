// Tells a crowd that types at a human pace, whose lines can wait a moment to be run together, from a few
// players, who would gain nothing by that, and from those who type as fast as they are answered.
#pragma once

#include "server/limits.hpp"

namespace ilk {

class Crowd {
 public:
  // `previous` is when the same player's line before this one ran.
  void note_line(TimePoint now, TimePoint previous) {
    if (now >= end_) {
      was_at_ease_ = now < end_ + period && at_ease_ >= std::max(least_lines, hurried_);
      end_ = now + period;
      at_ease_ = hurried_ = 0;
    }
    ++(now < previous + hurried_gap ? hurried_ : at_ease_);
  }

  [[nodiscard]] bool is_at_ease(TimePoint now) const { return was_at_ease_ && now < end_ + period; }

 private:
  static constexpr std::chrono::milliseconds period{200};
  static constexpr std::chrono::milliseconds hurried_gap{20};
  static constexpr int least_lines = 24;  // in a period

  TimePoint end_;  // of the period that is being counted
  int at_ease_ = 0;
  int hurried_ = 0;
  bool was_at_ease_ = false;  // in the period before
};

}  // namespace ilk
