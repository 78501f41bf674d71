// The loop. Each instruction ends by jumping straight to the next one's label, which gives the processor a
// branch to learn for each, and it must all be one function for that. There are three ways through one:
//
//   step.hpp          the usual case, joined here with the next instruction's
//   op_…              whatever else is common and cannot be refused
//   slow_paths.cpp    the rest, with `frame->pc` saved first for its trace
#include "functions/table/watcher.hpp"
#include "functions/value/show.hpp"
#include "functions/vm/step.hpp"
#include "functions/vm/system_run.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REGISTER(offset) (*reinterpret_cast<Value*>(reinterpret_cast<char*>(base) + (offset)))
#define A REGISTER(pc->a)
#define B REGISTER(pc->b)
#define C REGISTER(pc->c)
#define LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define RUN() goto* labels_[pc->pair()]
#define SKIP(distance) \
  do {                 \
    pc += (distance);  \
    RUN();             \
  } while (false)
#define NEXT() SKIP(1)
#define JUMP_IF(outcome)                                          \
  do {                                                            \
    if ((outcome) == (pc->flag != 0)) SKIP(pc->numbers.distance); \
    NEXT();                                                       \
  } while (false)
#define SLOWLY(expression) (static_cast<void>(std::exchange(frame->pc, pc)), (expression))
#define SPEND(steps) \
  if (UNLIKELY(!budget.try_spend(steps))) SLOWLY(budget.exhausted())
#define LOOP()                  \
  do {                          \
    SPEND(pc->numbers.small);   \
    SKIP(pc->numbers.distance); \
  } while (false)
#define ON_REALS(op, right, slowly)                                           \
  do {                                                                        \
    if (UNLIKELY(!try_on_reals<formula_of(op)>(A, B, right))) SLOWLY(slowly); \
    NEXT();                                                                   \
  } while (false)
#define SMALL Value(pc->numbers.small)
#define COMPARE(relation, right, is_exact)                                         \
  do {                                                                             \
    if (A.is_real() && (is_exact)) JUMP_IF(A.as_real() relation(right).as_real()); \
    const int order = SLOWLY(compare(budget, A, right));                           \
    JUMP_IF(order relation 0);                                                     \
  } while (false)
// Starts the code of `best`, the first definition in `chain`.
#define ENTER()                                                                                    \
  do {                                                                                             \
    if (LIKELY(Step(*this, frame, base, pc).enter(*dispatcher, chain, best->body.entry, window) == \
               Step::Went::away))                                                                  \
      RUN();                                                                                       \
    SLOWLY(refuse_entry());                                                                        \
  } while (false)
// Gives the value if that is the choice, and otherwise sets `best` and `chain`.
#define CHOOSE(...)                                      \
  do {                                                   \
    const auto choice = dispatcher->choose(__VA_ARGS__); \
    if (choice.value != nullptr) {                       \
      put(A, *choice.value);                             \
      NEXT();                                            \
    }                                                    \
    best = choice.best;                                  \
    chain = choice.chain;                                \
  } while (false)
// Carries out that choice, with the arguments at `window`. Each use is a branch of its own to learn.
#define CALL(count)                                                        \
  if (UNLIKELY(best == nullptr)) goto resolve;                             \
  if (best->body.kind == Body::Kind::code) ENTER();                        \
  if (UNLIKELY(best->body.kind == Body::Kind::none)) goto nothing_applies; \
  SLOWLY(call_native(*best, {window, count}, window));                     \
  NEXT()
#define CONTINUE_HOOK()         \
  do {                          \
    SPEND((*chain)->body.cost); \
    frame->chain = chain;       \
    pc = (*chain)->body.entry;  \
    RUN();                      \
  } while (false)
#define LEAVE()       \
  frame_ = --frame;   \
  base = frame->base; \
  pc = frame->pc

#define STEP(name)                                           \
  went = Step::take<Op::name>(*this, frame, base, pc);       \
  if (UNLIKELY(went == Step::Went::nowhere)) goto op_##name; \
  if (went == Step::Went::away) RUN();                       \
  ++pc;
