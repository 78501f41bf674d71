// A timer that sets itself again is a loop, and one error would end it for good. So it is kept, as a timer of
// `ended_timer(f, x…)` that never falls due. As a timer it is saved, and goes when an argument is destroyed.
#pragma once

#include "world/time/timers.hpp"

namespace ilk {

class EndedTimers {
 public:
  EndedTimers(Runtime& runtime, Timers& timers) : runtime_(runtime), timers_(timers) {}

  // These three are part of the transaction that is open.
  void keep_if_repeating(Atom& function, Args arguments, WorldTime now);
  void forget(Atom& function, Args arguments);
  // Sets a function's timers again, or with no name everyone's, and gives their number.
  std::size_t resume(std::string_view name, WorldTime due);

  // A line for each function that has some.
  [[nodiscard]] std::string report() const;

 private:
  [[nodiscard]] bool may_repeat(Atom& function, Args arguments);

  Runtime& runtime_;
  Timers& timers_;
  std::uint64_t version_ = 0;                         // of the table
  std::unordered_map<const void*, bool> may_repeat_;  // by function, or by the piece of a function value
};

}  // namespace ilk
