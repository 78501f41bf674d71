// A system may change a million numbers a second, and history keeps one such change an hour for each. So a
// number has a mark: the change that last recorded it, and a bit for each function of the clock that has been
// recorded changing it this hour. A command's change wipes the mark, so the history has exactly what that
// left.
//
// In the past, a call that was left out seems to have come just after its numbers were last recorded. So it
// is left out only if it changed nothing else, and all of them were last recorded by one change. Then every
// past has all of the call or none, and totals balance. An entity's fields share one mark, its *habit*: when
// the clock's change to one is recorded, the others are restated.
//
// Likewise a timer that only sets itself again is recorded the first time, and then once an hour.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "world/time/clock.hpp"

namespace ilk::history {

class Thinner {
 public:
  using Write = std::pair<const ilk::Change*, State::Overwritten>;
  using TimerChange = std::pair<const Timer*, bool>;  // and whether it was added

  explicit Thinner(const Table& table) : table_(table) {}

  // For each transaction. `by_clock` is its function, or null if it is to be kept whole.
  void begin(const Atom* by_clock, const Clock& clock, std::uint64_t code_version);
  [[nodiscard]] bool is_thinning() const { return bit_ != 0; }

  // For each call, in order. If it is to be recorded after all, so is any later one that shares a number.
  bool can_spare(std::span<const Write> call, bool changed_more);

  // The same for one field's part of a batch, where each entity's changes are a call of their own. Gives
  // whether all are habits; if not, ask again of each once the whole batch has been seen.
  bool sift(std::span<const ilk::Change> changes, const Dispatcher& field);

  // Sifting costs several times what a batch does. So the stamp of a batch that has been spared is vouched
  // for: each saved number that bears it is a habit of that function. A later batch that overwrites only
  // such numbers is spared at a glance. That holds only while no habit is waiting to be recorded.
  void vouch_for(std::uint64_t stamp);
  [[nodiscard]] bool is_vouched_for(std::span<const ilk::Change> batch) const;

  // Once all have been seen, for what is recorded: the writes to one tuple, or to one entity's fields. Gives
  // the ids of the fields that must be restated, which last until the next call.
  std::span<const std::uint32_t> mark(std::span<const Write> writes);

  // Whether all that they do is that a timer sets itself again.
  [[nodiscard]] static bool only_rearms(std::span<const TimerChange> timers);
  // Takes out a timer's setting itself again, if that need not be recorded.
  void thin(std::vector<TimerChange>& timers);

 private:
  using Serial = std::uint32_t;  // of a transaction, within the hour; none is 0
  using HabitId = std::uint16_t;
  using Habit = std::vector<std::pair<std::uint32_t, std::uint8_t>>;  // fields, in order, with their bits
  struct Mark {
    Serial recorded_in = 0;
    std::uint8_t bits = 0;
  };
  // A stamp, and the bit of the function that wrote it, or zero once it is taken back.
  using Voucher = std::pair<std::uint64_t, std::uint8_t>;

  // Added to a habit's id while a change to the entity is waiting to be recorded.
  static constexpr HabitId is_broken = 0x8000;

  [[nodiscard]] bool is_in_habit(HabitId habit, std::uint32_t field) const;
  [[nodiscard]] Serial last_recorded(const Write& write) const;
  void wipe(const Write& write);
  void mark_others(std::span<const Write> writes);
  void mark_fields(const Entity& entity, std::span<const Write> writes);
  [[nodiscard]] HabitId id_of(const Habit& habit);
  void end_habit(const Entity& entity, const Habit& habit);

  const Table& table_;
  std::deque<Voucher> vouched_;   // by rising stamp
  Lookup<HabitId> habit_of_;      // by entity index
  Lookup<Serial> recorded_in_;    // the same
  std::vector<Habit> habits_{1};  // by id
  std::map<Habit, HabitId> habit_ids_;
  std::unordered_map<std::size_t, Mark> of_others_;  // by a hash: tuples, containers and their elements
  Lookup<std::uint8_t> bits_;                        // by function
  std::uint64_t last_old_timer_ = 0;                 // that was set before this hour
  std::unordered_set<std::uint64_t> new_timers_;     // set since, and not by themselves
  unsigned functions_met_ = 0;
  std::uint8_t bit_ = 0;  // this transaction's, if it has one
  Serial serial_ = 0;
  std::pair<WorldTime, std::uint64_t> epoch_;

  // Kept only for their room.
  Habit habit_;
  std::vector<std::uint32_t> restated_;
};

}  // namespace ilk::history
