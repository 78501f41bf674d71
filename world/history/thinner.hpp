// A system may change a million numbers a second, and history keeps one such change an hour for each. So a
// value has a mark, with a bit for each function of the clock that has been recorded changing it this hour.
// Any other change wipes the mark: what a command left, the history therefore has exactly. Likewise a timer
// that only sets itself again is recorded the first time, and then once an hour.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "world/time/clock.hpp"

namespace ilk::history {

class Thinner {
 public:
  // For each transaction. `by_clock` is its function, or null if it is to be kept whole.
  void begin(const Atom* by_clock, const Clock& clock, std::uint64_t code_version);

  // Whether the change need not be recorded.
  bool can_spare(const ilk::Change& change, const State::Overwritten& overwritten);
  // Takes out a timer's setting itself again, if that need not be recorded.
  using TimerChange = std::pair<const Timer*, bool>;  // and whether it was added
  void thin(std::vector<TimerChange>& timers);

  // How many of the next changes can be spared too, for being to the field that this spared one was to.
  [[nodiscard]] std::size_t count_spare(std::span<const ilk::Change> next, const ilk::Change& spared,
                                        const Dispatcher& field) const;

 private:
  bool is_repeat(std::uint8_t& mark) const { return (std::exchange(mark, mark | bit_) & bit_) != 0; }

  std::vector<Lookup<std::uint8_t>> of_fields_;              // by function, and entity index
  std::unordered_map<std::size_t, std::uint8_t> of_others_;  // by a hash
  Lookup<std::uint8_t> bits_;                                // by function
  std::uint64_t last_old_timer_ = 0;                         // that was set before this hour
  std::unordered_set<std::uint64_t> new_timers_;             // set since, and not by themselves
  unsigned functions_met_ = 0;
  std::uint8_t bit_ = 0;  // this transaction's, if it has one
  std::pair<WorldTime, std::uint64_t> epoch_;
};

}  // namespace ilk::history
