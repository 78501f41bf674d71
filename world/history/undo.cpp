// Reversing one change, if nothing has built on it.
#include <fmt/ranges.h>

#include <ranges>

#include "world/history/rewriting.hpp"
#include "world/load/plan.hpp"

namespace ilk::history {
namespace {

constexpr std::size_t most_conflicts_named = 20;

// What a change has made of the console's declarations, which a load may number afresh: 1 for each that it
// added, and -1 for each that it took away.
std::map<std::string_view, int> net_declarations(const Change& change) {
  std::map<std::string_view, int> net;
  change.each_edit([&](const Edit& edit) {
    if (edit.kind != Edit::Kind::console) return;
    --net[edit.before];
    ++net[edit.after];
  });
  std::erase_if(net, [](const auto& one) {
    return one.first.empty() || one.second == 0 ||
           SavedDeclaration::read(one.first).form <= ConsoleDeclaration::Form::function;
  });
  return net;
}

class Undoing {
 public:
  Undoing(Draft& present, const Change& change, const Legend& legend)
      : present_(present), change_(change), legend_(legend) {
    change.each_edit([this](const Edit& edit) {
      if (edit.is_of_state()) edits_.push_back(edit);
    });
    leave_what_outlasts();
    for (const Edit& edit : edits_) claim(edit);
    if (!declarations_.empty()) topics_.push_back(topic_of_declarations());
    // One that only set or ended timers has no quarrel with any other, but must not be undone twice.
    if (topics_.empty()) change.each_edit([this](const Edit& edit) { add_topics(topics_, edit); });
    std::ranges::sort(topics_);
    topics_.erase(std::ranges::unique(topics_).begin(), topics_.end());
  }

  void refuse_if_built_on(Database& database);
  std::string run();

 private:
  using Slot = std::tuple<Edit::Kind, std::uint64_t, std::string>;

  Slot slot_of(const Edit& edit);
  void leave_what_outlasts();
  void claim(const Edit& edit);
  bool builds_on_it(const Edit& later);
  bool builds_on_it(const Change& later);
  void undo_timers();
  void end_timers_of_the_unmade();
  void undo_declarations();

