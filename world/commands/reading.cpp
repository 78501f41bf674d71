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

Value Scopes::things(const Speaker& speaker, const Atom& verb) {
  for (const auto& [known, things] : things_) {
    if (known == &verb) return things;
  }
  return things_.emplace_back(&verb, scope_of(speaker.runtime, speaker.actor, verb)).second;
}

Scope& Scopes::of(const Speaker& speaker, const Atom& verb) {
  const Value wanted = things(speaker, verb);
  const std::span<const Value> items = wanted.as_list().items();
  for (auto& [known, scope] : scopes_) {
    if (std::ranges::equal(known.as_list().items(), items)) return scope;
  }
  return scopes_
      .emplace_back(std::piecewise_construct, std::forward_as_tuple(wanted),
                    std::forward_as_tuple(speaker.runtime, items))
      .second;
}

Value scope_of(Runtime& runtime, const Value& actor, const Atom& verb) {
  const std::array<Value, 2> arguments{actor, &verb};
  Value things = runtime.vm.call(runtime.function("scope", 2), arguments);
  if (things.is_nil()) return std::vector<Value>();
  if (!things.is_list()) refuse("`scope` must give a list, not {}", describe(things));
  return things;
}

}  // namespace ilk
