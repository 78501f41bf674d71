// A store as it was: its present, with every later change undone. It needs no world, so a server makes one
// off the world's thread.
#pragma once

#include <unordered_set>

#include "functions/syntax/names_in_code.hpp"
#include "world/history/draft.hpp"
#include "world/store/database.hpp"

namespace ilk::history {

class Past {
 public:
  // Throws an Error if the history does not reach that moment.
  Past(Database& database, When when);

  const Image present;
  Draft draft{present};
  Change last;  // of those that had happened; it has no texts or edits

  // "change 12, at 2027-01-02T16:30:05Z".
  [[nodiscard]] std::string moment() const;

  // Whether it was the character of a guest who has left since, or of an account that has been deleted.
  [[nodiscard]] bool has_lost_its_player(std::uint64_t entity);

 private:
  void undo(const Change& change);
  void bring_back_clock();
  void keep_renames();

  ClockFact clock_ = ClockFact::of(present);
  std::unordered_map<std::uint64_t, std::uint64_t> timers_seen_at_;
  std::unordered_set<std::uint64_t> came_or_went_;
  std::unordered_set<std::uint64_t> ended_by_server_;
  std::vector<NameMap> renames_;  // of each load that is undone, the latest first
};

// Of a timer's row: as a question has none.
[[nodiscard]] bool has_no_time(std::string_view timer);

// The row of a timer that has as long to wait `now` as it had `then`.
[[nodiscard]] std::string with_same_wait(std::string_view timer, std::uint64_t then, std::uint64_t now);

}  // namespace ilk::history
