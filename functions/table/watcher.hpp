// Sees all that code does, for `trace` and `--coverage`. While there is a watcher the table is plain, so
// every call and every write comes by one slow way; with none, nothing is asked on the quick ones.
#pragma once

#include "functions/table/definition.hpp"

namespace ilk {

class Watcher {
 public:
  struct Step {
    Chain chain;  // at the running definition; null in a frame that stands for C++
    const Dispatcher* dispatcher;
    const Value* registers;
    const Instruction* pc;

    [[nodiscard]] const Value& at(std::uint16_t offset) const { return registers[offset / sizeof(Value)]; }
  };

  virtual ~Watcher() = default;

  // Before each instruction.
  virtual void step(const Step& step) = 0;

  // A call has been ranked. With no definition, a stored value answers it.
  virtual void chose(const Dispatcher& dispatcher, Args arguments, const Definition* best,
                     const Value* stored) = 0;

  virtual void assigned(const Atom& /*function*/, Args /*arguments*/, const Value& /*value*/) {}
};

}  // namespace ilk