  Draft& present_;
  const Change& change_;
  const Legend& legend_;
  std::map<std::string_view, int> declarations_ = net_declarations(change_);
  std::vector<Edit> edits_;  // of state, that are to be undone
  std::set<Slot> slots_;
  std::set<std::uint64_t> made_;
  std::set<std::uint64_t> needed_;  // must not have been destroyed since
  std::vector<Topic> topics_;
};

Undoing::Slot Undoing::slot_of(const Edit& edit) {
  if (!edit.is_of_value()) return {edit.kind, edit.number, std::string(edit.key)};
  return {Edit::Kind::value, edit.number,
          present_.synonyms.key_of(StoredHead::of(edit.key, edit.number != 0))};
}

// Such as the editor that a builder closed by saving a description. A change that did nothing else is undone
// whole, as is the coming or going of an entity.
void Undoing::leave_what_outlasts() {
  Outlasting outlasts(legend_);
  std::set<std::uint64_t> whole;
  for (const Edit& edit : edits_) {
    if (edit.kind == Edit::Kind::shape && (edit.before.empty() || edit.after.empty()))
      whole.insert(edit.number);
  }
  const auto the_rest_of = [&](std::string_view shape) {
    Makeup makeup = Makeup::of(shape);
    std::erase_if(makeup.aspects, std::ref(outlasts));
    return makeup;
  };
  const auto is_left = [&](const Edit& edit) {
    if (edit.number == 0 || whole.contains(edit.number)) return false;
    if (edit.is_of_value()) return outlasts(StoredHead::of(edit.key, true).function);
    return edit.kind == Edit::Kind::shape && the_rest_of(edit.before) == the_rest_of(edit.after);
  };
  if (!std::ranges::all_of(edits_, is_left)) std::erase_if(edits_, is_left);
}

void Undoing::claim(const Edit& edit) {
  slots_.insert(slot_of(edit));
  if (edit.is_of_value()) {
    for (const std::uint64_t symbol :
         present_.synonyms.all_for(StoredHead::of(edit.key, edit.number != 0).function))
      topics_.push_back(topic_of_symbol(symbol, edit.number));
  }
  if (edit.kind == Edit::Kind::place) topics_.push_back(topic_of_entity(edit.number, Side::location));
  if (edit.kind == Edit::Kind::shape && edit.before.empty()) {
    made_.insert(edit.number);
    topics_.push_back(topic_of_entity(edit.number));
  }
  for (const std::uint64_t entity :
       {edit.number, edit.kind == Edit::Kind::place ? Place::of(edit.before).holder : 0}) {
    if (entity != 0 && needed_.insert(entity).second) topics_.push_back(topic_of_entity(entity, Side::shape));
  }
}

bool Undoing::builds_on_it(const Edit& later) {
  if (!later.is_of_state()) return false;
  return made_.contains(later.number) || slots_.contains(slot_of(later)) ||
         (later.kind == Edit::Kind::place && made_.contains(Place::of(later.after).holder)) ||
         (later.kind == Edit::Kind::shape && later.after.empty() && needed_.contains(later.number));
}

bool Undoing::builds_on_it(const Change& later) {
  bool does = !declarations_.empty() && std::ranges::any_of(net_declarations(later), [this](const auto& one) {
    return declarations_.contains(one.first);
  });
  later.each_edit([&](const Edit& edit) { does = does || builds_on_it(edit); });
  return does;
}

// A change and its own undoing cancel out, so several can be undone, the latest first.
void Undoing::refuse_if_built_on(Database& database) {
  std::set<std::uint64_t> undone;
  std::vector<std::uint64_t> conflicts;
  if (topics_.empty()) return;
  database.search({.after = change_.number, .topics = topics_}, [&](const Change& later) {
    if (undone.contains(later.number)) return true;
    if (later.undoes == change_.number)
      refuse("change {} has already been undone, by change {}", change_.number, later.number);
    if (later.undoes > change_.number) {
      undone.insert(later.undoes);
    } else if (builds_on_it(later)) {
      conflicts.push_back(later.number);
    }
    return conflicts.size() < most_conflicts_named;
  });
  if (conflicts.empty()) return;
  refuse(
      "change {} cannot be undone, since later ones have touched the same: {}{}. Undo those first, in that "
      "order, "
      "or use `restore`",
      change_.number, fmt::join(conflicts, ", "),
      conflicts.size() == most_conflicts_named ? " and maybe more" : "");
}

std::string Undoing::run() {
  Subjects told;
  for (const Edit& edit : std::views::reverse(edits_)) {
    const bool may_be_thinned = edit.kind == Edit::Kind::value && change_.nature == Change::Nature::clock;
    if (ByteReader in(edit.after); may_be_thinned && in.has_more() && edit.after != too_long &&
                                   SavedToken::read(in).is_number() &&
                                   present_.value(edit.number, edit.key).bytes() != edit.after) {
      refuse("change {} cannot be undone, since the clock has gone on changing {}; use `restore`",
             change_.number, legend_.tuple(edit.number, StoredHead::of(edit.key, edit.number != 0)));
    }
    present_.undo(edit);
  }
  for (const Edit& edit : edits_) {
    if (edit.kind == Edit::Kind::place) check_place(present_, edit.number, legend_);
  }
  undo_timers();
  if (!made_.empty()) end_timers_of_the_unmade();
  undo_declarations();
  for (const Edit& edit : edits_) {
    if (edit.kind != Edit::Kind::dropped) told.add(legend_.edit(edit));
  }
  change_.each_edit([&](const Edit& edit) {
    if (edit.kind == Edit::Kind::timer) told.add(legend_.edit(edit));
  });
  for (const auto& [row, net] : declarations_)
    told.add(legend_.edit({Edit::Kind::console, 0, {}, net < 0 ? row : "", net < 0 ? "" : row}));
  return fmt::format("Undid change {}, which was: {}", change_.number, told.text());
}

// Bringing back the timer that made a change, or the question that it answered, would make it again.
void Undoing::undo_timers() {
  TimerReviver reviver(present_);
  const std::vector<Edit> edits = change_.edits_backwards();
  for (const Edit& edit : std::views::reverse(edits)) {
    if (edit.kind != Edit::Kind::timer) continue;
    const std::string_view row = edit.before.empty() ? edit.after : edit.before;
    const auto was_destroyed = [this](std::uint64_t entity) { return !present_.read(entity).exists(); };
    const bool has_acted =
        change_.nature == Change::Nature::clock || (edit.after.empty() && has_no_time(row));
    if (has_acted && std::ranges::none_of(entities_among(TimerRow::read(row).arguments), was_destroyed))
      continue;
    if (const auto id = edit.after.empty() ? std::nullopt : present_.find_timer(edit.number, edit.after))
      present_.undo({Edit::Kind::timer, *id, {}, {}, edit.after});
    if (!edit.before.empty() && TimerRow::read(row).due > change_.now) reviver.revive(row, change_.now);
  }
}

void Undoing::end_timers_of_the_unmade() {
  std::vector<std::uint64_t> ended;
  present_.timers.each([&](const Row& row) {
    const auto is_unmade = [this](std::uint64_t entity) { return made_.contains(entity); };
    if (std::ranges::any_of(entities_among(TimerRow::read(*row.value).arguments), is_unmade))
      ended.push_back(row.number);
  });
  for (const std::uint64_t id : ended) present_.timers.set({id});
}

void Undoing::undo_declarations() {
  std::map<std::string, std::uint64_t, std::less<>> ids;
  std::uint64_t last_id = 0;
  present_.console.each(
      [&](const Row& row) { last_id = std::max(last_id, ids[std::string(*row.value)] = row.number); });
  for (const auto& [row, net] : declarations_) {
    const auto id = ids.find(row);
    if (net > 0 && id == ids.end())
      refuse("change {} cannot be undone, since the console no longer has `{}`", change_.number,
             SavedDeclaration::read(row).source);
    if (net > 0) present_.console.set({id->second});
    if (net < 0 && id == ids.end()) present_.console.set({++last_id, {}, row});
  }
}

}  // namespace

std::string undo_change(Draft& present, Database& database, std::uint64_t number, const Legend& legend) {
  std::string row;
  database.search({.until = {number}, .after = std::max<std::uint64_t>(number, 1) - 1},
                  [&](const Change& change) {
                    change.write(row);
                    return false;
                  });
  if (row.empty()) refuse("the history has no change {}", number);
  const Change change = Change::read(number, row);
  if (change.nature == Change::Nature::load)
    refuse(
        "change {} is a load, which cannot be undone; put the files back, or use `restore` or `ilk rewind`",
        number);
  bool is_login = false;
  change.each_edit([&](const Edit& edit) { is_login = is_login || edit.kind == Edit::Kind::presence; });
  if (is_login || change.author == by_server)
    refuse("change {} is part of a player's coming or going, which cannot be undone; try `restore`", number);
  refuse_across_migration(present, number);
  Undoing undoing(present, change, legend);
  undoing.refuse_if_built_on(database);
  return undoing.run();
}

}  // namespace ilk::history
