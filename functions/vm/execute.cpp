// The loop. Each instruction ends by jumping straight to the next one's label, which gives the processor a
// branch to learn for each, and it must all be one function for that. Only what is common and cannot be
// refused is done here; the rest goes to slow_paths.cpp, with `frame->pc` saved first for its trace.
#include "functions/table/watcher.hpp"
#include "functions/value/show.hpp"
#include "functions/vm/publish.hpp"
#include "functions/vm/system_run.hpp"
#include "functions/vm/vm.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define REGISTER(offset) (*reinterpret_cast<Value*>(reinterpret_cast<char*>(base) + (offset)))
#define A REGISTER(pc->a)
#define B REGISTER(pc->b)
#define C REGISTER(pc->c)
#define LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define RUN() goto* labels_[static_cast<std::size_t>(pc->op)]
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
#define ON_INTS(overflows, right)                                                                    \
  if (std::int64_t result = 0;                                                                       \
      LIKELY(B.is_int() && (right).is_int() && !overflows(B.as_int(), (right).as_int(), &result))) { \
    A.set_number(result);                                                                            \
    NEXT();                                                                                          \
  }
#define ON_REALS(op, right, slowly)                                           \
  do {                                                                        \
    if (UNLIKELY(!try_on_reals<formula_of(op)>(A, B, right))) SLOWLY(slowly); \
    NEXT();                                                                   \
  } while (false)
#define SMALL Value(pc->numbers.small)
#define DIVIDE(right, slowly)                                                                    \
  do {                                                                                           \
    const bool is_division = static_cast<Operator>(pc->flag) == Operator::divide;                \
    if (LIKELY(B.is_int() && (right).is_int() && B.as_int() >= 0 && (right).as_int() > 0)) {     \
      A.set_number(is_division ? B.as_int() / (right).as_int() : B.as_int() % (right).as_int()); \
      NEXT();                                                                                    \
    }                                                                                            \
    if (is_division) ON_REALS(Operator::divide, right, slowly);                                  \
    SLOWLY(slowly);                                                                              \
    NEXT();                                                                                      \
  } while (false)
#define COMPARE(relation, right, is_exact)                                                    \
  do {                                                                                        \
    if (LIKELY(A.is_int() && (right).is_int())) JUMP_IF(A.as_int() relation(right).as_int()); \
    if (A.is_real() && (is_exact)) JUMP_IF(A.as_real() relation(right).as_real());            \
    const int order = SLOWLY(compare(budget, A, right));                                      \
    JUMP_IF(order relation 0);                                                                \
  } while (false)
