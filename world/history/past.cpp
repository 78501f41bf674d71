#include "world/history/past.hpp"

#include <ranges>

#include "world/history/written.hpp"
#include "world/time/timers.hpp"

namespace ilk::history {

bool has_no_time(std::string_view timer) {
  return TimerRow::read(timer).due == static_cast<std::uint64_t>(never);
}

std::string with_same_wait(std::string_view timer, std::uint64_t then, std::uint64_t now) {
  TimerRow row = TimerRow::read(timer);
  if (!has_no_time(timer)) row.due = now + std::max(row.due, then) - then;
  return row.row();
}

Past::Past(Database& database, When when) : present(database.read()) {
  const HistoryMarks& marks = clock_.history;
  if (when.time == Time::max() && when.number > marks.last && when.number != When().number)
    refuse("there is no change {} yet: the latest is {}", when.number, marks.last);
  database.search({.until = {marks.last}, .after = marks.last_gap}, [&](const Change& change) {
    last = {change.number, change.time, change.now, change.last_timer};
    if (!when.has_seen(change)) undo(change);
    return !when.has_seen(change);
  });
  if (last.number == 0) refuse("the store has no history");
  if (!when.has_seen(last)) refuse("the history goes back only to {}", moment());
  bring_back_clock();
  keep_renames();
}

std::string Past::moment() const { return fmt::format("change {}, at {}", last.number, text_of(last.time)); }

bool Past::has_lost_its_player(std::uint64_t entity) {
  return ended_by_server_.contains(entity) &&
         (came_or_went_.contains(entity) || draft.thing(entity).is_connected);
}

void Past::undo(const Change& change) {
  NameMap new_names;
  for (const Edit& edit : change.edits_backwards()) {
    draft.undo(edit);
    if (edit.kind == Edit::Kind::rename) new_names.emplace(edit.before, edit.after);
    if (edit.kind == Edit::Kind::presence) came_or_went_.insert(edit.number);
    if (edit.kind == Edit::Kind::shape && edit.after.empty() && change.author == by_server &&
        change.nature == Change::Nature::play)
      ended_by_server_.insert(edit.number);
    if (edit.kind != Edit::Kind::timer) continue;
    edit.before.empty() ? void(timers_seen_at_.erase(edit.number))
                        : void(timers_seen_at_[edit.number] = change.now);
  }
  if (!new_names.empty()) renames_.push_back(std::move(new_names));
}

// A timer that had not been set yet stands for an earlier one, which set itself again unrecorded.
void Past::bring_back_clock() {
  Rows later;
  draft.timers.each([&](const Row& row) {
    if (row.number <= last.last_timer) return;
    const auto seen = timers_seen_at_.find(row.number);
    later.put(
        row.number,
        with_same_wait(*row.value, seen != timers_seen_at_.end() ? seen->second : clock_.now, last.now));
  });
  later.each([this](const Row& row) { draft.timers.set(row); });
  timers_seen_at_.clear();
  clock_.now = last.now;
  draft.facts.set({0, clock_fact, clock_.row()});
}

// Symbols keep their new names, whether or not the files still have the lines. So those lines stay done, and
// what the console had declared, which is kept as text, gets the names too.
void Past::keep_renames() {
  DoneLines done = read_done_lines(draft.facts.get(0, done_fact).value_or(""));
  for (const auto& [package, lines] : read_done_lines(present.facts.find(done_fact))) {
    if (!done.contains(package)) continue;
    std::ranges::copy_if(lines, std::inserter(done[package], done[package].end()),
                         [](const std::string& line) { return line.starts_with("rename "); });
  }
  draft.facts.set({0, done_fact, row_of(done)});

  if (renames_.empty()) return;
  Rows renamed;
  draft.console.each([&](const Row& row) {
    SavedDeclaration declaration = SavedDeclaration::read(*row.value);
    for (const NameMap& names : std::views::reverse(renames_)) declaration.follow_renames(names);
    if (const std::string now = declaration.row(); now != *row.value) renamed.put(row.number, now);
  });
  renamed.each([this](const Row& row) { draft.console.set(row); });
}

}  // namespace ilk::history
