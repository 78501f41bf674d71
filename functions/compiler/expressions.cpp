#include <limits>

#include "functions/compiler/compiler.hpp"

namespace ilk {
namespace {

std::optional<std::int32_t> small_int(const Expr& expr) {
  constexpr std::int64_t most = std::numeric_limits<std::int32_t>::max();
  const bool is_small = expr.kind == Expr::Kind::literal && expr.value.is_int() &&
                        expr.value.as_int() >= -most && expr.value.as_int() <= most;
  return is_small ? std::optional(static_cast<std::int32_t>(expr.value.as_int())) : std::nullopt;
}

}  // namespace

void Compiler::into(const Expr& expr, Register destination) {
  using Kind = Expr::Kind;
  if (auto constant = fold(expr)) return out_.emit_load(destination, std::move(*constant), expr.at);
  const Temporaries temporaries(out_);
  // A wait keeps every register that has been taken, so none may hold what an earlier use left there.
  if (expr.waits) out_.emit_load(destination, {}, expr.at);
  switch (expr.kind) {
    case Kind::await: return await(expr, destination);
    case Kind::function_value: return make_function(expr, destination);
    case Kind::name: return name(expr, destination);
    case Kind::text:
    case Kind::list:
    case Kind::map: return container(expr, destination);
    case Kind::map_comprehension:
    case Kind::comprehension: return comprehension(expr, destination);
    case Kind::call:
    case Kind::call_value:
    case Kind::dot: return call(expr, destination);
    case Kind::negate: out_.emit(Op::negate, expr.at, destination, in_register(expr.items[0])); return;
    case Kind::index:
    case Kind::range:
    case Kind::arithmetic: return binary(expr, destination);
    case Kind::equal:
    case Kind::less:
    case Kind::at_most:
    case Kind::greater:
    case Kind::at_least:
    case Kind::is:
    case Kind::logical_not: return truth(expr, destination);
    case Kind::logical_and:
    case Kind::logical_or: {
      Label done;
      into(expr.items[0], destination);
      out_.emit(Op::jump_if, expr.at, destination).flag = expr.kind == Kind::logical_or ? 1 : 0;
      out_.aim(done);
      into(expr.items[1], destination);
      return out_.land(done);
    }
    case Kind::attempt: return attempt(expr, destination);
    default: {
      const Scope scope(*this);
      return statement(expr, {Sink::Kind::value, destination});
    }
  }
}

Register Compiler::in_temporary(const Expr& expr) {
  const Register temporary = out_.take_register();
  into(expr, temporary);
  return temporary;
}

Register Compiler::in_register(const Expr& expr, bool may_be_overwritten) {
  const Local* local = expr.kind == Expr::Kind::name && !may_be_overwritten ? find_local(expr.name) : nullptr;
  return local != nullptr ? local->where : in_temporary(expr);
}

// Works in the destination itself where that is the newest register, so that a + b + c joins in place.
Register Compiler::first_operand(const Expr& expr, Register destination, bool may_be_overwritten) {
  const bool is_local = expr.kind == Expr::Kind::name && find_local(expr.name) != nullptr;
  if ((is_local && !may_be_overwritten) || !is_newest_temporary(destination))
    return in_register(expr, may_be_overwritten);
  into(expr, destination);
  return destination;
}

void Compiler::name(const Expr& expr, Register destination) {
  if (const Local* local = find_local(expr.name)) {
    out_.emit(Op::move, expr.at, destination, local->where);
  } else if (!is_variable(expr)) {
    emit_refusal(expr.at, NameUses::gone(expr.name));
  } else {
    out_.emit(expr.name == "actor" ? Op::load_actor : Op::load_failure, expr.at, destination);
  }
}

void Compiler::container(const Expr& expr, Register destination) {
  const Op op = expr.kind == Expr::Kind::list  ? Op::make_list
                : expr.kind == Expr::Kind::map ? Op::make_map
                                               : Op::make_text;
  for (std::size_t done = 0; done < expr.items.size(); done += parts_at_once) {
    const Temporaries temporaries(out_);
    const Register first = out_.first_free();
    const auto parts = std::span(expr.items).subspan(done, std::min(parts_at_once, expr.items.size() - done));
    for (const Expr& part : parts) {
      op == Op::make_text ? inserted_text(part, out_.take_register()) : into(part, out_.take_register());
    }
    Instruction& make = out_.emit(op, expr.at, destination, first);
    make.c = parts.size();
    make.flag = done > 0 ? 1 : 0;
  }
}

void Compiler::inserted_text(const Expr& expr, Register destination) {
  if (expr.kind == Expr::Kind::literal && expr.value.is_text()) return into(expr, destination);
  if (expr.kind == Expr::Kind::formatted) {
    const Temporaries temporaries(out_);
    if (expr.waits) out_.emit_load(destination, {}, expr.at);
    const Register first = in_temporary(expr.items[0]);
    out_.emit_load(out_.take_register(), expr.value, expr.at);
    Dispatcher& format = uses_.table.dispatcher(uses_.names.built_in_atom("format"), 2);
    out_.emit(Op::call2, expr.at, destination, first).dispatcher = &format;
    return;
  }
  const Register subject = first_operand(expr, destination, false);
  Dispatcher& text = uses_.table.dispatcher(*uses_.names.find("text", Names::built_in), 1);
  out_.emit(Op::call1, expr.at, destination, subject, destination).dispatcher = &text;
}

void Compiler::arithmetic(Operator op, Location at, Register destination, Register left, const Expr& right) {
  if (const auto amount = small_int(right); amount && (op < Operator::divide || *amount > 0)) {
    constexpr std::array opcodes{Op::move,         Op::add_int,    Op::add_int,
                                 Op::multiply_int, Op::divide_int, Op::modulo_int};
    Instruction& operation = out_.emit(opcodes.at(static_cast<std::size_t>(op)), at, destination, left);
    operation.flag = static_cast<std::uint8_t>(op);
    operation.numbers.small = op == Operator::subtract ? -*amount : *amount;
    return;
  }
  emit_operation(op, at, destination, left, in_register(right));
}

void Compiler::emit_operation(Operator op, Location at, Register destination, Register left, Register right) {
  constexpr std::array opcodes{Op::move, Op::add, Op::subtract, Op::multiply, Op::divide, Op::modulo};
  Instruction& operation = out_.emit(opcodes.at(static_cast<std::size_t>(op)), at, destination, left, right);
  operation.flag = static_cast<std::uint8_t>(op);
  operation.numbers.small = static_cast<std::int32_t>(out_.first_free());
}

void Compiler::binary(const Expr& expr, Register destination) {
  const Expr& right = expr.items[1];
  const Register left = first_operand(expr.items[0], destination, right.assigns);
  if (expr.kind == Expr::Kind::arithmetic) return arithmetic(expr.op, expr.at, destination, left, right);
  out_.emit(expr.kind == Expr::Kind::index ? Op::index : Op::make_range, expr.at, destination, left,
            in_register(right));
}

void Compiler::truth(const Expr& expr, Register destination) {
  Label done;
  out_.emit_load(destination, true, expr.at);
  jump_if(expr, true, done);
  out_.emit_load(destination, false, expr.at);
  out_.land(done);
}

void Compiler::jump_if(const Expr& condition, bool outcome, Label& label) {
  using Kind = Expr::Kind;
  const Temporaries temporaries(out_);
  if (condition.kind == Kind::logical_not) return jump_if(condition.items[0], !outcome, label);
  if (condition.kind >= Kind::equal && condition.kind <= Kind::is)
    return jump_if_compared(condition, outcome, label);
  if (condition.kind == Kind::logical_and || condition.kind == Kind::logical_or) {
    const bool settles_it = condition.kind == Kind::logical_or;
    Label otherwise;
    jump_if(condition.items[0], settles_it, outcome == settles_it ? label : otherwise);
    jump_if(condition.items[1], outcome, label);
    return out_.land(otherwise);
  }
  out_.emit(Op::jump_if, condition.at, in_register(condition)).flag = outcome ? 1 : 0;
  out_.aim(label);
}

void Compiler::jump_if_compared(const Expr& comparison, bool outcome, Label& label) {
  using Kind = Expr::Kind;
  const Expr& right = comparison.items[1];
  const Register left = in_register(comparison.items[0], right.assigns);
  if (comparison.kind == Kind::is && right.kind == Kind::name && find_local(right.name) != nullptr) {
    refuse_hiding(right, "used after `is`");
  }
  // There are no NaNs, so a > b is exactly not a <= b.
  if (comparison.kind == Kind::greater || comparison.kind == Kind::at_least) outcome = !outcome;
  const bool is_less = comparison.kind == Kind::less || comparison.kind == Kind::at_least;
  const bool is_equal = comparison.kind == Kind::equal;

  if (comparison.kind == Kind::is) {
    out_.emit(Op::jump_if_is, comparison.at, left, in_register(right));
  } else if (is_equal && right.kind == Kind::literal && right.value.is_nil()) {
    out_.emit(Op::jump_if_nil, comparison.at, left);
  } else if (const auto bound = small_int(right)) {
    const Op op = is_equal ? Op::jump_if_equal_int : is_less ? Op::jump_if_less_int : Op::jump_if_at_most_int;
    out_.emit(op, comparison.at, left).numbers.small = *bound;
  } else {
    const Op op = is_equal ? Op::jump_if_equal : is_less ? Op::jump_if_less : Op::jump_if_at_most;
    out_.emit(op, comparison.at, left, in_register(right));
  }
  out_.at(out_.size() - 1).flag = outcome ? 1 : 0;
  out_.aim(label);
}

}  // namespace ilk
