#include "world/history/thinner.hpp"

#include "functions/value/closure.hpp"

namespace ilk::history {
namespace {

using Part = State::Overwritten::Part;

constexpr WorldTime an_hour = 3600 * time_a_second;

// Batches: those of one period of some millions of entities.
constexpr std::size_t most_vouched_for = 30'000;

// A loop that waits keeps its count among its closure's values.
bool differ_only_in_numbers(const Value& a, const Value& b) {
  if (a.is_number() && b.is_number()) return true;
  if (!a.is_function() || !b.is_function()) return a == b;
  return &a.as_closure().piece() == &b.as_closure().piece() &&
         std::ranges::equal(a.as_closure().values(), b.as_closure().values(), differ_only_in_numbers);
}

bool are_alike(const Timer& before, const Timer& after) {
  return before.function == after.function &&
         std::ranges::equal(before.arguments, after.arguments, [](const Value& a, const Value& b) {
           return a.is_function() ? differ_only_in_numbers(a, b) : a.tag() == b.tag() && a == b;
         });
}

// A timer that runs is removed first, and most often sets itself again last.
bool rearms(std::span<const Thinner::TimerChange> timers) {
  const auto [first, is_first_added] = timers.front();
  const auto [last, is_last_added] = timers.back();
  return !is_first_added && is_last_added && are_alike(*first, *last);
}

bool is_of_field(const State::Overwritten& overwritten) {
  return overwritten.tuple == nullptr && overwritten.part == Part::whole;
}

// Joining onto a list or map notes its size, whether or not that changes.
bool changes_nothing(const Thinner::Write& write) {
  const auto& [change, overwritten] = write;
  const Value* now = overwritten.now;
  return overwritten.part == Part::size && now != nullptr && !now->is_text() &&
         element_of(*now, change->index) == nullptr;
}

const Value* number_after(const Thinner::Write& write) {
  const auto& [change, overwritten] = write;
  const Value* now = overwritten.part == Part::size ? nullptr : overwritten.now;
  if (now != nullptr && overwritten.part == Part::element) now = element_of(*now, change->index);
  return now != nullptr && now->is_number() ? now : nullptr;
}

std::size_t hash_of_whole(const ilk::Change& change) {
  return mix_hash(std::bit_cast<std::size_t>(change.subject), change.detail());
}

std::size_t hash_of(const Thinner::Write& write) {
  const std::size_t whole = hash_of_whole(*write.first);
  return write.second.part == Part::element ? mix_hash(whole + 1, write.first->index) : whole;
}

}  // namespace

// New code starts afresh too, so that the moment before a bad script began is kept exactly.
void Thinner::begin(const Atom* by_clock, const Clock& clock, std::uint64_t code_version) {
  if (const std::pair epoch(clock.now() / an_hour, code_version); std::exchange(epoch_, epoch) != epoch) {
    habit_of_ = {};
    vouched_.clear();
    habits_.resize(1);
    habit_ids_.clear();
    of_others_.clear();
    new_timers_.clear();
    last_old_timer_ = clock.timers.last_id();
    serial_ = 0;
  }
  ++serial_;
  bit_ = 0;
  if (by_clock == nullptr) return;
  std::uint8_t& bit = bits_.at(by_clock->id);
  if (bit == 0) bit = 1U << functions_met_++ % 8;
  bit_ = bit;
}

bool Thinner::is_in_habit(HabitId habit, std::uint32_t field) const {
  return habit < is_broken &&
         std::ranges::any_of(
             habits_[habit], [&](const auto& one) { return one.first == field && (one.second & bit_) != 0; });
}

// Zero if this change to it must be recorded.
Thinner::Serial Thinner::last_recorded(const Write& write) const {
  const auto& [change, overwritten] = write;
  if (!change->old.is_number() || number_after(write) == nullptr) return 0;
  if (is_of_field(overwritten)) {
    const std::uint32_t entity = change->entity().index;
    return is_in_habit(habit_of_.get(entity), change->detail()) ? recorded_in_.get(entity) : 0;
  }
  const auto found = of_others_.find(hash_of(write));
  if (found == of_others_.end() || (found->second.bits & bit_) == 0) return 0;
  const Serial serial = found->second.recorded_in;
  // An element is recorded too whenever the whole of its list or map is.
  return overwritten.part != Part::element || of_others_.at(hash_of_whole(*change)).recorded_in < serial
             ? serial
             : 0;
}

void Thinner::wipe(const Write& write) {
  const auto& [change, overwritten] = write;
  if (is_of_field(overwritten) && habit_of_.get(change->entity().index) != 0)
    habit_of_.at(change->entity().index) |= is_broken;
  if (of_others_.empty() || overwritten.part == Part::size) return;
  if (const auto found = of_others_.find(hash_of(write)); found != of_others_.end())
    found->second = {serial_, bit_ != 0 ? found->second.bits : std::uint8_t{0}};
}

bool Thinner::can_spare(std::span<const Write> call, bool changed_more) {
  Serial shared = 0;
  const auto is_repeat = [&](const Write& write) {
    if (changes_nothing(write)) return true;
    const Serial serial = last_recorded(write);
    if (shared == 0) shared = serial;
    return serial == shared && serial != 0 && serial != serial_;
  };
  if (bit_ != 0 && !changed_more && std::ranges::all_of(call, is_repeat)) return true;
  for (const Write& write : call) wipe(write);
  return false;
}

bool Thinner::sift(std::span<const ilk::Change> changes, const Dispatcher& field) {
  // A batch reads only columns, so its entities are far from the processor, which fetches only so many at
  // once.
  constexpr std::size_t lookahead = 32;
  std::size_t fetched = 0;
  for (; fetched < std::min(lookahead, changes.size()); ++fetched)
    __builtin_prefetch(changes[fetched].subject);
  bool are_all_habits = true;
  std::optional<HabitId> last_fit;
  for (const ilk::Change& change : changes) {
    if (fetched < changes.size()) __builtin_prefetch(changes[fetched++].subject);
    const Entity& entity = change.entity();
    const HabitId habit = habit_of_.get(entity.index);
    const Value* now = entity.is_alive() ? Columns::find(field, entity) : nullptr;
    if (change.old.is_number() && now != nullptr && now->is_number() &&
        (habit == last_fit || is_in_habit(habit, change.detail()))) {
      last_fit = habit;
      continue;
    }
    are_all_habits = false;
    if (habit != 0) habit_of_.at(entity.index) |= is_broken;
  }
  return are_all_habits;
}

void Thinner::vouch_for(std::uint64_t stamp) {
  if (bit_ == 0 || stamp == 0) return;
  assert((vouched_.empty() || vouched_.back().first < stamp) && "each batch has a stamp of its own");
  if (vouched_.size() == most_vouched_for) vouched_.pop_front();
  vouched_.emplace_back(stamp, bit_);
}

bool Thinner::is_vouched_for(std::span<const ilk::Change> batch) const {
  std::optional<std::uint64_t> known;
  const auto is_vouched = [&](const ilk::Change& change) {
    if (!change.old.is_number()) return false;
    const std::uint64_t stamp = change.old.number();
    return std::exchange(known, stamp) == stamp || std::ranges::binary_search(vouched_, Voucher(stamp, bit_));
  };
  return bit_ != 0 && std::ranges::all_of(batch, is_vouched);
}

// The entity's other numbers still bear their stamps. A call that joined one of those to a number of its next
// habit would be spared, and some past would have half of it.
void Thinner::end_habit(const Entity& entity, const Habit& habit) {
  habit_of_.at(entity.index) = 0;
  if (!entity.is_alive()) return;
  for (const auto& [field, bits] : habit) {
    const Value* value = Columns::find(*table_.by_id(field).dispatchers[1], entity);
    if (value == nullptr || !value->is_number()) continue;
    const auto found = std::ranges::lower_bound(vouched_, Voucher(value->number(), 0));
    if (found != vouched_.end() && found->first == value->number()) found->second = 0;
  }
}

std::span<const std::uint32_t> Thinner::mark(std::span<const Write> writes) {
  restated_.clear();
  if (bit_ != 0) mark_others(writes);
  if (const auto& [change, overwritten] = writes.front(); overwritten.tuple == nullptr)
    mark_fields(change->entity(), writes);
  return restated_;
}

void Thinner::mark_others(std::span<const Write> writes) {
  for (const Write& write : writes) {
    const auto& [change, overwritten] = write;
    if (is_of_field(overwritten) || !change->old.is_number() || number_after(write) == nullptr) continue;
    of_others_.try_emplace(hash_of_whole(*change));
    Mark& mark = of_others_[hash_of(write)];
    mark = {serial_, static_cast<std::uint8_t>(mark.bits | bit_)};
  }
}

void Thinner::mark_fields(const Entity& entity, std::span<const Write> writes) {
  const auto old = static_cast<HabitId>(habit_of_.get(entity.index) & ~is_broken);
  if (old == 0 && bit_ == 0) return;
  const auto is_written = [&](const auto& one) {
    return std::ranges::any_of(writes,
                               [&](const Write& write) { return write.first->detail() == one.first; });
  };
  if (bit_ == 0 || !entity.is_alive()) {
    habit_of_.at(entity.index) = old;
    if (std::ranges::any_of(habits_[old], is_written)) end_habit(entity, habits_[old]);
    return;
  }
  if (std::ranges::none_of(writes, is_of_field, &Write::second)) return;
  habit_ = habits_[old];
  for (const auto& one : habit_) {
    if (!is_written(one)) restated_.push_back(one.first);
  }
  for (const Write& write : writes) {
    if (!is_of_field(write.second)) continue;
    const std::uint32_t field = write.first->detail();
    auto place = std::ranges::lower_bound(habit_, field, {}, &Habit::value_type::first);
    if (place == habit_.end() || place->first != field) place = habit_.emplace(place, field, 0);
    place->second |= bit_;
    if (number_after(write) == nullptr) habit_.erase(place);
  }
  recorded_in_.at(entity.index) = serial_;
  habit_of_.at(entity.index) = id_of(habit_);
  if (habit_of_.get(entity.index) == 0) end_habit(entity, habit_);
}

// With no id to spare, the entity has no habit, and all that it does is recorded.
Thinner::HabitId Thinner::id_of(const Habit& habit) {
  if (const auto found = habit_ids_.find(habit); found != habit_ids_.end()) return found->second;
  if (habit.empty() || habits_.size() == is_broken) return 0;
  habits_.push_back(habit);
  return habit_ids_[habit] = static_cast<HabitId>(habits_.size() - 1);
}

bool Thinner::only_rearms(std::span<const TimerChange> timers) {
  return timers.size() == 2 && rearms(timers);
}

void Thinner::thin(std::vector<TimerChange>& timers) {
  if (timers.empty()) return;
  const Timer* first = timers.front().first;
  const Timer* again = bit_ != 0 && rearms(timers) ? timers.back().first : nullptr;
  if (again != nullptr && first->id > last_old_timer_ && !new_timers_.contains(first->id)) {
    timers.pop_back();
    timers.erase(timers.begin());
  }
  for (const auto& [timer, is_added] : timers) {
    if (!is_added) new_timers_.erase(timer->id);
    if (is_added && timer != again) new_timers_.insert(timer->id);
  }
}

}  // namespace ilk::history
