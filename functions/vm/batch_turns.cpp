// A batch of a `for` loop's turns, one to a lane. The locals from outside the loop are shared by all of them:
//
//   total += x       a local that the turns only add to, append to or put elements in has those changes
//   found += [x]     *deferred*. They are made afterwards, turn by turn, by the same code as ever
//   best = x         any other change to one stops the batch at that turn
#include "functions/vm/batch_lanes.hpp"

namespace ilk {

Batch::Result Batch::run(const Turns& turns, std::int64_t most_steps) {
  const Instruction& next = *turns.pc;
  const std::uint32_t register_count = (*turns.chain)->body.code()->register_count;
  if (register_count >= most_registers) return {};
  first_inner_ = next.a;
  loop_state_ = turns.registers + next.a / sizeof(Value);
  own_ = {};
  if (next.op == Op::each_next)
    own_ = in_a_row(Args(loop_state_->as_list().items()).subspan(loop_state_[1].as_int(), turns.count));

  Path& path = begin(own_.empty() ? turns.count : own_.size(),
                     {&next, turns.chain, turns.dispatcher, 0, register_count}, &next);
  path.awaits_element = true;
  std::transform(static_cast<const Value*>(turns.registers), loop_state_, path.registers.begin(), Held::of);
  const Result result = follow_all(Effort::alone, most_steps);
  if (result.calls == 0) return result;
  make_deferred(turns);
  turns.pc = &next;
  write(journal_.stamp());
  return result;
}

// As many of the elements as are a shape's members in their order, if that is enough for a batch.
std::span<Entity* const> Batch::in_a_row(Args elements) const {
  if (!elements[0].is_entity()) return {};
  const Entity& first = *elements[0].as_entity();
  const auto members = std::span(shapes_[first.shape].members).subspan(first.row);
  const auto is_same = [](const Value& element, const Entity* member) {
    return element.is_identical(Value::entity(member, member->number));
  };
  const std::size_t size = std::ranges::mismatch(elements, members, is_same).in1 - elements.begin();
  return members.first(size >= least_lanes ? size : 0);
}

void Batch::take_element() {
  Held element{0, Tag::entity, own_array};
  if (end_->op == Op::range_next) {
    element = {0, Tag::integer, take_array()};
    std::iota(arrays_[element.array].begin(), arrays_[element.array].begin() + lanes_,
              static_cast<Word>(loop_state_->as_int()) + 1);
  } else if (own_.empty()) {
    element = gather([items = &loop_state_->as_list()[loop_state_[1].as_int()]](std::size_t lane) {
      return items + lane;
    });
  }
  path_->awaits_element = false;
  reg(end_->b) = element;
  go_round(*end_);
}

void Batch::keep_unchanged(const Held& local, const Held& result) {
  if (result.tag != local.tag || local.is_destroyed()) return stop();
  const std::span lanes(path_->lanes.data(), path_->size);
  const auto changing = std::ranges::find_if(
      lanes, [words = reader<Word>(result), &local](Lane lane) { return words[lane] != local.word; });
  if (changing != lanes.end()) stop_at(*changing);
}

void Batch::defer(const Instruction& at, Operator op, Held value, std::span<const Held> keys) {
  Deferred change{&at, op, {value}};
  if (!is_outer(at.a) || path_->deferred_count == most_deferred || keys.size() >= change.operands.size())
    return stop();
  std::ranges::copy(keys, change.operands.begin() + 1);
  if (std::ranges::any_of(change.operands, &Held::is_destroyed)) return stop();
  path_->deferred[path_->deferred_count++] = change;
  deferred_registers_ |= std::uint64_t{1} << at.a / sizeof(Value);
  effort_ += path_->size * Effort::of_deferring;
  ++path_->frame().pc;
}

void Batch::make_deferred(const Turns& turns) {
  const auto make = [this, &turns](const Deferred& change, std::size_t lane) __attribute__((always_inline)) {
    const Instruction& at = *change.at;
    Value& local = turns.registers[at.a / sizeof(Value)];
    const Value value = value_in(change.operands[0], lane);
    turns.pc = &at;
    if (at.op == Op::push) {
      if (!try_push(budget_, local, value)) push(budget_, local, value);
    } else if (at.op == Op::update) {
      const std::array keys{value_in(change.operands[1], lane), value_in(change.operands[2], lane)};
      update(budget_, local, {keys.data(), at.c}, change.op, value);
    } else if (change.op != Operator::add || !try_formula<Formula::add>(local, local, value, value)) {
      operate(budget_, change.op, local, value);
    }
  };
  if (deferred_registers_ == 0) return;
  std::array<const Path*, most_lanes>
      path_of;  // NOLINT(cppcoreguidelines-pro-type-member-init): each lane has one
  for (const Path& path : paths_) path.each_lane([&](std::size_t lane) { path_of[lane] = &path; });
  for (std::size_t lane = 0; lane < kept_; ++lane) {
    for (std::size_t i = 0; i < path_of[lane]->deferred_count; ++i) make(path_of[lane]->deferred[i], lane);
  }
}

}  // namespace ilk
