// What the parts of one load share: the world that is being made, the image that it is made from, and the
// plan.
#pragma once

#include "world/load/needs.hpp"
#include "world/store/saver.hpp"

namespace ilk {

struct Restoration {
  World& world;
  Saver& saver;
  const Image& saved;
  Evolver& evolver;

  Runtime& runtime = world.runtime;
  Symbols& symbols = saver.symbols;
  Plan plan{};
  Needs needs{runtime, symbols, evolver, plan};
  Decoder decoder{symbols, saver.code};

  // All of it but the next entity's number, which the SavedEntities see to.
  void take_up(const ClockFact& clock) {
    world.clock.restore(static_cast<WorldTime>(clock.now));
    world.clock.timers.skip_ids_to(clock.last_timer);
    saver.history = clock.history;
  }
};

}  // namespace ilk
