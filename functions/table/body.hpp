// What a definition does: gives a constant, runs bytecode, or calls C++. The three share their room, since a
// large world is mostly constants, one for each line of each `with`.
#pragma once

#include <functional>
#include <memory>

#include "functions/table/code.hpp"
#include "functions/value/budget.hpp"
#include "functions/value/formula.hpp"

namespace ilk {

struct Native {
  std::function<Value(Args)> run;

  // The same, given the first argument to keep, which it changes in place if nothing else holds it. It never
  // fails, so in `xs = slice(xs, 1)` the local can give its value up.
  std::function<Value(Value, Args)> run_taking;

  // The instruction that does its work with no call, for as long as no other definition applies.
  Op op = Op::call;

  // What it gives for numbers, unless that has a fault.
  Formula formula = Formula::none;

  // A bit for each argument that must be a plain value or an entity. Dispatch lets the kind `text` itself
  // through as a text, and C++ would not survive that.
  std::uint32_t no_atoms = 0;

  [[nodiscard]] bool accepts(Args arguments) const {
    for (std::uint32_t rest = no_atoms; rest != 0; rest &= rest - 1) {
      if (arguments[std::countr_zero(rest)].is_atom()) return false;
    }
    return true;
  }
};

struct Body {
  // `none` ends a Chain.
  enum class Kind : std::uint8_t { code, constant, native, none };

  Body() : Body(Value()) {}
  explicit Body(Value value) : constant(std::move(value)) {}
  Body(std::shared_ptr<Code> code, std::int32_t cost);
  explicit Body(Native native);
  [[nodiscard]] static Body none();

  Body(Body&& other) noexcept { take(other); }
  Body& operator=(Body other) noexcept {
    release();
    take(other);
    return *this;
  }
  ~Body() { release(); }

  // Each is null, or nil, for a body of another kind.
  [[nodiscard]] Code* code() const { return kind == Kind::code ? shared_code->get() : nullptr; }
  [[nodiscard]] Native* native() const { return kind == Kind::native ? own_native : nullptr; }
  [[nodiscard]] Value constant_or_nil() const { return kind == Kind::constant ? constant : Value(); }

  // For the code's Routine.
  [[nodiscard]] Body with_same_code() const { return {*shared_code, cost}; }

  // Only what `kind` names may be read.
  union {
    Value constant;
    Native* own_native;
    struct {
      const Instruction* entry;
      std::shared_ptr<Code>* shared_code;
    };
  };
  std::int32_t cost = 1;  // in steps
  Kind kind = Kind::constant;

 private:
  void take(Body& other) noexcept;
  void release() noexcept;
};

}  // namespace ilk
