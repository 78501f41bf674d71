#include "functions/compiler/emitter.hpp"

#include "functions/table/table.hpp"

namespace ilk {
namespace {

// Steps are paid where code is entered, for all of it. Branches skip some, so three instructions make a step.
std::int32_t steps_for(std::size_t instructions) { return static_cast<std::int32_t>(1 + instructions / 3); }

// A more particular instruction does what the call would, and is quicker when its guess holds.
Op particular_call(const Instruction& call) {
  const Dispatcher& called = *call.dispatcher;
  if (called.arity == 0) return Op::read0;
  if (called.arity == 1 && called.function.field) return Op::read;
  if (called.function.shared.empty() || called.function.shared.front()->body.native() == nullptr)
    return call.op;
  for (const auto& definition : called.function.shared) {
    const Native* native = definition->arity == called.arity ? definition->body.native() : nullptr;
    if (native != nullptr && native->op != Op::call) return native->op;
  }
  return call.op;
}

}  // namespace

Register Emitter::take_register() {
  if (used_ == max_registers) throw TooManyRegisters{};
  code_->register_count = std::max<std::uint32_t>(code_->register_count, used_ + 1);
  return Register{} + used_++;
}

Instruction& Emitter::emit(Op op, Location at, Register a, Register b, Register c) {
  code_->locations.push_back(at);
  Instruction& made = code_->instructions.emplace_back();
  made.op = op;
  made.a = static_cast<std::uint16_t>(a);
  made.b = static_cast<std::uint16_t>(b);
  made.c = static_cast<std::uint16_t>(c);
  return made;
}

void Emitter::emit_load(Register destination, Value constant, Location at) {
  emit(Op::load, at, destination).numbers.small = static_cast<std::int32_t>(code_->constants.size());
  code_->constants.push_back(std::move(constant));
}

void Emitter::land(Label& label) {
  for (const std::size_t jump : label.jumps)
    at(jump).numbers.distance = static_cast<std::int32_t>(size() - jump);
  label.jumps.clear();
}

void Emitter::aim_back(std::size_t start) {
  const std::size_t length = size() - 1 - start;
  at(size() - 1).numbers = {steps_for(length), -static_cast<std::int32_t>(length)};
}

Body Emitter::finish(std::vector<std::string> parameters, std::string_view source) {
  code_->parameters = std::move(parameters);
  code_->source = source;
  code_->instructions.shrink_to_fit();
  code_->locations.shrink_to_fit();
  code_->constants.shrink_to_fit();
  // Only now have the constants stopped moving.
  for (Instruction& instruction : code_->instructions) {
    if (instruction.op == Op::load) instruction.constant = &code_->constants[instruction.numbers.small];
    if (instruction.op >= Op::call1 && instruction.op <= Op::call)
      instruction.op = particular_call(instruction);
    if (instruction.op == Op::assign && instruction.dispatcher->arity == 0) instruction.op = Op::assign0;
  }
  for (std::size_t i = 1; i < size(); ++i) at(i - 1).then = as_follower(at(i).op);
  const std::int32_t cost = steps_for(size());
  return {std::move(code_), cost};
}

Body waiting_body(std::size_t arity) {
  Emitter out;
  out.emit(Op::wait, 0);
  return out.finish(std::vector<std::string>(arity + 1), "");
}

}  // namespace ilk
