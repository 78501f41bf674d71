// Turns what transactions have changed into rows: one for each entity, however often it changed.
//
// A long list is worked through a little at a time, with transactions in between. Whatever they touch is
// listed again, so once the list is empty the batch holds the world exactly as it stands.
#pragma once

#include <chrono>
#include <deque>

#include "world/store/codec.hpp"
#include "world/world.hpp"

namespace ilk {

[[nodiscard]] inline bool is_transient(const Function& function) {
  return function.field && function.field->is_transient;
}

class Saver {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  // The world is to be restored from this image, and is watched only after `watch`.
  Saver(World& world, const Image& saved);
  void watch();

  // Rises with every change that is to be saved.
  [[nodiscard]] std::uint64_t change_count() const { return world_.runtime.changes.count(); }

  // Adds to the batch, and gives true once it may be written; or false if the deadline came first.
  bool gather(Image& batch, Deadline deadline = Deadline::max());
  // Whether the world keeps changing faster than it is gathered, so that soon a round will not pause.
  [[nodiscard]] bool is_behind() const;

  // The whole world, with no records. It completes the batch too, since a
  // world that is restored from the snapshot will take all of that as saved.
  enum class Entities : std::uint8_t { touched, all };
  [[nodiscard]] Image snapshot(Image& batch, Entities wanted = Entities::touched);
  // The transient fields, as rows of `tuples`. They may use symbols and code that only the next batch saves.
  [[nodiscard]] Rows transients();

  // Once a load has filled in what follows: lists what it changed in the image that it started from.
  void save_differences(const Image& saved);
  // The same for the facts, and for those rows of `declared` that the load's own code had a say in.
  void end_load(const Image& saved, const Rows& declared);

  Symbols symbols;
  SavedCode code;
  Encoder encoder{symbols, code};

  // What only a load changes: `declared`, `definitions`, and the facts but for the clock.
  Image program;

  // By number, for each entity that the files declare: the heading with which it needs no row.
  std::unordered_map<std::uint64_t, std::string> untouched;

  // By number: dropped definitions that the files lack just now, and that stay dropped should they return.
  std::unordered_map<std::uint64_t, std::vector<Fingerprint>> dropped_and_absent;

  Image unsaved;  // rows that are known without gathering

  HistoryMarks history;
  [[nodiscard]] ClockFact clock() const;

 private:
  void take_changes(Image& batch);
  bool put_pending(Image& batch, Deadline deadline);
  std::optional<std::string_view> row_of(const Entity& entity);
  void put_tuple(Rows& rows, Atom& function, Args arguments);
  void put_clock(Rows& facts) const;
  void put_console(Rows& rows) const;
  void note_timer(const Timer& timer, bool is_added);

  World& world_;
  std::vector<Entity*> entities_;                           // taken, and waiting for their rows
  using NewTimer = std::pair<std::uint64_t, const Timer*>;  // null once it has been removed
  std::deque<NewTimer> new_timers_;  // the same. Ids rise, so these are all from the first's on
  std::string row_;
  int rounds_ = 0;
};

}  // namespace ilk
