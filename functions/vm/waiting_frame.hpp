// A call that waits is a value: a closure for the definition that is innermost, which holds one for the
// definition that awaits it, and so on out.
//
//   [the caller, or else the actor]  [the function that was called]  [the registers, arguments first]
#pragma once

#include "functions/table/table.hpp"

namespace ilk {

class WaitingFrame {
 public:
  static constexpr std::size_t first_register = 2;

  // Only the machine and a store make one, so no script ever holds one.
  [[nodiscard]] static bool is_one(const Value& value) {
    return value.is_function() && part_of(value).part != 0 &&
           value.as_closure().values().size() >= first_register;
  }

  // Visits the frames of a call, the innermost first.
  static void each(const Value& call, const auto& visit) {
    for (const Value* frame = &call; is_one(*frame); frame = &WaitingFrame(*frame).caller())
      visit(WaitingFrame(*frame));
  }

  [[nodiscard]] static WaitingFrame outermost(const Value& call) {
    const WaitingFrame frame(call);
    return is_one(frame.caller()) ? outermost(frame.caller()) : frame;
  }
  [[nodiscard]] static const Value& actor_of(const Value& call) { return outermost(call).caller(); }

  explicit WaitingFrame(const Value& closure)
      : part_(&part_of(closure)), values_(closure.as_closure().values()) {}

  [[nodiscard]] const RoutinePart& part() const { return *part_; }
  [[nodiscard]] const Routine& routine() const { return *part_->routine; }
  [[nodiscard]] const Value& caller() const { return values_[0]; }
  [[nodiscard]] Args registers() const { return values_.subspan(first_register); }
  [[nodiscard]] Args arguments() const {
    return registers().first(std::min<std::size_t>(routine().definition.arity, registers().size()));
  }

  // If its name has gone meanwhile, the atom `function` stands in.
  [[nodiscard]] Atom& function() const {
    if (values_[1].is_entity() && values_[1].as_entity()->name != nullptr)
      return *values_[1].as_entity()->name;
    return values_[1].is_atom() ? *values_[1].as_atom() : routine().dispatcher->function.name;
  }

 private:
  const RoutinePart* part_;
  Args values_;
};

// Whoever keeps the calls that wait.
class Waiter {
 public:
  virtual ~Waiter() = default;

  // `call` has come to `built_in(arguments)`.
  virtual void keep(const Atom& built_in, Args arguments, const Value& call) = 0;

  // Whether the call that is about to run the first definition of the chain is awaiting a line already.
  [[nodiscard]] virtual bool is_asking(const Atom& function, Args arguments, Chain chain) = 0;

  // How many calls await a line from that player.
  [[nodiscard]] virtual std::size_t count_questions(const Value& player) const = 0;
};

}  // namespace ilk
