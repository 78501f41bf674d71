#include "world/commands/reading.hpp"

#include "functions/value/show.hpp"

namespace ilk {

bool Speaker::knows(const Atom& verb) const {
  const std::array<Value, 2> arguments{actor, &verb};
  return runtime.vm.call_or_nil(vocabulary.knows_verb, arguments).is_true();
}

bool Speaker::knows_any(std::span<const Form> forms) const {
  return std::ranges::any_of(forms, [this](const Form& form) { return knows(*form.verb); });
}

Value scope_of(Runtime& runtime, const Value& actor, const Atom& verb) {
  const std::array<Value, 2> arguments{actor, &verb};
  Value things = runtime.vm.call(runtime.function("scope", 2), arguments);
  if (things.is_nil()) return std::vector<Value>();
  if (!things.is_list()) refuse("`scope` must give a list, not {}", describe(things));
  return things;
}

}  // namespace ilk