// Starts the code of `best`, the first definition in `chain`.
#define ENTER(first_instruction)                         \
  do {                                                   \
    frame->pc = pc;                                      \
    if (UNLIKELY(frame == last_frame_)) refuse_depth();  \
    SPEND(best->body.cost);                              \
    ++frame;                                             \
    frame->base = base = window;                         \
    frame->chain = chain;                                \
    frame->dispatcher = dispatcher;                      \
    frame->reshapes = reshapes_ & dispatcher->hook_mask; \
    publish(frame_, frame);                              \
    pc = (first_instruction);                            \
    RUN();                                               \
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
#define READ_NEARBY(count)                                                         \
  if (const StoredTuple* tuple = state_.find_nearby(*dispatcher, window, count)) { \
    put(A, tuple->value);                                                          \
    NEXT();                                                                        \
  }
// Carries out that choice, with the arguments at `window`. Each use is a branch of its own to learn.
#define CALL(count)                                                        \
  if (UNLIKELY(best == nullptr)) goto resolve;                             \
  if (best == dispatcher->only) ENTER(dispatcher->only_entry);             \
  if (best->body.kind == Body::Kind::code) ENTER(best->body.entry);        \
  if (UNLIKELY(best->body.kind == Body::Kind::none)) goto nothing_applies; \
  CALL_NATIVE(window, count)
#define CALL_NATIVE(arguments, count)                                                         \
  if (const Formula formula = best->body.native->formula;                                     \
      formula == Formula::none || table_.is_plain() || !try_formula(formula, A, arguments)) { \
    SLOWLY(call_native(*best, {arguments, count}, window));                                   \
  } else {                                                                                    \
    budget.note_steps(best->body.cost);                                                       \
  }                                                                                           \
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
// NOLINTEND(bugprone-macro-parentheses)

namespace ilk {

bool Vm::execute() {
  if (UNLIKELY(labels_.front() == nullptr)) {
#define LABEL_ADDRESS(name) &&op_##name,
    labels_ = {ILK_OPCODES(LABEL_ADDRESS)};
#undef LABEL_ADDRESS
    if (table_.is_plain()) {
      const auto replace = [this](std::initializer_list<Op> ops, void* label) {
        for (const Op op : ops) labels_[static_cast<std::size_t>(op)] = label;
      };
      replace({Op::read, Op::call1}, &&plain_call1);
      replace({Op::dot}, &&plain_dot);
      replace({Op::assign1}, &&op_assign);
      replace({Op::move_two}, &&op_move);
      replace({Op::next}, &&next_with_checks);
      replace({Op::bump, Op::bump_int}, &&op_update_stored);
      replace({Op::return_value, Op::return_nil}, &&plain_return);
      replace({Op::add, Op::subtract, Op::multiply, Op::divide, Op::add_int, Op::multiply_int, Op::divide_int,
               Op::index, Op::push, Op::update},
              &&plain_operation);
      watched_labels_ = labels_;
      if (table_.watcher != nullptr) labels_.fill(&&watched);
    }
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
  RUN();

op_move:
  put(A, B);
  NEXT();
op_move_two:
  put(A, B);
  ++pc;
  put(A, B);
  NEXT();
op_take:
  put(A, std::move(B));
  NEXT();
op_load:
  put(A, *pc->constant);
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
  ON_INTS(__builtin_add_overflow, C);
  ON_REALS(Operator::add, C, arithmetic(Operator::add, C));
op_subtract:
  ON_INTS(__builtin_sub_overflow, C);
  ON_REALS(Operator::subtract, C, arithmetic(Operator::subtract, C));
op_multiply:
  ON_INTS(__builtin_mul_overflow, C);
  ON_REALS(Operator::multiply, C, arithmetic(Operator::multiply, C));
op_divide:
  DIVIDE(C, arithmetic(static_cast<Operator>(pc->flag), C));
op_add_int:
  ON_INTS(__builtin_add_overflow, SMALL);
  if (pc->numbers.small != 0) ON_REALS(Operator::add, SMALL, arithmetic_with_small());
  SLOWLY(arithmetic_with_small());  // -0.0 - 0 is not -0.0 + 0
  NEXT();
op_multiply_int:
  ON_INTS(__builtin_mul_overflow, SMALL);
  ON_REALS(Operator::multiply, SMALL, arithmetic_with_small());
op_divide_int:
  DIVIDE(SMALL, arithmetic_with_small());
op_negate:
  if (UNLIKELY(!try_formula<Formula::negate>(A, B, B, B))) A = SLOWLY(negate(B));
  NEXT();

op_jump:
  SKIP(pc->numbers.distance);
op_jump_if:
  JUMP_IF(A.is_true());
op_jump_if_nil:
  JUMP_IF(A.is_nil());
op_jump_if_map:
  JUMP_IF(A.is_map());
op_jump_if_is:
  if (LIKELY(A.is_entity() && B.is_atom())) JUMP_IF(shapes_.has(A.as_entity()->shape, *B.as_atom()));
  frame->pc = pc;
  JUMP_IF(is(A, B));
op_jump_if_equal:
  if (A.is_int() && B.is_int()) JUMP_IF(A.as_int() == B.as_int());
  if (A.is_entity() ? B.is_entity() : A.is_atom()) JUMP_IF(A.is_identical(B));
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

op_loop:
  LOOP();
op_range_start:
  if (UNLIKELY(!A.is_int() || !(&A)[1].is_int())) SLOWLY(require_range(A, (&A)[1]));
  if (A.as_int() > (&A)[1].as_int()) SKIP(pc->numbers.distance);
  B = A.as_int();
  NEXT();
op_range_next: {
  Value& counter = A;
  if (UNLIKELY(counter.as_int() == (&counter)[1].as_int())) NEXT();
  B.set_number(counter.increment());
  LOOP();
}
op_each_start:
  if (UNLIKELY(!A.has_elements())) SLOWLY(refuse_each(A));
  (&A)[1].set_number(std::int64_t{0});
  SKIP(pc->numbers.distance);
op_each_next:
  if (LIKELY(A.is_list())) {
    const std::size_t place = (&A)[1].as_int();
    if (place == A.as_list().size()) NEXT();
    (&A)[1].increment();
    put(B, A.as_list()[place]);
  } else if (!SLOWLY(next_of_each())) {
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
  if (A.is_list() && pc->c == 1 && pc->flag == 0 && B.is_int() && !A.is_shared() &&
      A.own_list().try_set(B.as_int(), (&B)[1]))
    NEXT();
  SLOWLY(update_local());
  NEXT();
op_push:
  if (A.is_list() && !A.is_shared() && A.own_list().try_push(B)) {
    SLOWLY(budget.allocate(sizeof(Value)));
    budget.admit(A);
    NEXT();
  }
  SLOWLY(update_local());
  NEXT();
op_index:
  if (LIKELY(B.is_list() && C.is_int() && static_cast<std::size_t>(C.as_int()) < B.as_list().size())) {
    put(A, B.as_list()[C.as_int()]);
  } else if (B.is_map() && !C.is_counted()) {
    const Value* found = B.as_map().find(C);
    budget.note_steps(1);
    found != nullptr ? put(A, *found) : void(A = Value());
  } else {
    put(A, SLOWLY(index(budget, B, C)));
  }
  NEXT();

op_dot:
  if (UNLIKELY(B.is_map()) && SLOWLY(read_entry())) NEXT();
op_read:
  if (LIKELY(B.is_entity())) {
    if (const Value* value = pc->dispatcher->choose(&B, 1, true).value; LIKELY(value != nullptr)) {
      put(A, *value);
      NEXT();
    }
  }
op_call1: {
  dispatcher = pc->dispatcher;
  const Value& argument = B;
  CHOOSE(&argument, 1);
  window = &C;
  // A built-in reads its argument where it is.
  if (best != nullptr && best->body.kind == Body::Kind::native) {
    if (const Native::Query query = best->body.native->query; query != nullptr && !argument.is_atom()) {
      put(A, query(argument));
      if (window == &argument && window != &A) *window = Value();  // or it would keep a list shared
      NEXT();
    }
    CALL_NATIVE(&argument, 1);
  }
  if (window != &argument) put(*window, argument);
  CALL(1);
}
op_call2:
  dispatcher = pc->dispatcher;
  window = &B;
  READ_NEARBY(2);
  CHOOSE(window, 2);
  CALL(2);
op_call:
  dispatcher = pc->dispatcher;
  window = &B;
  if (dispatcher->arity == 0) READ_NEARBY(0);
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
    ENTER(best->body.entry);
  }
  dispatcher = SLOWLY(&table_.dispatcher(callee(B), amount));
  goto resolve_afresh;
op_next:
  dispatcher = frame->dispatcher;
  chain = frame->chain + 1;
  best = *chain;
  if (LIKELY(pc->c == 0 && best->body.kind == Body::Kind::code && !dispatcher->is_hook)) {
    window = &B;
    for (std::size_t i = 0; i < dispatcher->arity; ++i) put(window[i], base[i]);
    ENTER(best->body.entry);
  }
next_with_checks:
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
  A = Value();
  NEXT();

op_return_value:
  if (UNLIKELY(frame->reshapes != 0)) goto op_return_nil;
  if (LIKELY(highest_counted_ < base)) {
    const Value& result = A;
    LEAVE();
    put(A, result);
  } else {
    Value result = std::move(A);
    sweep_from(base);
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
  A = Value();
  NEXT();

op_assign1:
  if (UNLIKELY(A.is_counted()) &&
      (A.weight() > State::most_to_save_freely || !state_.quota.try_keep(A.weight())))
    goto op_assign;
  // A column is there only where the checks on the entity have passed before.
  if (Value* column = pc->dispatcher->for_shape(B.shape()).column;
      LIKELY(column != nullptr && pc->dispatcher->accepts(A.tag()))) {
    State::overwrite(journal, pc->dispatcher->cell_label, B.as_entity(), column[B.as_entity()->row], A);
    NEXT();
  }
op_assign:
  if (UNLIKELY(pc->flag != 0 && B.is_map())) {
    SLOWLY(update_entry(Operator::none, A));
    NEXT();
  }
  if (StoredTuple* tuple = state_.find_nearby(*pc->dispatcher, &B, pc->dispatcher->arity);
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
    const Value* value = field.choose(&B, 1).value;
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
    ENTER(best->body.entry);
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
  goto* watched_labels_[static_cast<std::size_t>(pc->op)];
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
