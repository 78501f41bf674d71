#include "functions/compiler/compiler.hpp"
#include "functions/finally.hpp"

namespace ilk {

Compiler::Callee Compiler::callee(const Expr& call) {
  Callee found{.arguments = call.items};
  if (call.kind == Expr::Kind::call_value) {
    found = {.arguments = found.arguments.subspan(1), .computed = call.items.data()};
  }
  if (found.arguments.size() > max_arity) {
    uses_.diagnostics.error(call.at, "this call passes the limit of {} arguments", max_arity);
    return {};
  }
  if (found.computed != nullptr) return found;
  if (const Local* local = call.kind == Expr::Kind::call ? find_local(call.name) : nullptr) {
    refuse_hiding(call, "called");
    found.local = local->where;
  } else if (uses_.is_gone(call.name, call.is_bare ? Atom::Role::key : Atom::Role::function)) {
    emit_refusal(call.at, NameUses::gone(call.name));
    found.dispatcher = &uses_.table.dispatcher(uses_.names.built_in_atom("function"), found.arguments.size());
  } else if (Atom* function = may_be_entry(call) ? uses_.function_or_key({call.name, call.at})
                                                 : uses_.function({call.name, call.at})) {
    found.dispatcher = &uses_.table.dispatcher(*function, found.arguments.size());
  }
  return found;
}

bool Compiler::may_be_entry(const Expr& call) const {
  if (!call.is_bare) return false;
  const Expr& subject = call.items[0];
  if (subject.kind != Expr::Kind::name || uses_.is_reviving) return true;
  const Local* local = find_local(subject.name);
  return local != nullptr && local->holds != Local::Holds::no_map;
}

void Compiler::emit_refusal(Location at, std::string message) {
  const Temporaries temporaries(out_);
  const Register text = out_.take_register();
  out_.emit_load(text, std::move(message), at);
  out_.emit(Op::refuse, at, text);
}

// If the expression that was just compiled ends in a call, says what becomes of that call's value.
void Compiler::note_use_of_value(const Expr& expr, std::uint8_t flags) {
  if (expr.kind == Expr::Kind::logical_and || expr.kind == Expr::Kind::logical_or)
    return note_use_of_value(expr.items[1], flags);
  if (is_call(expr) || expr.kind == Expr::Kind::await) out_.at(last_call_).flag |= flags;
  if (is_call(expr) && flags != 0 && last_noted_call_) uses_.let_wait(*last_noted_call_);
}

void Compiler::note_field_read(const Expr& call, Atom& function) {
  if (pattern_ == nullptr || call.items.size() != 1 || call.items[0].kind != Expr::Kind::name) return;
  const Local* local = find_local(call.items[0].name);
  if (local == nullptr || local->holds != Local::Holds::no_map || uses_.table.field(function) == nullptr)
    return;
  for (const auto& [kind, position] : pattern_->terms) {
    if (position > 0 && local->where == Register{} + (position - 1))
      uses_.note_field_read(function, kind, call.at);
  }
}

// In consecutive new registers, after the function itself if that is not known until it runs.
Register Compiler::place_arguments(const Callee& callee, Location at) {
  const Register first = out_.first_free();
  if (callee.local) out_.emit(Op::move, at, out_.take_register(), *callee.local);
  if (callee.computed != nullptr) in_temporary(*callee.computed);
  for (const Expr& argument : callee.arguments) in_temporary(argument);
  return first;
}

void Compiler::emit_call(const Callee& callee, Location at, Register destination, Register first,
                         bool is_optional) {
  const std::size_t count = callee.arguments.size();
  last_call_ = out_.size();
  Instruction& call = out_.emit(count == 1   ? Op::call1
                                : count == 2 ? Op::call2
                                             : Op::call,
                                at, destination, first, first);
  call.flag = is_optional ? CallFlags::optional : 0;
  call.dispatcher = callee.dispatcher;
  if (callee.dispatcher == nullptr) {
    call.op = Op::call_value;
    call.c = count;
  }
}

// A literal, or a kind or aspect, whose ancestry play cannot change; but `kind.f` may well expect nil.
Value Compiler::known_argument(const Expr& call, const Expr& argument) const {
  if (argument.kind == Expr::Kind::literal) return argument.value;
  if (argument.kind != Expr::Kind::name || call.kind == Expr::Kind::dot || is_variable(argument))
    return Value::unset();
  const Value named = uses_.names.value_of(argument.name, uses_.package);
  return named.is_atom() && named.as_atom()->is_declared() ? named : Value::unset();
}

void Compiler::call(const Expr& expr, Register destination, bool is_awaited) {
  std::optional<std::size_t> noted;
  const Finally after_its_arguments([&] { last_noted_call_ = noted; });
  if (expr.kind == Expr::Kind::call && expr.name == "next" && find_local("next") == nullptr)
    return next(expr, destination);
  const Callee target = callee(expr);
  if (target.dispatcher != nullptr) {
    std::vector<Value> constants;
    constants.reserve(target.arguments.size());
    for (const Expr& argument : target.arguments) constants.push_back(known_argument(expr, argument));
    noted = uses_.calls().size();
    uses_.note_call(target.dispatcher->function.name, expr.at, std::move(constants), may_be_entry(expr));
    if (is_awaited) uses_.let_wait(*noted);
    note_field_read(expr, target.dispatcher->function.name);
    check_initial_values(expr);
    if (target.dispatcher->function.rules.waits && !is_awaited && !may_be_entry(expr))
      uses_.diagnostics.error(expr.at, "`{0}` waits, so it must be called as `await {0}(…)`", expr.name);
  }
  const bool is_optional = expr.kind == Expr::Kind::dot;
  if (target.dispatcher == nullptr || target.arguments.size() != 1) {
    return emit_call(target, expr.at, destination, place_arguments(target, expr.at), is_optional);
  }
  // One argument is read where it lies, and copied only if code has to run.
  const Register subject = first_operand(target.arguments[0], destination, false);
  const Register room = is_newest_temporary(subject) ? subject : out_.first_free();
  emit_call(target, expr.at, destination, subject, is_optional);
  out_.at(last_call_).c = static_cast<std::uint16_t>(room);
  if (may_be_entry(expr)) out_.at(last_call_).op = Op::dot;
}

void Compiler::next(const Expr& expr, Register destination) {
  if (function_ == nullptr) {
    uses_.diagnostics.error(expr.at, "next() belongs in a definition{}",
                            is_function_value_ ? ", and not in a function value" : "");
  } else if (uses_.table.is_hook(*function_)) {
    uses_.diagnostics.error(expr.at, "`{}` is a hook, which runs every definition and has no next()",
                            function_->name);
  } else if (const Field* field = uses_.table.field(*function_);
             field != nullptr && field->arity() == arity_) {
    uses_.diagnostics.error(
        expr.at,
        "next() cannot be used in a definition of the field `{0}`, since a value set on an entity "
        "would hide it; compute over the stored value instead, as in `<total_{0} x:any>: x.{0}` and "
        "`<total_{0} blessed>: next() + 10`",
        function_->name);
  } else if (!expr.items.empty() && expr.items.size() != arity_) {
    uses_.diagnostics.error(expr.at, "next() takes no arguments, or as many as the definition: {}", arity_);
  }
  const Register first = place_arguments({.arguments = expr.items}, expr.at);
  last_call_ = out_.size();
  out_.emit(Op::next, expr.at, destination, first).c = expr.items.size();
}

// A bare key needs no declaration, but one that is given to `create` or `attach` must be a function.
void Compiler::check_initial_values(const Expr& call) {
  if ((call.name != "create" && call.name != "attach") || call.items.empty() || uses_.is_reviving) return;
  if (call.items.back().kind != Expr::Kind::map) return;
  for (const Expr& item : call.items.back().items) {
    if (item.kind == Expr::Kind::key) uses_.function({item.name, item.at});
  }
}

}  // namespace ilk
