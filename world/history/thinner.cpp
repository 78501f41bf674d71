#include "world/history/thinner.hpp"

#include "functions/value/closure.hpp"

namespace ilk::history {
namespace {

constexpr WorldTime an_hour = 3600 * time_a_second;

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

}  // namespace

// New code starts afresh too, so that the moment before a bad script began is kept exactly.
void Thinner::begin(const Atom* by_clock, const Clock& clock, std::uint64_t code_version) {
  if (const std::pair epoch(clock.now() / an_hour, code_version); std::exchange(epoch_, epoch) != epoch) {
    of_fields_.clear();
    of_others_.clear();
    new_timers_.clear();
    last_old_timer_ = clock.timers.last_id();
  }
  bit_ = 0;
  if (by_clock == nullptr) return;
  std::uint8_t& bit = bits_.at(by_clock->id);
  if (bit == 0) bit = 1U << functions_met_++ % 8;
  bit_ = bit;
}

bool Thinner::can_spare(const ilk::Change& change, const State::Overwritten& overwritten) {
  using enum State::Overwritten::Part;
  const Value* now = overwritten.now;
  if (overwritten.part == size) return false;
  const bool is_element = overwritten.part == element;
  if (is_element) now = now != nullptr ? element_of(*now, change.index) : nullptr;
  const bool may_spare = bit_ != 0 && change.old.is_number() && now != nullptr && now->is_number();

  if (overwritten.tuple == nullptr && !is_element) {
    const std::size_t field = change.detail();
    if (field >= of_fields_.size()) {
      if (!may_spare) return false;
      of_fields_.resize(field + 1);
    }
    Lookup<std::uint8_t>& marks = of_fields_[field];
    const std::uint32_t entity = change.entity().index;
    if (may_spare) return is_repeat(marks.at(entity));
    if (marks.get(entity) != 0) marks.at(entity) = 0;
    return false;
  }
  const std::size_t hash =
      mix_hash(mix_hash(std::bit_cast<std::size_t>(change.subject), change.detail()) + 1, change.index);
  if (may_spare) return is_repeat(of_others_[hash]);
  of_others_.erase(hash);
  return false;
}

std::size_t Thinner::count_spare(std::span<const ilk::Change> next, const ilk::Change& spared,
                                 const Dispatcher& field) const {
  const Lookup<std::uint8_t>& marks = of_fields_[spared.detail()];
  const auto is_spare = [&](const ilk::Change& change) {
    if (change.label != spared.label || !change.old.is_number() || !change.entity().is_alive()) return false;
    const Value* now = Columns::find(field, change.entity());
    return now != nullptr && now->is_number() && (marks.get(change.entity().index) & bit_) != 0;
  };
  return std::ranges::find_if_not(next, is_spare) - next.begin();
}

// A timer that runs is removed first, and most often sets itself again last.
void Thinner::thin(std::vector<TimerChange>& timers) {
  if (timers.empty()) return;
  const auto [first, is_first_added] = timers.front();
  const auto [last, is_last_added] = timers.back();
  const bool rearms = bit_ != 0 && !is_first_added && is_last_added && are_alike(*first, *last);
  if (rearms && first->id > last_old_timer_ && !new_timers_.contains(first->id)) {
    timers.pop_back();
    timers.erase(timers.begin());
  }
  for (const auto& [timer, is_added] : timers) {
    if (!is_added) new_timers_.erase(timer->id);
    if (is_added && (!rearms || timer != last)) new_timers_.insert(timer->id);
  }
}

}  // namespace ilk::history
