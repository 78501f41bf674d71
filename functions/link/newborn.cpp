#include "functions/link/newborn.hpp"

#include "functions/runtime.hpp"

namespace ilk {

std::vector<Widened> oldest_first(std::vector<Widened> entities) {
  std::ranges::sort(entities, {}, [](const Widened& one) { return one.entity.number(); });
  return entities;
}

void begin_lives(Runtime& runtime, std::span<const Newborn> newborns, Diagnostics& diagnostics,
                 const std::function<bool()>& is_called_off) {
  const auto step = [&](Location at, const std::function<void()>& work) {
    if (is_called_off && is_called_off()) return;
    const Outcome outcome = runtime.transact({}, [&] {
      work();
      return true;
    });
    if (!outcome) diagnostics.add({at, outcome.summary()});
  };
  for (const Newborn& newborn : newborns) {
    for (const Newborn::Initial& initial : newborn.initial) {
      step(initial.at,
           [&] { initial.function->rules.initialize(*newborn.entity.as_entity(), initial.value); });
    }
  }
  if (diagnostics.has_errors()) return;
  for (const Newborn& newborn : newborns)
    step(newborn.at, [&] { runtime.lifecycle.begin_life(newborn.entity); });
}

}  // namespace ilk
