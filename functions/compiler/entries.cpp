// `x.f = v` assigns the tuple f(x), unless x turns out to be a map, when it means `x[f] = v`. Where both are
// possible both are compiled, after the operands have been worked out once, into hidden locals. An
// assignment that waits is settled in the same way, so that it reads what it changes only after the wait.
#include "functions/compiler/compiler.hpp"

namespace ilk {
namespace {

Expr& root_to_change(Expr& place) {
  return place.kind == Expr::Kind::index ? root_to_change(place.items[0]) : place;
}

Expr without_items(const Expr& expr) {
  return {.kind = expr.kind, .op = expr.op, .is_bare = expr.is_bare, .at = expr.at, .name = expr.name};
}

bool admits_map(NameUses& uses, const Type& type) {
  if (!type.brackets.empty()) return true;  // or a list of them
  return type.atom == nullptr || uses.admits_map(type.atom->name);
}

}  // namespace

void Compiler::assign(const Expr& expr) {
  const Scope scope(*this);
  const Expr& value = expr.items[1];
  if (expr.waits) {
    Expr afterwards = without_items(expr);
    afterwards.items.push_back(settled_place(expr.items[0], true));
    afterwards.items.push_back(settled(value, false));
    return assign(afterwards);
  }
  const Expr& root = root_of(expr.items[0]);
  if (!root.is_bare || !may_store_map(root.items[0])) return assign_plainly(expr);

  // For a field of a local, which is most of what a game assigns, one instruction can go either way.
  const Local* local = root.items[0].kind == Expr::Kind::name ? find_local(root.items[0].name) : nullptr;
  const Atom* function = uses_.names.find(root.name, uses_.package);
  const bool is_simple = local != nullptr && local->holds != Local::Holds::map &&
                         &root == expr.items.data() && expr.op <= Operator::subtract && !value.assigns;
  if (function == nullptr || (is_simple && function->role >= Atom::Role::function))
    return assign_plainly(expr);
  assign_entry_or_tuple(expr);
}

// Whether it is something that could be assigned, and could hold a map or have one among its elements.
bool Compiler::may_store_map(const Expr& place) const {
  const Expr& root = root_of(place);
  if (root.kind == Expr::Kind::name) {
    const Local* local = find_local(root.name);
    return local != nullptr && local->is_assignable && local->holds != Local::Holds::no_map;
  }
  if (!is_call(root)) return false;
  if (root.is_bare && may_store_map(root.items[0])) return true;
  if (root.kind == Expr::Kind::call_value ||
      (root.kind == Expr::Kind::call && find_local(root.name) != nullptr))
    return true;
  const Atom* name = uses_.names.find(root.name, uses_.package);
  const Function* function = name != nullptr ? uses_.table.find(*name) : nullptr;
  if (function == nullptr) return name != nullptr;
  if (function->field) return admits_map(uses_, function->field->type) || &root != &place;
  return function->shared.empty() || function->shared.front()->package != Names::built_in;
}

// What gives the same value as the operand, however often it is compiled.
Expr Compiler::settled(const Expr& operand, bool may_be_overwritten) {
  const bool is_name = operand.kind == Expr::Kind::name;
  if (operand.kind == Expr::Kind::literal || operand.kind == Expr::Kind::key ||
      (is_name && (!may_be_overwritten || find_local(operand.name) == nullptr)))
    return operand;
  const Register where = in_temporary(operand);
  declare({.name = hidden_names_.emplace_back(fmt::format(" {}", hidden_names_.size())),
           .where = where,
           .is_assignable = false});
  return {.kind = Expr::Kind::name, .at = operand.at, .name = locals_.back().name};
}

Expr Compiler::settled_place(const Expr& place, bool may_be_overwritten) {
  const bool has_inner_place = place.kind == Expr::Kind::index || place.is_bare;
  if (!has_inner_place && !is_call(place)) return settled(place, false);
  Expr made = without_items(place);
  for (const Expr& item : place.items) {
    const bool is_inner_place = has_inner_place && made.items.empty();
    made.items.push_back(is_inner_place ? settled_place(item, may_be_overwritten)
                                        : settled(item, may_be_overwritten));
  }
  return made;
}

void Compiler::assign_entry_or_tuple(const Expr& expr) {
  Expr as_entry = without_items(expr);
  as_entry.items.push_back(settled_place(expr.items[0], expr.items[1].assigns));
  const Expr holder = root_of(as_entry.items[0]).items[0];
  const Expr subject = settled(holder, expr.items[1].assigns);
  as_entry.items.push_back(settled(expr.items[1], false));
  Expr as_tuple = as_entry;
  root_to_change(as_tuple.items[0]).items[0] = subject;
  Expr& dot = root_to_change(as_entry.items[0]);
  const Value key = uses_.names.value_of(dot.name, uses_.package);
  dot = {.kind = Expr::Kind::index,
         .at = dot.at,
         .items = {holder, {.kind = Expr::Kind::literal, .at = dot.at, .value = key}}};

  const Register where = find_local(subject.name)->where;
  const bool is_evident =
      holder.kind == Expr::Kind::name && find_local(holder.name)->holds == Local::Holds::map;
  const bool was_one_of_two = std::exchange(is_one_of_two_ways_, true);
  const bool might_never_run = may_never_run_;
  Label for_map;
  Label done;
  out_.emit(Op::jump_if_map, expr.at, where).flag = 1;
  out_.aim(for_map);
  may_never_run_ = might_never_run || is_evident;
  assign_plainly(as_tuple);
  out_.emit(Op::jump, expr.at);
  out_.aim(done);

  out_.land(for_map);
  if (subject.name.starts_with(' '))
    out_.emit_load(where, {}, expr.at);  // or the map would have to be copied
  may_never_run_ = true;
  assign(as_entry);
  out_.land(done);
  may_never_run_ = might_never_run;
  is_one_of_two_ways_ = was_one_of_two;
}

}  // namespace ilk
