// Builds one body's bytecode: hands out registers like a stack, and ties jumps to labels.
#pragma once

#include "functions/table/definition.hpp"

namespace ilk {

// Thrown when a body needs more than max_registers.
struct TooManyRegisters {};

class Emitter {
 public:
  // The jumps that are waiting to land there.
  struct Label {
    std::vector<std::size_t> jumps;
  };

  // Gives back, when it ends, the registers that were taken since it began.
  class Temporaries {
   public:
    explicit Temporaries(Emitter& emitter) : emitter_(emitter), used_(emitter.used_) {}
    Temporaries(const Temporaries&) = delete;
    Temporaries& operator=(const Temporaries&) = delete;
    ~Temporaries() { emitter_.used_ = used_; }

   private:
    Emitter& emitter_;
    int used_;
  };

  Register take_register();
  [[nodiscard]] Register first_free() const { return Register{} + used_; }

  // The reference is good until the next instruction is emitted.
  Instruction& emit(Op op, Location at, Register a = {}, Register b = {}, Register c = {});
  void emit_load(Register destination, Value constant, Location at);

  // Makes the last instruction jump to a label that is still to come.
  void aim(Label& label) const { label.jumps.push_back(size() - 1); }
  void land(Label& label);

  // Makes the last instruction jump back, and pay for the instructions between.
  void aim_back(std::size_t start);

  [[nodiscard]] std::size_t size() const { return code_->instructions.size(); }
  [[nodiscard]] Instruction& at(std::size_t index) { return code_->instructions[index]; }

  // Its instructions stay where they are from then on.
  Body finish(std::vector<std::string> parameters, std::string_view source);

 private:
  std::unique_ptr<Code> code_ = std::make_unique<Code>();
  int used_ = 0;
};

// The body of a built-in that waits.
[[nodiscard]] Body waiting_body(std::size_t arity);

}  // namespace ilk
