#include "functions/compiler/compiler.hpp"

#include "functions/value/show.hpp"

namespace ilk {
namespace {

// With `through_dots`, `name.f = v` counts too, as it would change a map.
bool assigns_to(const Expr& expr, std::string_view name, bool through_dots) {
  if (!expr.assigns) return false;
  if (expr.kind == Expr::Kind::assign) {
    const Expr* root = &root_of(expr.items[0]);
    while (through_dots && root->is_bare) root = &root_of(root->items[0]);
    if (root->kind == Expr::Kind::name && root->name == name) return true;
  }
  return std::ranges::any_of(expr.items,
                             [&](const Expr& item) { return assigns_to(item, name, through_dots); });
}

// Whether each atom that the pattern asks for at a position is one of these.
bool asks_only_for(const Pattern& pattern, std::size_t position, const auto& is_one) {
  return std::ranges::all_of(pattern.terms, [&](const Pattern::Part& term) {
    return term.position != position || is_one(term.name.text);
  });
}

}  // namespace

Body Compiler::definition(NameUses& uses, Atom& function, const Pattern& pattern, const Expr& body,
                          std::string_view source) {
  if (body.kind == Expr::Kind::literal && pattern.parameters.size() < 2) return Body(body.value);
  Compiler compiler(uses);
  compiler.function_ = &function;
  compiler.pattern_ = &pattern;
  std::optional<Value> constant;
  compiler.guard_size(pattern.at, [&] {
    compiler.bind_parameters(pattern, body);
    constant = compiler.fold(body);
    if (!constant) compiler.statement(body, {Sink::Kind::result});
  });
  if (constant) return Body(std::move(*constant));
  std::vector<std::string> parameters(pattern.arity() + 1);
  for (const auto& [name, position] : pattern.parameters) parameters[position] = name.text;
  Body compiled = compiler.out_.finish(std::move(parameters), source);
  compiler.keep_if_waiting(pattern, body, compiled);
  return compiled;
}

Compiler::CompiledEntry Compiler::entry(NameUses& uses, const Expr& block, const Variables& variables) {
  Compiler compiler(uses);
  Emitter& out = compiler.out_;
  CompiledEntry entry;
  std::size_t variable_count = 0;
  compiler.guard_size(block.at, [&] {
    compiler.bind_variables(block, variables);
    variable_count = compiler.locals_.size();
    const Register result = out.take_register();
    out.emit_load(result, {}, block.at);
    for (const Expr& statement : block.items) {
      compiler.statement(
          statement,
          {&statement == &block.items.back() ? Sink::Kind::value : Sink::Kind::effect, result, true});
    }
    const Register first = out.take_register();
    out.emit(Op::take, block.at, first, result);
    for (const Local& local : compiler.locals_) {
      if (local.name.empty()) continue;
      out.emit(Op::take, block.at, out.take_register(), local.where);
      entry.variables.emplace_back(local.name);
    }
    out.emit(Op::make_list, block.at, first, first).c = entry.variables.size() + 1;
    out.emit(Op::return_value, block.at, first);
  });
  entry.body = out.finish({""}, "");
  compiler.keep_if_waiting(block, variable_count, entry.body);
  return entry;
}

void Compiler::guard_size(Location at, const std::function<void()>& compile) {
  try {
    compile();
  } catch (const TooManyRegisters&) {
    uses_.diagnostics.error(at, "this body passes the limit of {} values held at once; split it",
                            max_registers);
  }
}

void Compiler::bind_parameters(const Pattern& pattern, const Expr& body) {
  arity_ = pattern.arity();
  for (std::size_t i = 0; i < arity_; ++i) out_.take_register();
  if (body.waits) begin_waiting_body(body);
  for (const auto& [name, position] : pattern.parameters) {
    if (find_local(name.text) != nullptr)
      uses_.diagnostics.error(name.at, "two parameters are called `{}`", name.text);
    const auto names_map = [](std::string_view term) { return term == "map"; };
    const auto names_map_or_any = [](std::string_view term) { return term == "map" || term == "any"; };
    const auto admits_map = [&](std::string_view term) { return uses_.admits_map(term); };
    Local local{name.text, position == 0 ? out_.take_register() : Register{} + (position - 1)};
    if (asks_only_for(pattern, position, names_map)) local.holds = Local::Holds::map;
    const bool is_assigned = assigns_to(body, name.text, false);
    if (!is_assigned && !asks_only_for(pattern, position, admits_map)) local.holds = Local::Holds::no_map;
    local.is_assignable = is_assigned || (asks_only_for(pattern, position, names_map_or_any) &&
                                          assigns_to(body, name.text, true));
    if (position == 0) {
      out_.emit(Op::load_function, name.at, local.where);
    } else if (local.is_assignable) {
      const Register argument = std::exchange(local.where, out_.take_register());
      out_.emit(Op::move, name.at, local.where, argument);
    }
    declare(local);
  }
}

void Compiler::bind_variables(const Expr& expr, const Variables& variables) {
  const bool may_be_variable = expr.kind == Expr::Kind::name || expr.kind == Expr::Kind::call;
  if (const auto found = variables.find(expr.name);
      may_be_variable && found != variables.end() && find_local(expr.name) == nullptr) {
    declare({expr.name, out_.take_register()});
    out_.emit_load(locals_.back().where, found->second, expr.at);
  }
  for (const Expr& item : expr.items) bind_variables(item, variables);
}

void Compiler::declare(Local local) {
  local.number = last_uses_.size();
  last_uses_.push_back(0);
  locals_.push_back(local);
}

const Compiler::Local* Compiler::find_local(std::string_view name) const {
  const auto found =
      std::find_if(locals_.rbegin(), locals_.rend(), [&](const Local& local) { return local.name == name; });
  if (found == locals_.rend()) return nullptr;
  last_uses_[found->number] = out_.size();
  return &*found;
}

std::vector<std::string_view> Compiler::local_names() const {
  std::vector<std::string_view> names{"actor", "failure"};
  for (const Local& local : locals_) names.push_back(local.name);
  return names;
}

bool Compiler::is_variable(const Expr& name) const {
  return find_local(name.name) != nullptr || name.name == "actor" || name.name == "failure";
}

bool Compiler::is_newest_temporary(Register where) const {
  return where + 1 == out_.first_free() && where >= Register{} + arity_ &&
         std::ranges::count(locals_, where, &Local::where) == 0;
}

void Compiler::refuse_hiding(const Expr& name, std::string_view use) {
  const Atom* hidden = uses_.names.find(name.name, uses_.package);
  if (hidden == nullptr || uses_.is_reviving || !uses_.names.owns(uses_.package, *hidden)) return;
  uses_.diagnostics.error(name.at,
                          "the local `{}` hides the atom of that name, so it cannot be {}; rename the local",
                          name.name, use);
}

std::optional<Value> Compiler::fold(const Expr& expr) {
  switch (expr.kind) {
    case Expr::Kind::invalid: return Value();
    case Expr::Kind::literal: return expr.value;
    case Expr::Kind::name:
      if (is_variable(expr) || uses_.is_gone(expr.name, Atom::Role::key)) return std::nullopt;
      return uses_.value({expr.name, expr.at}, local_names()).value_or(Value());
    case Expr::Kind::key: {
      Value key = uses_.value({expr.name, expr.at}).value_or(Value());
      if (key.is_atom()) uses_.note_assignment(*key.as_atom(), 1);  // as it does, if given to `create`
      return key;
    }
    case Expr::Kind::function_value: return fold_function(expr);
    case Expr::Kind::block: return expr.items.size() == 1 ? fold(expr.items[0]) : std::nullopt;
    case Expr::Kind::list:
    case Expr::Kind::map: return fold_container(expr);
    default: return std::nullopt;
  }
}

std::optional<Value> Compiler::fold_container(const Expr& expr) {
  std::vector<Value> items;
  items.reserve(expr.items.size());
  for (const Expr& item : expr.items) {
    auto folded = fold(item);
    if (!folded) return std::nullopt;
    if (folded->depth() == max_value_depth) {
      uses_.diagnostics.error(expr.at, "lists and maps are nested past the limit of depth {}",
                              max_value_depth);
      return Value();
    }
    items.push_back(std::move(*folded));
  }
  if (expr.kind == Expr::Kind::list) return items;
  Map map;
  for (std::size_t i = 0; i < items.size(); i += 2) {
    if (map.find(items[i]) != nullptr && !items[i].is_nil()) {
      uses_.diagnostics.error(expr.items[i].at, "duplicate key {} in this map", brief(items[i]));
    }
    map.set(items[i], std::move(items[i + 1]));
  }
  return map;
}

}  // namespace ilk