// Those that are joined with each of ILK_FOLLOWERS. One with no step is then reached by a jump that needs no
// guessing.
// clang-format off
#define LEADERS(X) \
  X(move) X(load) X(add) X(subtract) X(multiply) X(add_int) X(multiply_int) X(divide_int) X(modulo_int) \
  X(jump_if) X(jump_if_less) X(jump_if_less_int) X(jump_if_at_most_int) X(index) X(update) X(dot) X(read) \
  X(read0) X(length) X(assign1)
// clang-format on
#define LONE_CODE(name) lone_##name : STEP(name) RUN();
#define PAIR_CODE(second, first) first##_then_##second : STEP(first) STEP(second) RUN();
#define PAIRS_CODE(first) ILK_FOLLOWERS(PAIR_CODE, first)
#define LONE_LABEL(name) &&lone_##name,
#define PAIR_LABEL(second, first) {Op::first, Follower::second, &&first##_then_##second},
#define PAIRS_LABELS(first) ILK_FOLLOWERS(PAIR_LABEL, first)
// NOLINTEND(bugprone-macro-parentheses)

namespace ilk {

bool Vm::execute() {
  if (UNLIKELY(labels_.front() == nullptr)) {
    struct Pair {
      Op op;
      Follower then;
      void* code;
    };
    static const Pair pairs[] = {LEADERS(PAIRS_LABELS)};
    static const decltype(lone_labels_) lone{ILK_OPCODES(LONE_LABEL)};
    lone_labels_ = lone;
    const auto replace = [this](std::initializer_list<Op> ops, void* code) {
      for (const Op op : ops) lone_labels_[static_cast<std::size_t>(op)] = code;
    };
    if (table_.is_plain()) {
      replace({Op::read, Op::length, Op::to_text, Op::call1}, &&plain_call1);
      replace({Op::dot}, &&plain_dot);
      replace({Op::formula}, &&plain_formula);
      replace({Op::read0, Op::call2}, &&op_call);
      replace({Op::assign0, Op::assign1}, &&op_assign);
      replace({Op::next}, &&op_next);
      replace({Op::bump, Op::bump_int}, &&op_update_stored);
      replace({Op::return_value, Op::return_nil}, &&plain_return);
      replace({Op::add, Op::subtract, Op::multiply, Op::divide, Op::modulo, Op::add_int, Op::multiply_int,
               Op::divide_int, Op::modulo_int, Op::index, Op::push, Op::update},
              &&plain_operation);
    }
    for (std::size_t op = 0; op < lone_labels_.size(); ++op) {
      for (unsigned then = 0; then < 1U << Instruction::follower_bits; ++then) {
        labels_[Instruction{static_cast<Op>(op), static_cast<Follower>(then)}.pair()] =
            table_.watcher != nullptr ? &&watched : lone_labels_[op];
      }
    }
    for (const auto& [op, then, code] : std::span(pairs).first(table_.is_plain() ? 0 : std::size(pairs)))
      labels_[Instruction{op, then}.pair()] = code;
  }

  Frame* frame = frame_;
  Value* base = frame->base;
  const Instruction* pc = frame->pc;

  // A call that is being made: of what, with the arguments where, and by which definitions.
  Dispatcher* dispatcher = nullptr;
  Value* window = nullptr;
  Chain chain = nullptr;
  const Definition* best = nullptr;
  std::int64_t amount = 0;
  // One for all steps, or an unoptimised build would give each its own room on the stack.
  Step::Went went = Step::Went::on;
  RUN();

  ILK_OPCODES(LONE_CODE)
  LEADERS(PAIRS_CODE)

  // Their steps always go somewhere.
op_move:
op_load:
op_jump:
op_jump_if:
op_jump_if_nil:
  __builtin_unreachable();

op_take:
  put(A, std::move(B));
  NEXT();
op_load_actor:
  put(A, actor);
  NEXT();
op_load_failure:
  put(A, failure);
  NEXT();
op_load_function:
  A = Value::reference(&frame->dispatcher->function.name, 0);
  NEXT();

op_add:
  ON_REALS(Operator::add, C, arithmetic(Operator::add, C));
op_subtract:
  ON_REALS(Operator::subtract, C, arithmetic(Operator::subtract, C));
op_multiply:
  ON_REALS(Operator::multiply, C, arithmetic(Operator::multiply, C));
op_divide:
  ON_REALS(Operator::divide, C, arithmetic(Operator::divide, C));
op_modulo:
  SLOWLY(arithmetic(Operator::modulo, C));
  NEXT();
op_add_int:
  if (pc->numbers.small != 0) ON_REALS(Operator::add, SMALL, arithmetic_with_small());
  goto op_modulo_int;  // -0.0 - 0 is not -0.0 + 0
op_multiply_int:
  ON_REALS(Operator::multiply, SMALL, arithmetic_with_small());
op_divide_int:
  ON_REALS(Operator::divide, SMALL, arithmetic_with_small());
op_modulo_int:
  SLOWLY(arithmetic_with_small());
  NEXT();
op_negate:
  if (UNLIKELY(!try_formula<Formula::negate>(A, B, B, B))) A = SLOWLY(negate(B));
  NEXT();

op_jump_if_map:
  JUMP_IF(A.is_map());
op_jump_if_is:
  frame->pc = pc;
  JUMP_IF(is(A, B));
op_jump_if_equal:
  frame->pc = pc;
  JUMP_IF(equal(budget, A, B));
op_jump_if_less:
  COMPARE(<, B, B.is_real());
op_jump_if_at_most:
  COMPARE(<=, B, B.is_real());
op_jump_if_equal_int:
  JUMP_IF(A.is_int() ? A.as_int() == pc->numbers.small : A.is_real() && A.as_real() == pc->numbers.small);
op_jump_if_less_int:
  COMPARE(<, SMALL, true);
op_jump_if_at_most_int:
  COMPARE(<=, SMALL, true);

op_range_next:
  if (pc->c == 0) {
    SLOWLY(batch_turns());
    RUN();
  }
op_loop:
  SLOWLY(budget.exhausted());
op_range_start:
  if (UNLIKELY(!A.is_int() || !(&A)[1].is_int())) SLOWLY(require_range(A, (&A)[1]));
  if (A.as_int() > (&A)[1].as_int()) SKIP(pc->numbers.distance);
  B = A.as_int();
  NEXT();
op_each_start:
  if (UNLIKELY(!A.has_elements())) SLOWLY(refuse_each(A));
  (&A)[1].set_number(std::int64_t{0});
  SKIP(pc->numbers.distance);
op_each_next:
  if (UNLIKELY(A.is_list())) goto op_range_next;
  if (A.is_map()) {
    const std::size_t place = (&A)[1].as_int();
    if (place == A.as_map().size()) NEXT();
    (&A)[1].increment();
    put(B, A.as_map().entry(place).key);
  } else if (!SLOWLY(next_letter())) {
    NEXT();
  }
  LOOP();

op_make_list:
op_make_map:
op_make_text:
  SLOWLY(build());
  NEXT();
op_make_range:
  put(A, SLOWLY(make_range(budget, B, C)));
  NEXT();
op_make_function:
  SLOWLY(make_function());
  NEXT();
op_unpack:
  SLOWLY(unpack());
  NEXT();
op_update:
  if (A.is_map() && pc->c == 1 && pc->flag == 0 && !A.is_shared()) {
    SLOWLY(set_entry(budget, A, B, std::move((&B)[1])));
    NEXT();
  }
op_push:
  SLOWLY(update_local());
  NEXT();
op_index:
  if (LIKELY(B.is_map())) {
    const Value* found = B.as_map().find(C);
    budget.note_steps(1);
    if (UNLIKELY(C.is_counted())) SLOWLY(budget.scan(C.weight()));
    found != nullptr ? put(A, *found) : A.set_nil();
  } else {
    put(A, SLOWLY(index(budget, B, C)));
  }
  NEXT();

op_formula:
  if (pc->dispatcher->arity != 1) goto op_call;
op_dot:
op_read:
  if (UNLIKELY(B.is_map()) && pc->op == Op::dot && SLOWLY(read_entry())) NEXT();
op_length:
op_to_text:
op_call1: {
  dispatcher = pc->dispatcher;
  const Value& argument = B;
  CHOOSE(&argument, 1);
  window = &C;
  // A built-in reads its argument where it is.
  if (UNLIKELY(best != nullptr && best->body.kind == Body::Kind::native)) {
    SLOWLY(call_native(*best, {&argument, 1}, window));
    NEXT();
  }
  put(*window, argument);
  CALL(1);
}
op_call2:
op_read0:
op_call:
  dispatcher = pc->dispatcher;
  window = &B;
  CHOOSE(window, dispatcher->arity);
  CALL(dispatcher->arity);
op_call_value:
  window = &B + 1;
  amount = pc->c;
  goto call_value;
op_apply:
  window = &C;
  amount = static_cast<std::int64_t>(SLOWLY(spread_arguments()));
call_value:
  if (B.is_function()) {
    const Routine& routine = SLOWLY(open_function(B, window, amount));
    dispatcher = routine.dispatcher;
    chain = routine.alone.data();
    best = &routine.definition;
    ENTER();
  }
  dispatcher = SLOWLY(&table_.dispatcher(callee(B), amount));
  goto resolve_afresh;
op_next:
  chain = SLOWLY(next_chain());
  if (is_end(chain)) {
    A = Value();
    NEXT();
  }
  dispatcher = frame->dispatcher;
  window = &B;
  goto invoke;

resolve_afresh:
  chain = nullptr;
resolve: {
  const auto answer =
      SLOWLY(resolver_.resolve(*dispatcher, {window, dispatcher->arity}, room_for_call(), chain));
  if (answer.value != nullptr) {
    put(A, *answer.value);
    NEXT();
  }
  chain = answer.chain;
}
invoke:
  CHOOSE(chain);
  CALL(dispatcher->arity);
nothing_applies:
  if ((pc->flag & CallFlags::optional) == 0 && !dispatcher->is_hook)
    SLOWLY(refuse_call(*dispatcher, {window, dispatcher->arity}));
  A.set_nil();
  NEXT();

op_return_value:
  if (UNLIKELY(frame->reshapes != 0)) goto op_return_nil;
  {
    Value result = std::move(A);
    release_from(base);
    LEAVE();
    put(A, std::move(result));
  }
  NEXT();
op_return_nil:
  if (LIKELY(frame->reshapes == reshapes_)) {
    chain = frame->chain + 1;
    if (LIKELY((*chain)->body.kind == Body::Kind::code)) CONTINUE_HOOK();
    if (LIKELY(is_end(chain))) goto leave_with_nil;
  }
  if (frame->reshapes != 0) {
    chain = next_in_hook();
    if (!is_end(chain)) CONTINUE_HOOK();
  }
leave_with_nil:
  release_from(base);
  // A system's next call is mostly to the same code, so it keeps the frame.
  if (const Instruction& after = frame[-1].pc[1]; LIKELY(after.op == Op::visit)) {
    SystemRun& run = *after.system;
    if (const Entity* entity = run.next_in_streak(); LIKELY(entity != nullptr && !run.is_batch_due())) {
      if (LIKELY(run.isolates_calls) && UNLIKELY(!run.begin_call(budget, journal))) return true;
      run.pass();
      new (base) Value(Value::entity(entity, entity->number));
      frame->reshapes = reshapes_ & run.streak_dispatcher()->hook_mask;
      chain = run.streak_chain();
      CONTINUE_HOOK();
    }
  }
  LEAVE();
  A.set_nil();
  NEXT();

op_assign1:
  if (A.is_counted() && A.weight() <= State::most_to_save_freely && state_.quota.try_keep(A.weight()) &&
      Step(*this, frame, base, pc).assign_to_column() == Step::Went::on)
    NEXT();
op_assign0:
op_assign:
  if (UNLIKELY(pc->flag != 0 && B.is_map())) {
    SLOWLY(update_entry(Operator::none, A));
    NEXT();
  }
  if (StoredTuple* tuple = stored_tuple(*pc->dispatcher, &B);
      tuple != nullptr && state_.try_overwrite(*pc->dispatcher, *tuple, A))
    NEXT();
  SLOWLY(state_.assign(*pc->dispatcher, {&B, pc->dispatcher->arity}, A));
  NEXT();
op_assign_value:
  SLOWLY(state_.assign(table_.dispatcher(callee(B), pc->c), {&B + 1, pc->c}, A));
  NEXT();

op_bump:
  if (A.is_real() && B.tag() == Tag::entity) NEXT();
  if (UNLIKELY(!A.is_int() || A.as_int() == std::numeric_limits<std::int64_t>::min())) goto op_update_stored;
  amount = static_cast<Operator>(pc->flag) == Operator::add ? A.as_int() : -A.as_int();
  goto bump;
op_bump_int:
  amount = static_cast<std::int16_t>(pc->a);
bump: {
  if (UNLIKELY(B.tag() != Tag::entity)) goto op_update_stored;
  if (UNLIKELY(B.is_nil())) goto op_update_stored;
  Entity* entity = B.as_entity();
  const Dispatcher& field = *pc->dispatcher;
  const Dispatcher::ForShape& known = field.for_shape(entity->shape);
  if (UNLIKELY(known.column == nullptr)) goto op_update_stored;
  Value& cell = known.column[entity->row];
  __builtin_prefetch(&cell + 24, 1);  // a system comes to the next rows soon
  std::int64_t sum = cell.as_int();
  if (UNLIKELY(!cell.is_int())) {
    const Value* value = field.value_of(*entity);
    if (value == nullptr || !value->is_int()) NEXT();
    sum = value->as_int();
  }
  if (UNLIKELY(__builtin_add_overflow(sum, amount, &sum))) NEXT();
  Value old = cell.exchange_int(sum, journal.stamp());
  if (LIKELY(!old.is_int_with(journal.stamp()))) journal.record(field.cell_label, entity, old);
}
  pc += bump_length;
  if (LIKELY(pc->op == Op::return_nil)) goto op_return_nil;
  RUN();
op_update_stored:
  frame->pc = pc;
  if (update_stored()) SKIP(pc->c);
  NEXT();

op_fail:
  failure = A;
  failed_at_ = SLOWLY(location_of(*frame));
  return false;
op_refuse:
  SLOWLY(refuse("{}", A.as_string()));
op_may_wait:
  if (SLOWLY(begin_waiting_body())) NEXT();
  goto op_return_nil;
op_wait:
  SLOWLY(suspend());
  frame = frame_;
  base = frame->base;
  pc = frame->pc;
  goto op_return_nil;
op_try_begin:
  try_blocks_.push_back({frame, pc, journal.begin()});
  NEXT();
op_try_end:
  try_blocks_.pop_back();
  NEXT();

op_visit: {
  SystemRun& run = *pc->system;
  if (UNLIKELY(run.is_batch_due()) && !SLOWLY(run_batches(run))) return true;
  if (LIKELY(run.isolates_calls)) {
    if (UNLIKELY(!run.begin_call(budget, journal))) return true;
  } else {
    SPEND(1);
  }
  window = base + 1;
  --pc;  // as if from the instruction before, so that the call returns here
  if (const Entity* entity = run.next_in_streak(); LIKELY(entity != nullptr)) {
    run.pass();
    *window = Value::entity(entity, entity->number);
    dispatcher = run.streak_dispatcher();
    chain = run.streak_chain();
    best = *chain;
    ENTER();
  }
  dispatcher = run.next(window);
  if (dispatcher == nullptr) return true;
  chain = run.selected_chain();
  if (chain != nullptr) goto invoke;
  goto resolve;
}
op_halt:
  return true;

  // The plain mode's instructions. The other calls need none, since its tables stay empty.
watched:
  SLOWLY(table_.watcher->step({frame->chain, frame->dispatcher, base, pc}));
  goto* lone_labels_[static_cast<std::size_t>(pc->op)];
plain_formula:
  if (pc->dispatcher->arity != 1) goto op_call;
  goto plain_call1;
plain_dot:
  if (B.is_map() && SLOWLY(read_entry())) NEXT();
plain_call1:
  dispatcher = pc->dispatcher;
  window = &C;
  if (window != &B) put(*window, B);
  goto resolve_afresh;
plain_return:
  note_reshape();  // so that a hook checks each of its definitions again
  if (pc->op == Op::return_nil) goto op_return_nil;
  goto op_return_value;
plain_operation:
  SLOWLY(operate_on_a_copy());
  NEXT();
}

}  // namespace ilk

#undef REGISTER
#undef SMALL
#undef A
#undef B
#undef C
