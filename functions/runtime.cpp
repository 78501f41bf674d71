#include "functions/runtime.hpp"

#include <utility>

#include "functions/value/show.hpp"

namespace ilk {
Dispatcher& Runtime::function(std::string_view name, std::size_t arity) {
  return table.dispatcher(atom(name), arity);
}

Value Runtime::text_of(const Value& value) {
  if (value.is_text()) return value;
  Value text = vm.call(text_, {&value, 1});
  if (!text.is_text()) refuse("`text` must give a text, not {}", describe(text));
  return text;
}

Value Runtime::failure_text() const {
  return vm.failure.is_text() ? vm.failure : Value(to_source(vm.failure));
}

void Runtime::hierarchy_changed() {
  shapes.refresh();
  table.invalidate_all();
  state.columns.drop_empty();
}

Outcome Runtime::outcome_of(const std::function<bool()>& work) const {
  Outcome outcome;
  try {
    if (!work()) outcome.status = Outcome::Status::failed;
  } catch (const Failure&) {
    outcome.status = Outcome::Status::failed;
  } catch (const Error& error) {
    outcome = {Outcome::Status::erred, error.what(), error.place, error.trace, error.is_past_limit};
  } catch (const std::bad_alloc&) {
    outcome = {Outcome::Status::erred, "the machine has no more memory", "", "", true};
  } catch (const std::length_error&) {
    outcome = {Outcome::Status::erred, "the machine has no more memory", "", "", true};
  }
  if (outcome.status == Outcome::Status::failed) outcome.message = failure_text().as_string();
  return outcome;
}

Outcome Runtime::transact(Mode mode, const Value& actor, const std::function<bool()>& work) {
  const Limits outer_budget = budget.left();
  Value outer_actor = std::exchange(vm.actor, actor);
  const Mode outer_mode = std::exchange(mode_, mode);
  const Limits outer_limits = budget.limits;
  if (mode == Mode::load) budget.limits = Limits::none();
  const Journal::Mark mark = journal.begin();
  budget.refill();
  if (depth_++ == 0) cause = {actor.is_entity() ? actor.number() : 0};

  Outcome outcome = outcome_of(work);
  outcome.steps = budget.limits.steps - budget.left().steps;

  if (!outcome) journal.undo_to(mark);
  if (--depth_ == 0) settle();
  if (mode == Mode::load) budget.limits = outer_limits;
  mode_ = outer_mode;
  vm.actor = std::move(outer_actor);
  budget.restore(outer_budget);
  return outcome;
}

Outcome Runtime::load(const std::function<void()>& work) {
  return transact(Mode::load, {}, [&] {
    work();
    return true;
  });
}

void Runtime::settle() {
  assert(depth_ == 0 && "an enclosing transaction could still fail");
  if (before_commit) before_commit(mode_);
  journal.commit();
  state.tuples.settle();
  if (vm.is_running()) return;
  if (shapes.is_worth_sweeping()) {
    const std::vector<ShapeId> freed = shapes.sweep();
    for (const ShapeId shape : freed) state.columns.drop(shape);
    if (!freed.empty()) table.invalidate_all();
  }
  table.trim();
}

}  // namespace ilk
