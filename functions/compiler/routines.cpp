// Code that values may hold: function values, and bodies that wait. A body is not cut up. It is compiled
// whole, as if it never waited, and each `await` only notes where to come back in and what to keep.
#include "functions/compiler/compiler.hpp"

namespace ilk {
namespace {

bool mentions(const Expr& expr, std::string_view name) {
  if ((expr.kind == Expr::Kind::name || expr.kind == Expr::Kind::call) && expr.name == name) return true;
  const bool hides_it = expr.kind == Expr::Kind::function_value &&
                        std::ranges::count(std::span(expr.items).subspan(1), name, &Expr::name) > 0;
  return !hides_it && std::ranges::any_of(expr.items, [&](const Expr& item) { return mentions(item, name); });
}

Location start_of(const Expr& expr) {
  Location start = expr.at;
  for (const Expr& item : expr.items) start = std::min(start, start_of(item));
  return start;
}

// "(a, b) -> ".
std::string heading_of(std::span<const std::string_view> names) {
  return fmt::format("({}) -> ", fmt::join(names, ", "));
}

// "<toll times:int>: ".
std::string heading_of(const Pattern& pattern) {
  std::string text = "<";
  const Pattern::Part* previous = nullptr;
  for (const Pattern::Part& term : pattern.terms) {
    const bool is_first_here = previous == nullptr || previous->position != term.position;
    if (previous != nullptr) text += is_first_here ? ' ' : '&';
    const auto parameter = std::ranges::find(pattern.parameters, term.position, &Pattern::Part::position);
    if (is_first_here && parameter != pattern.parameters.end()) text.append(parameter->name.text) += ':';
    text += term.name.text;
    previous = &term;
  }
  return text + ">: ";
}

}  // namespace

const Routine& Compiler::function_value(NameUses& uses, const Expr& expr,
                                        std::span<const std::string_view> copied) {
  const Expr& body = expr.items[0];
  const std::span parameters = std::span(expr.items).subspan(1);
  if (parameters.size() > max_arity)
    uses.diagnostics.error(expr.at, "this function value passes the limit of {} arguments", max_arity);
  Compiler compiler(uses);
  compiler.is_function_value_ = true;
  compiler.guard_size(expr.at, [&] {
    for (const Expr& parameter : parameters) {
      if (compiler.find_local(parameter.name) != nullptr)
        uses.diagnostics.error(parameter.at, "two parameters are called `{}`", parameter.name);
      compiler.declare({parameter.name, compiler.out_.take_register()});
    }
    for (const std::string_view name : copied)
      compiler.declare({.name = name, .where = compiler.out_.take_register(), .is_assignable = false});
    compiler.statement(body, {Sink::Kind::result});
  });
  compiler.arity_ = std::min(parameters.size(), max_arity);
  const Body compiled = compiler.out_.finish(std::vector<std::string>(compiler.arity_ + 1), expr.name);
  Routine& routine = compiler.add_routine(heading_of(copied).append(expr.name), expr, compiled);
  RoutinePart& start = routine.add_part(0);
  start.entry = compiled.entry;
  start.is_needed.assign(copied.size(), true);
  return routine;
}

std::vector<std::string_view> Compiler::locals_named_in(const Expr& function) const {
  std::vector<std::string_view> names;
  for (const Local& local : locals_) {
    if (std::ranges::count(names, local.name) == 0 && mentions(function, local.name))
      names.push_back(local.name);
  }
  return names;
}

// One that copies nothing is a constant. What holds it may be folded more than once.
std::optional<Value> Compiler::fold_function(const Expr& expr) {
  if (!locals_named_in(expr).empty()) return std::nullopt;
  Value& folded = folded_functions_[&expr];
  if (!folded.is_function()) folded = Value(function_value(uses_, expr, {}).parts.front(), {});
  return folded;
}

void Compiler::make_function(const Expr& expr, Register destination) {
  const std::vector<std::string_view> copied = locals_named_in(expr);
  const Register first = out_.first_free();
  for (const std::string_view name : copied)
    out_.emit(Op::move, expr.at, out_.take_register(), find_local(name)->where);
  Instruction& make = out_.emit(Op::make_function, expr.at, destination, first);
  make.c = copied.size();
  make.piece = &function_value(uses_, expr, copied).parts.front();
}

void Compiler::begin_waiting_body(const Expr& body) {
  calls_next_ = mentions(body, "next");
  const Register following = calls_next_ ? out_.take_register() : Register{};
  out_.emit(Op::may_wait, body.at, following).flag = calls_next_ ? 1 : 0;
}

void Compiler::await(const Expr& expr, Register destination) {
  const Field* field = function_ != nullptr ? uses_.table.field(*function_) : nullptr;
  if (is_function_value_) {
    uses_.diagnostics.error(expr.at, "a function value cannot `await`; have it call a definition that does");
  } else if (try_depth_ > 0) {
    uses_.diagnostics.error(
        expr.at, "`await` cannot stand inside `try`, since what was done before a wait can never be undone");
  } else if (field != nullptr && field->arity() == arity_) {
    uses_.diagnostics.error(
        expr.at, "`await` cannot stand in a definition of the field `{}`, which must have its value at once",
        function_->name);
  }
  const Register result = is_newest_temporary(destination) ? destination : out_.take_register();
  call(expr.items[0], result, true);
  out_.at(last_call_).flag |= CallFlags::awaited;

  Await& noted = awaits_.emplace_back(Await{out_.size(), result});
  for (const Local& local : locals_) {
    if (index_of(local.where) < arity_) continue;  // arguments are always kept, for they say which call it is
    const auto repeats_its_use = [&](const Repetition& loop) { return local.number < loop.first_local; };
    const auto loop = std::ranges::find_if(repetitions_, repeats_its_use);
    noted.needs.push_back(
        {local.number, local.where, loop != repetitions_.end() ? loop->start : noted.entry});
  }
  for (const Repetition& loop : repetitions_) {
    if (loop.state) noted.loops.push_back(*loop.state);
  }
  if (result != destination) out_.emit(Op::take, expr.at, destination, result);
}

Routine& Compiler::add_routine(std::string source, const Expr& body, const Body& compiled) {
  Routine& routine = uses_.table.add_routine(uses_.names.built_in_atom("function"), std::move(source),
                                             uses_.package, start_of(body), arity_);
  routine.definition.body = compiled.with_same_code();
  if (function_ != nullptr) routine.definition.terms.front().to = function_;
  routine.calls_next = calls_next_;
  compiled.code()->routine = &routine;
  if (is_function_value_) return routine;
  for (Await& noted : awaits_) {
    RoutinePart& part = routine.add_part(routine.parts.size() + 1);
    part.entry = compiled.entry + noted.entry;
    part.loops = std::move(noted.loops);
    part.is_needed.assign(index_of(noted.first_free), true);
    for (const auto& [local, where, from] : noted.needs)
      part.is_needed[index_of(where)] = last_uses_[local] >= from;
  }
  return routine;
}

void Compiler::keep_if_waiting(const Pattern& pattern, const Expr& body, const Body& compiled) {
  if (!awaits_.empty()) add_routine(heading_of(pattern) + compiled.code()->source, body, compiled);
}

void Compiler::keep_if_waiting(const Expr& block, std::size_t variable_count, const Body& compiled) {
  if (awaits_.empty()) return;
  std::vector<std::string_view> variables;
  for (const Local& local : std::span(locals_).first(variable_count)) variables.push_back(local.name);
  add_routine(fmt::format("{}do {}\nend", heading_of(variables), block.name), block, compiled);
}

}  // namespace ilk
