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
};

}  // namespace ilk
