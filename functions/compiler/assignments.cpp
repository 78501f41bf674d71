#include <limits>

#include "functions/compiler/compiler.hpp"

namespace ilk {

void Compiler::assign_plainly(const Expr& expr) {
  const Temporaries temporaries(out_);
  std::vector<const Expr*> path;
  const Expr* root = expr.items.data();
  for (; root->kind == Expr::Kind::index; root = root->items.data())
    path.insert(path.begin(), &root->items[1]);
  if (root->kind == Expr::Kind::name) return assign_local(expr, *root, path);
  if (is_call(*root)) return assign_stored(expr, *root, path);
  uses_.diagnostics.error(expr.at, "only a local, a call such as x.f, or an element of one can be assigned");
}

void Compiler::assign_local(const Expr& expr, const Expr& root, std::span<const Expr* const> path) {
  const Expr& value = expr.items[1];
  const Local* local = find_local(root.name);
  if (local == nullptr) {
    const bool is_known = is_variable(root) || uses_.names.find(root.name, uses_.package) != nullptr;
    uses_.diagnostics.error(root.at, "`{0}` is not a local, so it cannot be assigned; write `let {0} = …`{1}",
                            root.name,
                            is_known ? fmt::format(", or `{}() = …` for a field", root.name)
                                     : uses_.names.hint(root.name, Atom::Role::key, local_names()));
    return;
  }
  if (!local->is_assignable) {
    if (root.name.starts_with(' '))
      return uses_.diagnostics.error(
          expr.at, "only a local, a call such as x.f, or an element of one can be assigned");
    return uses_.diagnostics.error(root.at, "a function value has only a copy of `{}`, and cannot assign it",
                                   root.name);
  }
  const Register variable = local->where;
  const auto emit_change = [&](Op op, Register operand) -> Instruction& {
    Instruction& change = out_.emit(op, expr.at, variable, operand);
    change.numbers.small = static_cast<std::int32_t>(out_.first_free());
    return change;
  };
  if (!path.empty()) {
    const Register first = out_.first_free();
    for (const Expr* key : path) in_temporary(*key);
    in_temporary(value);
    Instruction& update = emit_change(Op::update, first);
    update.c = path.size();
    update.flag = static_cast<std::uint8_t>(expr.op);
  } else if (expr.op == Operator::add && value.kind == Expr::Kind::list && value.items.size() == 1) {
    emit_change(Op::push, in_register(value.items[0]));
  } else if (expr.op == Operator::add && (value.kind == Expr::Kind::text || value.kind == Expr::Kind::list) &&
             !value.waits && !value.items.empty() && value.items.size() <= parts_at_once) {
    container(value, variable);
    out_.at(out_.size() - 1).flag = 1;
  } else if (expr.op != Operator::none) {
    arithmetic(expr.op, expr.at, variable, variable, value);
  } else if (value.kind <= Expr::Kind::name ||
             (value.kind >= Expr::Kind::call && value.kind <= Expr::Kind::range)) {
    into(value, variable);  // these write once, and last
  } else {
    out_.emit(Op::take, expr.at, variable, in_temporary(value));
  }
}

void Compiler::assign_stored(const Expr& expr, const Expr& root, std::span<const Expr* const> path) {
  const Callee target = callee(root);
  if (!target.is_valid()) return;
  if (target.dispatcher != nullptr && target.dispatcher->function.name.role < Atom::Role::function) {
    if (!is_one_of_two_ways_ && !uses_.is_reviving) uses_.function({root.name, root.at});
    return emit_refusal(root.at,
                        fmt::format("`{}` names no field, so only a map can be given one", root.name));
  }
  if (target.dispatcher != nullptr && !may_never_run_ && !uses_.is_reviving) {
    const Function& function = target.dispatcher->function;
    uses_.note_assignment(function.name, target.arguments.size());
    if (!function.rules.instead_of_assigning.empty()) {
      uses_.diagnostics.error(root.at, "cannot assign `{}`: {}", root.name,
                              function.rules.instead_of_assigning);
    } else if (function.field && function.field->arity() != target.arguments.size()) {
      uses_.diagnostics.error(root.at, "cannot assign `{}` like this: the field is {}", root.name,
                              function.field->declaration->pattern_text());
    }
  }
  const bool is_simple = path.empty() && target.dispatcher != nullptr && target.arguments.size() == 1;
  is_simple&& expr.op <= Operator::subtract
      ? assign_field(expr, target, root.is_bare && may_store_map(root.items[0]))
      : update_stored(expr, target, path);
}

void Compiler::emit_store(const Callee& target, Location at, Register first, Register value) {
  Instruction& store = out_.emit(target.arguments.size() == 1 ? Op::assign1 : Op::assign, at, value, first);
  store.dispatcher = target.dispatcher;
  if (target.dispatcher == nullptr) {
    store.op = Op::assign_value;
    store.c = target.arguments.size();
  }
}

// x.f = v, x.f += v and x.f -= v, which are most of what a game does.
void Compiler::assign_field(const Expr& expr, const Callee& target, bool may_change_map) {
  const Expr& value = expr.items[1];
  const Register subject = in_register(target.arguments[0], value.assigns);
  const auto store = [&](Register stored) {
    emit_store(target, expr.at, subject, stored);
    out_.at(out_.size() - 1).flag = may_change_map ? 1 : 0;
  };
  if (expr.op == Operator::none) return store(in_register(value));
  const bool is_short = value.kind == Expr::Kind::literal && value.value.is_int() &&
                        value.value.as_int() >= 0 &&
                        value.value.as_int() <= std::numeric_limits<std::int16_t>::max();
  const int sign = expr.op == Operator::add ? 1 : -1;
  const Register amount = is_short ? static_cast<Register>(sign * value.value.as_int()) : in_register(value);
  const std::size_t start = out_.size();
  out_.emit(is_short ? Op::bump_int : Op::bump, expr.at, amount, subject).dispatcher = target.dispatcher;

  const Register current = out_.take_register();
  out_.emit(may_change_map ? Op::dot : Op::call1, expr.at, current, subject, current).dispatcher =
      target.dispatcher;
  is_short ? arithmetic(expr.op, expr.at, current, current, value)
           : emit_operation(expr.op, expr.at, current, current, amount);
  store(current);
  assert(out_.size() - start == bump_length && "the VM skips that many without looking");
  out_.at(start).flag = static_cast<std::uint8_t>(expr.op);
  out_.at(start).c = bump_length;
}

void Compiler::update_stored(const Expr& expr, const Callee& target, std::span<const Expr* const> path) {
  const Register first = place_arguments(target, expr.at);
  const Register first_key = out_.first_free();
  for (const Expr* key : path) in_temporary(*key);
  const Register value = in_temporary(expr.items[1]);
  if (path.empty() && expr.op == Operator::none) return emit_store(target, expr.at, first, value);

  const std::size_t start = out_.size();
  if (target.dispatcher != nullptr) {
    Instruction& in_place = out_.emit(Op::update_stored, expr.at, static_cast<Register>(path.size()), first);
    in_place.flag = static_cast<std::uint8_t>(expr.op);
    in_place.dispatcher = target.dispatcher;
  }
  // A call uses up its arguments, so it gets copies. The first is also where its result goes.
  const Register current = out_.first_free();
  for (Register argument = first; argument != first_key; argument = argument + 1) {
    out_.emit(Op::move, expr.at, out_.take_register(), argument);
  }
  if (first == first_key) out_.take_register();
  emit_call(target, expr.at, current, current, false);
  Instruction& update = out_.emit(Op::update, expr.at, current, first_key);
  update.c = path.size();
  update.flag = static_cast<std::uint8_t>(expr.op);
  update.numbers.small = static_cast<std::int32_t>(current + 1);
  emit_store(target, expr.at, first, current);
  if (target.dispatcher != nullptr) out_.at(start).c = out_.size() - start;
}

}  // namespace ilk
