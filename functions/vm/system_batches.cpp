// Which of a run's calls are made in batches, and how many at once.
#include "functions/vm/batch.hpp"
#include "functions/vm/system_run.hpp"

namespace ilk {
namespace {

// A batch that goes badly wastes what some dozens of calls take. Other shapes may do better, and are tried
// sooner.
constexpr std::size_t longest_setback = 4096;
constexpr std::size_t longest_setback_past_a_shape = 128;

}  // namespace

// The members that stand in the first one's row and after it, for as long as they are those ahead.
std::span<Entity* const> SystemRun::in_a_row(std::span<const Entity* const> ahead) const {
  const auto members = std::span(table_.shapes()[ahead[0]->shape].members).subspan(ahead[0]->row);
  std::size_t size = std::min({members.size(), ahead.size(), batch_size_});
  if (!std::equal(ahead.data(), ahead.data() + size, static_cast<const Entity* const*>(members.data())))
    size = std::ranges::mismatch(ahead, members).in1 - ahead.begin();
  if (all_entities_.next_number() != first_new_number_)
    size =
        std::ranges::find_if_not(ahead.first(size), [this](const Entity* one) { return is_gathered(*one); }) -
        ahead.begin();
  return members.first(size);
}

void SystemRun::put_off_batches(std::size_t alike) {
  setback_ = std::min(setback_ * 4, longest_setback);
  calls_before_batch_ =
      static_cast<std::int64_t>(std::min(setback_, std::max(alike, longest_setback_past_a_shape)));
}

std::size_t SystemRun::try_batch(Batch& batch, const Journal& journal) {
  calls_before_batch_ = 1;
  const bool is_single = *single_ != &nobody;
  if (!is_single && (product_ == products_.size() || products_[product_].groups.empty())) return 0;
  Dispatcher& dispatcher = is_single ? *dispatcher_ : *products_[product_].dispatcher;
  const auto ahead_at = [&](std::size_t position) -> std::span<const Entity* const> {
    if (is_single) return {single_, singles_.data() + singles_.size() - lookahead};
    const Group& group = products_[product_].groups[position];
    return std::span(entities_).subspan(group.first, group.size).subspan(odometer_[position]);
  };
  const auto ahead = ahead_at(dispatcher.arity - 1);
  if (!is_gathered(*ahead[0])) return 0;
  const std::size_t alike =
      std::min(ahead.size(), table_.shapes()[ahead[0]->shape].members.size() - ahead[0]->row);
  if (alike < Batch::least_lanes) {
    calls_before_batch_ = static_cast<std::int64_t>(alike);
    return 0;
  }

  std::array<Value, max_arity> tuple;
  bool can_batch = true;
  for (std::size_t i = 0; i < dispatcher.arity; ++i) {
    can_batch = can_batch && is_gathered(*ahead_at(i)[0]);
    tuple[i] = ahead_at(i)[0];
  }
  const Args arguments(tuple.data(), dispatcher.arity);
  Batch::Calls calls{&dispatcher, arguments.first(arguments.size() - 1), in_a_row(ahead), nullptr,
                     merged_into.value_or(journal.stamp())};
  if (can_batch && !selects_all()) {
    end_streak();
    calls.selected = select(dispatcher, arguments);
    can_batch = !dispatcher.is_irregular && !dispatcher.function.stores[dispatcher.arity];
  }
  Batch::Result result;
  if (can_batch && calls.lasts.size() >= Batch::least_lanes)
    result = batch.run(calls, isolates_calls ? Limits::endless : budget_.left().steps);

  end_stretch(
      {journal.size(), !result.has_totals, result.wrote_only_numbers ? journal.stamp().header >> 8U : 0});
  budget_.note_steps(result.steps);
  is_single ? void(single_ += result.calls) : turn_odometer(result.calls);
  const bool is_whole = result.calls == calls.lasts.size();
  batch_size_ = std::clamp(is_whole ? batch_size_ * 2 : batch_size_ / 2 + result.calls,
                           2 * Batch::least_lanes, Batch::most_lanes);
  if (!result.was_quicker) {
    put_off_batches(alike - result.calls);
  } else {
    setback_ = 1;
    calls_before_batch_ = is_whole ? 0 : 1;
  }
  return result.calls;
}

}  // namespace ilk
