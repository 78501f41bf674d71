// What the loop leaves out of line: everything that allocates, may be refused, or is rare.
#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "functions/vm/vm.hpp"

namespace ilk {
namespace {

Value list_from(Budget& budget, std::span<Value> parts) {
  budget.allocate(sizeof(List) + parts.size_bytes());
  return std::vector<Value>(std::make_move_iterator(parts.begin()), std::make_move_iterator(parts.end()));
}

[[gnu::noinline]] Value map_from(Budget& budget, std::span<Value> parts) {
  budget.allocate(sizeof(Map) + parts.size_bytes());
  Map map;
  for (std::size_t i = 0; i < parts.size(); i += 2) {
    budget.scan(parts[i].weight());
    map.set(parts[i], std::move(parts[i + 1]));
  }
  return map;
}

// Pays for a text of these parts, and gives its size.
std::size_t pay_for_text(Budget& budget, Args parts) {
  std::size_t size = 0;
  for (const Value& part : parts) {
    if (!part.is_text()) refuse("`text` must give a text, not {}", describe(part));
    size += part.as_string().size();
  }
  budget.allocate(sizeof(Text) + size);
  return size;
}

Value text_from(Budget& budget, Args parts) {
  const std::size_t size = pay_for_text(budget, parts);
  for (const Value& part : parts) {
    if (part.as_string().size() == size) return part;
  }
  Value text = std::string_view();
  text.own_text().append(parts, size);
  return text;
}

}  // namespace

void Vm::arithmetic(Operator op, const Value& right) {
  const Instruction& at = *frame_->pc;
  Value& destination = reg(at.a);
  Value& left = reg(at.b);
  if (&destination != &left) {
    Value result = left;
    operate(budget, op, result, right);
    return put(destination, std::move(result));
  }
  // A temporary that is done with may be all that keeps the value from changing in place.
  if (left.is_shared() && at.op == Op::add) release_from(&reg(at.numbers.small));
  operate(budget, op, left, right);
}

void Vm::arithmetic_with_small() {
  const auto op = static_cast<Operator>(frame_->pc->flag);
  arithmetic(op, op == Operator::subtract ? -frame_->pc->numbers.small : frame_->pc->numbers.small);
}

void Vm::build() {
  const Instruction& at = *frame_->pc;
  const std::span<Value> parts(&reg(at.b), at.c);
  if (Value& whole = reg(at.a);
      at.op == Op::make_text && at.flag != 0 && whole.is_text() && !whole.is_shared()) {
    whole.own_text().append(parts, pay_for_text(budget, parts));
    budget.admit(whole);
    return release_from(parts.data());
  }
  if (Value& whole = reg(at.a); at.op == Op::make_list && at.flag != 0 && whole.is_list()) {
    if (whole.is_shared()) release_from(parts.data() + parts.size());
    for (Value& part : parts) {
      if (!try_push(budget, whole, part)) push(budget, whole, std::move(part));
    }
    return;
  }
  Value built = at.op == Op::make_text   ? text_from(budget, parts)
                : at.op == Op::make_list ? list_from(budget, parts)
                                         : map_from(budget, parts);
  budget.admit(built);
  release_from(parts.data());
  if (at.flag != 0) return operate(budget, Operator::add, reg(at.a), built);
  put(reg(at.a), std::move(built));
}

void Vm::update_local() {
  const Instruction& at = *frame_->pc;
  Value& root = reg(at.a);
  if (root.is_shared()) release_from(&reg(at.numbers.small));
  if (at.op == Op::update) {
    const Args path(&reg(at.b), at.c);
    Value operand = std::move(*(&reg(at.b) + at.c));
    const auto op = static_cast<Operator>(at.flag);
    path.size() == 1 && op == Operator::none ? set_element(budget, root, path.front(), std::move(operand))
                                             : update(budget, root, path, op, operand);
    highest_counted_ = std::max(highest_counted_, &root);
  } else {
    push(budget, root, reg(at.b));
  }
}

// For the plain mode. While it has a second holder, nothing can change in place.
void Vm::operate_on_a_copy() {
  const Instruction& at = *frame_->pc;
  const Value second_holder = reg(at.a);
  switch (at.op) {
    case Op::push:
    case Op::update: return update_local();
    case Op::index: return put(reg(at.a), index(budget, reg(at.b), reg(at.c)));
    case Op::add_int:
    case Op::multiply_int:
    case Op::divide_int:
    case Op::modulo_int: return arithmetic_with_small();
    default: return arithmetic(static_cast<Operator>(at.flag), reg(at.c));
  }
}

StoredTuple* Vm::stored_tuple(const Dispatcher& dispatcher, const Value* arguments) const {
  if (dispatcher.tuples == nullptr || table_.is_plain()) return nullptr;
  const Args all(arguments, dispatcher.arity);
  // Whether a kind may be assigned depends on the mode, and a text must be paid for.
  if ((!all.empty() && all[0].is_atom()) || std::ranges::any_of(all, &Value::is_text)) return nullptr;
  return all.size() == 2 ? dispatcher.tuples->find_pair(arguments) : Tuples::find(dispatcher.function, all);
}

bool Vm::update_stored() {
  const Instruction& at = *frame_->pc;
  Dispatcher& dispatcher = *at.dispatcher;
  const auto op = static_cast<Operator>(at.flag);
  const Args arguments(&reg(at.b), dispatcher.arity);
  if (at.op != Op::update_stored && arguments[0].is_map()) {
    if (at.op == Op::bump_int || (&at)[bump_length - 1].flag == 0) return false;
    update_entry(op, reg(at.a));
    return true;
  }
  if (StoredTuple* tuple = at.a == 0 ? stored_tuple(dispatcher, arguments.data()) : nullptr) {
    Value changed;
    if (op != Operator::modulo &&
        try_operator(op, changed, tuple->value, *(arguments.data() + arguments.size())) &&
        state_.try_overwrite(dispatcher, *tuple, changed))
      return true;
  }
  if (const Value* stored = state_.find(dispatcher, arguments); stored != nullptr && !stored->is_counted())
    return false;
  release_from(&reg((&at)[1].a));
  if (at.op == Op::bump_int)
    return state_.update(dispatcher, arguments, {}, op, std::abs(static_cast<std::int16_t>(at.a)));
  if (at.op == Op::bump) return state_.update(dispatcher, arguments, {}, op, reg(at.a));
  const Args path(arguments.data() + arguments.size(), at.a);
  return state_.update(dispatcher, arguments, path, op, *(path.data() + path.size()));
}

// `m.level`. Gives false if it is a call after all, of a definition that is for maps.
bool Vm::read_entry() {
  const Instruction& at = *frame_->pc;
  const Value& map = reg(at.b);
  if (const Value* entry = map.as_map().find(&at.dispatcher->function.name)) {
    put(reg(at.a), *entry);
    return true;
  }
  const Atom* map_kind = shapes_[map.shape()].atom;
  for (Chain chain = at.dispatcher->chain({&map, 1}); !is_end(chain); ++chain) {
    if (std::ranges::count((*chain)->terms, map_kind, &Term::atom) > 0) return false;
  }
  reg(at.a).set_nil();
  return true;
}

void Vm::update_entry(Operator op, const Value& operand) {
  const Value key = &frame_->pc->dispatcher->function.name;
  update(budget, reg(frame_->pc->b), {&key, 1}, op, Value(operand));
}

void Vm::unpack() {
  const Instruction& at = *frame_->pc;
  Value* first = &reg(at.a);
  const Value& whole = reg(at.b);
  // The `k, v` of a `for`, whose sequence and place stand just before its element.
  if (const Value* state = &whole - 2; at.flag != 0 && state->is_map() && at.c == 2) {
    put(first[0], whole);
    return put(first[1], state->as_map().entry(state[1].as_int() - 1).value);
  }
  if (!whole.is_list() || whole.as_list().size() != at.c)
    refuse("expected a list of {0} for {0} name{1}, but found {2}", at.c, at.c == 1 ? "" : "s",
           describe(whole));
  budget.spend(at.c / 2);
  for (std::size_t i = 0; i < at.c; ++i) put(first[i], whole.as_list()[i]);
}

void Vm::refuse_each(const Value& sequence) {
  refuse("`for` goes over a list, a map, a text or a range, not {}", describe(sequence));
}

bool Vm::next_letter() {
  const Value& sequence = reg(frame_->pc->a);
  Value& place = *(&reg(frame_->pc->a) + 1);
  const std::size_t at = place.as_int();
  std::string_view rest = std::string_view(sequence.as_string()).substr(at);
  rest.remove_prefix(offset_of_code_point(rest, 0));
  if (rest.empty()) return false;
  budget.allocate(1);
  std::string letter;
  append_code_point(letter, take_code_point(rest));
  put(reg(frame_->pc->b), std::move(letter));
  place = sequence.as_string().size() - rest.size();
  return true;
}

bool Vm::is(const Value& value, const Value& kind) {
  if (kind.is_nil()) return false;
  if (!kind.is_reference()) refuse("after `is` comes a kind, an aspect or an entity, not {}", describe(kind));
  return is_a(shapes_, value, kind);
}

std::size_t Vm::spread_arguments() {
  const Instruction& at = *frame_->pc;
  const Value& list = (&reg(at.b))[1];
  if (!list.is_list()) refuse("`apply` takes a list of arguments, not {}", describe(list));
  const List& arguments = list.as_list();
  if (arguments.size() > max_arity)
    refuse("a call of {} passes the limit of {} arguments", brief(reg(at.b)), max_arity);
  for (std::size_t i = 0; i < arguments.size(); ++i) put((&reg(at.c))[i], arguments[i]);
  return arguments.size();
}

Chain Vm::next_chain() {
  const Instruction& at = *frame_->pc;
  const Dispatcher& dispatcher = *frame_->dispatcher;
  Value* arguments = &reg(at.b);
  Chain next = frame_->chain + 1;
  if (dispatcher.is_hook)
    refuse("`{}` is a hook, which runs every definition and has no next()", dispatcher.function.name.name);
  if (at.c == 0) {
    for (std::size_t i = 0; i < dispatcher.arity; ++i) put(arguments[i], frame_->base[i]);
  } else if (const Args given(arguments, at.c);
             !is_end(next) && !Ranking(table_, dispatcher.function.name, given).applies(**next)) {
    refuse("the arguments of next() must fit {}, and {} does not", (*next)->pattern_text(),
           call_text(dispatcher.function.name, given));
  }
  return next;
}

Chain Vm::next_in_hook() {
  const Dispatcher& hook = *frame_->dispatcher;
  const Ranking ranking(table_, hook.function.name, {frame_->base, hook.arity});
  Chain next = frame_->chain + 1;
  while (!is_end(next) && ((*next)->body.kind != Body::Kind::code || !ranking.applies(**next))) ++next;
  return next;
}

void Vm::refuse_kind(const Definition& definition, Args arguments) {
  refuse("{} needs a value where it was given a kind", call_text(definition.function(), arguments));
}

void Vm::call_native(const Definition& definition, Args arguments, Value* room) {
  budget.spend(definition.body.cost);
  top_ = room + arguments.size();
  Value& destination = reg(frame_->pc->a);
  const Native& native = *definition.body.native();
  const bool takes =
      native.run_taking && room == arguments.data() && native.accepts(arguments) && !table_.is_plain();
  if (takes && &destination != room) destination = Value();
  Value result = takes ? native.run_taking(std::move(*room), arguments) : run_native(definition, arguments);
  release_from(room);
  if (!destination.try_copy(result)) put(destination, std::move(result));
}

}  // namespace ilk
