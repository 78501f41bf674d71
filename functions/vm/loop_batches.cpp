// Which of a `for` loop's turns are made in batches. The loop's last instruction keeps the score: its `c`
// counts down the turns until the next try, and its `flag` is how many tries in a row have gone badly.
#include "functions/vm/batch.hpp"
#include "functions/vm/vm.hpp"

namespace ilk {
namespace {

constexpr std::size_t first_batch_size = 64;
constexpr std::uint16_t most_setbacks = 6;
constexpr std::uint16_t turns_after_a_short_loop = 100;

}  // namespace

void Vm::batch_turns() {
  const Instruction& next = *frame_->pc;
  Value* state = &reg(next.a);
  const bool is_range = next.op == Op::range_next;
  Value& place = state[is_range ? 0 : 1];
  const std::uint64_t end = is_range ? state[1].as_int() : state->as_list().size();
  const auto turns_left = [&] { return end - place.as_int(); };

  Instruction& score = next.to_keep_score();
  score.c = turns_after_a_short_loop;
  if (!can_batch()) return;
  for (std::size_t size = first_batch_size; turns_left() >= Batch::least_lanes;
       size = std::min(size * 2, Batch::most_lanes)) {
    // A few that were left over would have to be made alone.
    if (turns_left() <= std::min(size * 2, Batch::most_lanes)) size = turns_left();
    const Batch::Result result = batch_->run(
        Batch::Turns{frame_->pc, frame_->base, frame_->chain, frame_->dispatcher, size}, budget.left().steps);
    budget.note_steps(result.steps);
    batched_calls += result.calls;
    place.set_number(place.as_int() + static_cast<std::int64_t>(result.calls));
    score.flag = result.was_quicker ? 0 : std::min<unsigned>(score.flag + 1, most_setbacks);
    score.c = (2U << 2U * score.flag) + score.flag * 8U;
    if (!result.was_quicker || result.calls < size) return;
  }
  if (turns_left() == 0) score.c = 1;
}

}  // namespace ilk
