#include "functions/compiler/compiler.hpp"

namespace ilk {

void Compiler::statement(const Expr& expr, Sink sink) {
  using Kind = Expr::Kind;
  switch (expr.kind) {
    case Kind::block: return block(expr, sink);
    case Kind::conditional: return conditional(expr, sink);
    case Kind::break_loop:
    case Kind::continue_loop: return leave_loop(expr);
    case Kind::return_value: return return_value(expr);
    case Kind::fail: return fail(expr);
    case Kind::let: let(expr); break;
    case Kind::assign: assign(expr); break;
    case Kind::while_loop: while_loop(expr); break;
    case Kind::for_loop: for_each(expr); break;
    case Kind::collect: collect(expr); break;
    default: return plain_statement(expr, sink);
  }
  give_nil(sink, expr.at);
}

void Compiler::plain_statement(const Expr& expr, Sink sink) {
  if (sink.kind == Sink::Kind::value) {
    into(expr, sink.destination);
    return note_use_of_value(expr, sink.is_only_shown ? CallFlags::ignored : 0);
  }
  if (expr.kind == Expr::Kind::literal && expr.value.is_nil()) return give_nil(sink, expr.at);
  const Temporaries temporaries(out_);
  const Register value = in_register(expr);
  note_use_of_value(expr, sink.kind == Sink::Kind::result ? CallFlags::returned : CallFlags::ignored);
  if (sink.kind == Sink::Kind::result) out_.emit(Op::return_value, expr.at, value);
}

void Compiler::give_nil(Sink sink, Location at) {
  if (sink.kind == Sink::Kind::value) out_.emit_load(sink.destination, {}, at);
  if (sink.kind == Sink::Kind::result) out_.emit(Op::return_nil, at);
}

void Compiler::block(const Expr& expr, Sink sink) {
  const Scope scope(*this);
  if (expr.items.empty()) give_nil(sink, expr.at);
  for (const Expr& item : expr.items)
    statement(item, &item == &expr.items.back() ? sink : Sink{Sink::Kind::effect});
}

void Compiler::let(const Expr& expr) {
  bind(expr.items[1], in_temporary(expr.items[0]));
  if (expr.items[1].items.empty() && expr.items[0].is_map()) locals_.back().holds = Local::Holds::map;
}

// A list that is taken apart stays, as a local with no name.
void Compiler::bind(const Expr& binding, Register where) {
  declare({binding.name, where});
  if (binding.items.empty()) return;
  const Register first = out_.first_free();
  for (std::size_t i = 0; i < binding.items.size(); ++i) out_.take_register();
  Instruction& unpack = out_.emit(Op::unpack, binding.at, first, where);
  unpack.c = binding.items.size();
  unpack.flag = binding.kind == Expr::Kind::pair_binding ? 1 : 0;
  for (std::size_t i = 0; i < binding.items.size(); ++i) bind(binding.items[i], first + i);
}

void Compiler::conditional(const Expr& expr, Sink sink) {
  Label done;
  std::size_t next = 0;
  for (; next + 1 < expr.items.size(); next += 2) {
    Label otherwise;
    jump_if(expr.items[next], false, otherwise);
    statement(expr.items[next + 1], sink);
    const bool has_more = next + 2 < expr.items.size() || sink.kind == Sink::Kind::value;
    if (has_more && sink.kind != Sink::Kind::result) {
      out_.emit(Op::jump, expr.at);
      out_.aim(done);
    }
    out_.land(otherwise);
  }
  next < expr.items.size() ? statement(expr.items[next], sink) : give_nil(sink, expr.at);
  out_.land(done);
}

void Compiler::while_loop(const Expr& expr) {
  Loop loop{.try_depth = try_depth_};
  const std::size_t start = out_.size();
  repetitions_.push_back({start, last_uses_.size()});
  jump_if(expr.items[0], false, loop.exit);
  loops_.push_back(&loop);
  statement(expr.items[1], {Sink::Kind::effect});
  loops_.pop_back();
  repetitions_.pop_back();
  out_.land(loop.next_turn);
  out_.emit(Op::loop, expr.at);
  out_.aim_back(start);
  out_.land(loop.exit);
}

void Compiler::for_each(const Expr& expr) {
  const Scope scope(*this);
  const Expr& sequence = expr.items[0];
  const bool is_range = sequence.kind == Expr::Kind::range;
  const Register state = in_temporary(is_range ? sequence.items[0] : sequence);
  is_range ? in_temporary(sequence.items[1]) : out_.take_register();
  const Register element = out_.take_register();

  Loop loop{.try_depth = try_depth_};
  out_.emit(is_range ? Op::range_start : Op::each_start, sequence.at, state, element);
  out_.aim(is_range ? loop.exit : loop.next_turn);
  const std::size_t start = out_.size();
  repetitions_.push_back({start, last_uses_.size(), RoutinePart::Loop{index_of(state), is_range}});
  bind(expr.items[2], element);
  loops_.push_back(&loop);
  statement(expr.items[1], {Sink::Kind::effect});
  loops_.pop_back();
  repetitions_.pop_back();
  out_.land(loop.next_turn);
  out_.emit(is_range ? Op::range_next : Op::each_next, expr.at, state, element).c = first_turns_alone;
  out_.aim_back(start);
  out_.land(loop.exit);
}

void Compiler::comprehension(const Expr& expr, Register destination) {
  const Op make = expr.kind == Expr::Kind::comprehension ? Op::make_list : Op::make_map;
  out_.emit(make, expr.at, destination, out_.first_free());
  collections_.push_back(destination);
  for_each(expr.items[0]);
  collections_.pop_back();
}

void Compiler::collect(const Expr& expr) {
  const Temporaries temporaries(out_);
  const bool is_entry = expr.items.size() == 2;
  const Register first = in_register(expr.items[0], is_entry);
  if (is_entry) in_temporary(expr.items[1]);
  Instruction& add = out_.emit(is_entry ? Op::update : Op::push, expr.at, collections_.back(), first);
  add.c = is_entry ? 1 : 0;
  add.numbers.small = static_cast<std::int32_t>(out_.first_free());
}

void Compiler::leave_loop(const Expr& expr) {
  const bool is_break = expr.kind == Expr::Kind::break_loop;
  if (loops_.empty())
    return uses_.diagnostics.error(expr.at, "`{}` is outside any loop", is_break ? "break" : "continue");
  for (int depth = loops_.back()->try_depth; depth < try_depth_; ++depth) out_.emit(Op::try_end, expr.at);
  out_.emit(Op::jump, expr.at);
  out_.aim(is_break ? loops_.back()->exit : loops_.back()->next_turn);
}

void Compiler::return_value(const Expr& expr) {
  if (function_ == nullptr && !is_function_value_)
    return uses_.diagnostics.error(expr.at, "`return` belongs in a definition");
  const Temporaries temporaries(out_);
  const Register value = in_register(expr.items[0]);
  note_use_of_value(expr.items[0], CallFlags::returned);
  for (int depth = 0; depth < try_depth_; ++depth) out_.emit(Op::try_end, expr.at);
  out_.emit(Op::return_value, expr.at, value);
}

void Compiler::fail(const Expr& expr) {
  const Temporaries temporaries(out_);
  const Register message = out_.take_register();
  inserted_text(expr.items[0], message);
  out_.emit(Op::fail, expr.at, message);
}

void Compiler::attempt(const Expr& expr, Register destination) {
  const Scope scope(*this);
  Label done;
  out_.emit(Op::try_begin, expr.at, destination, out_.first_free());
  out_.aim(done);
  ++try_depth_;
  statement(expr.items[0], {Sink::Kind::effect});
  --try_depth_;
  out_.emit(Op::try_end, expr.at);
  out_.emit_load(destination, true, expr.at);
  out_.land(done);
}

}  // namespace ilk
