// The quick way through each of the commonest instructions. A step does all of its instruction or nothing,
// and never throws, so the loop can join any two, and can leave whatever is unusual to its general code.
#pragma once

#include "functions/vm/publish.hpp"
#include "functions/vm/vm.hpp"

// They are inlined some hundreds of times, which only an optimiser can make small. Otherwise, and under a
// sanitizer, each copy would take room of its own in the loop's frame, and recursion would overflow the
// stack.
#if defined(NDEBUG) && defined(__OPTIMIZE__)
#define ILK_STEP [[nodiscard, gnu::always_inline]]
#else
#define ILK_STEP [[nodiscard, gnu::noinline]]
#endif

namespace ilk {

class Vm::Step {
 public:
  // `on` is to the next instruction, and `away` to where the step has set the loop's registers.
  enum class Went : std::uint8_t { on, away, nowhere };

  ILK_STEP Step(Vm& vm, Frame*& frame, Value*& base, const Instruction*& pc)
      : vm_(vm), frame_(frame), base_(base), pc_(pc), at_(*pc) {}

  template <Op O>
  ILK_STEP static Went take(Vm& vm, Frame*& frame, Value*& base, const Instruction*& pc) {
    return Step(vm, frame, base, pc).take<O>();
  }
  template <Op O>
  ILK_STEP Went take() const {
    using enum Formula;
    switch (O) {
      case Op::move: return give(b());
      case Op::load: return give(*at_.constant);
      case Op::add: return arithmetic<add>();
      case Op::subtract: return arithmetic<subtract>();
      case Op::multiply: return arithmetic<multiply>();
      case Op::divide: return arithmetic<divide>();
      case Op::modulo: return arithmetic<modulo>();
      case Op::add_int: return with_small<add>();
      case Op::multiply_int: return with_small<multiply>();
      case Op::divide_int: return with_small<divide>();
      case Op::modulo_int: return with_small<modulo>();
      case Op::jump: return jump();
      case Op::jump_if_is: return is();
      case Op::jump_if: return jump_on(a().is_true());
      case Op::jump_if_nil: return jump_on(a().is_nil());
      case Op::jump_if_equal: return equate();
      case Op::jump_if_less: return relate(std::less());
      case Op::jump_if_at_most: return relate(std::less_equal());
      case Op::jump_if_equal_int: return relate_to_small(std::equal_to());
      case Op::jump_if_less_int: return relate_to_small(std::less());
      case Op::jump_if_at_most_int: return relate_to_small(std::less_equal());
      case Op::loop: return vm_.budget.try_spend(at_.numbers.small) ? jump() : Went::nowhere;
      case Op::range_next: return range_next();
      case Op::each_next: return each_next();
      case Op::push: return try_push(vm_.budget, a(), b()) ? Went::on : Went::nowhere;
      case Op::index: return index();
      case Op::update: return update();
      case Op::dot:
      case Op::read: return read();
      case Op::read0: return read0();
      case Op::length: return length();
      case Op::to_text: return to_text();
      case Op::formula: return formula();
      case Op::call1: return call1();
      case Op::call2: return call2();
      case Op::next: return next();
      case Op::return_value: return return_value();
      case Op::assign0: return assign0();
      case Op::assign1: return a().is_counted() ? Went::nowhere : assign_to_column();
      default: return Went::nowhere;
    }
  }

  // Starts the first definition of the chain. Goes nowhere if it would pass a limit.
  ILK_STEP Went enter(Dispatcher& dispatcher, Chain chain, const Instruction* entry, Value* arguments) const {
    if (frame_ == vm_.last_frame_ || !vm_.budget.try_spend((*chain)->body.cost)) [[unlikely]] {
      return Went::nowhere;
    }
    frame_->pc = pc_;
    ++frame_;
    frame_->base = base_ = arguments;
    frame_->chain = chain;
    frame_->dispatcher = &dispatcher;
    frame_->reshapes = vm_.reshapes_ & dispatcher.hook_mask;
    publish(vm_.frame_, frame_);
    pc_ = entry;
    return Went::away;
  }

  // A column is there only where the checks on the entity have passed before.
  ILK_STEP Went assign_to_column() const {
    const Dispatcher& field = *at_.dispatcher;
    if (b().is_entity() && field.accepts(a().tag())) [[likely]] {
      Entity& entity = *b().as_entity();
      if (Value* cell = Columns::find(field, entity)) [[likely]] {
        State::overwrite(vm_.journal, field.cell_label, &entity, *cell, a());
        return Went::on;
      }
    }
    return Went::nowhere;
  }

 private:
  ILK_STEP Went is() const {
    if (a().is_entity() && b().is_atom()) [[likely]] {
      return jump_on(vm_.shapes_.has(a().as_entity()->shape, *b().as_atom()));
    }
    return Went::nowhere;
  }
  ILK_STEP Went equate() const {
    if (a().is_entity() ? b().is_entity() : a().is_atom()) return jump_on(a().is_identical(b()));
    return relate(std::equal_to());
  }

  // Gives false if it is time to try a batch of turns, or the steps have run out.
  ILK_STEP bool begin_turn() const {
    return --at_.to_keep_score().c != 0 && vm_.budget.try_spend(at_.numbers.small);
  }
  ILK_STEP Went range_next() const {
    Value& counter = a();
    if (counter.as_int() == (&counter)[1].as_int()) [[unlikely]] {
      return Went::on;
    }
    if (!begin_turn()) [[unlikely]] {
      return Went::nowhere;
    }
    b().set_number(counter.increment());
    return jump();
  }
  ILK_STEP Went each_next() const {
    Value* state = &a();
    if (!state->is_list()) [[unlikely]] {
      return Went::nowhere;
    }
    const List& list = state->as_list();
    const Value* element = list.items().data() + state[1].as_int();
    if (element == list.items().data() + list.size()) return Went::on;
    if (!begin_turn()) [[unlikely]] {
      return Went::nowhere;
    }
    state[1].increment();
    vm_.put(b(), *element);
    return jump();
  }

  ILK_STEP Went index() const {
    const Value& container = b();
    const Value& key = c();
    if (container.is_list()) [[likely]] {
      const std::size_t place = key.as_int();
      if (key.is_int() && place < container.as_list().size()) [[likely]] {
        return give(container.as_list()[place]);
      }
    }
    return Went::nowhere;
  }
  ILK_STEP Went update() const {
    Value& list = a();
    const Value* operands = &b();
    if (list.is_list() && at_.c == 1 && at_.flag == 0 && operands[0].is_int() && !list.is_shared() &&
        list.own_list().try_set(operands[0].as_int(), operands[1])) [[likely]] {
      return Went::on;
    }
    return Went::nowhere;
  }

  ILK_STEP Went read() const {
    const Value& subject = b();
    if (subject.is_entity()) [[likely]] {
      if (const Value* value = at_.dispatcher->value_of(*subject.as_entity())) [[likely]] {
        return give(*value);
      }
    }
    return Went::nowhere;
  }
  ILK_STEP Went read0() const {
    if (const StoredTuple* tuple = at_.dispatcher->alone; tuple != nullptr && tuple->value.is_set())
        [[likely]] {
      return give(tuple->value);
    }
    return Went::nowhere;
  }
  ILK_STEP Went length() const {
    Value& container = b();
    if (!container.has_elements() || !at_.dispatcher->is_built_in_for(container.tag())) [[unlikely]] {
      return Went::nowhere;
    }
    const auto length = static_cast<std::int64_t>(length_of(container));
    if (at_.b == at_.c) container.set_nil();  // or a temporary would keep a list shared
    return give_number(length);
  }
  ILK_STEP Went to_text() const {
    const Value& subject = b();
    if (!at_.dispatcher->is_built_in_for(subject.tag())) return Went::nowhere;
    if (subject.is_text()) return at_.a == at_.b ? Went::on : give(subject);
    const std::size_t number = subject.as_int();
    return subject.is_int() && number < vm_.numerals_.size() ? give(vm_.numerals_[number]) : Went::nowhere;
  }
  ILK_STEP Went formula() const {
    const Formula formula = at_.dispatcher->formula;
    const Value* given = &b();
    if ((formula == Formula::least || formula == Formula::greatest) && given[0].is_int() &&
        given[1].is_int()) {
      const bool is_second = (given[0].as_int() < given[1].as_int()) == (formula == Formula::greatest);
      return give_number(is_second ? given[1].as_int() : given[0].as_int());
    }
    return formula != Formula::none && try_formula(formula, a(), given) ? Went::on : Went::nowhere;
  }

  ILK_STEP Went call(Dispatcher& dispatcher, Dispatcher::Target target, Value* arguments) const {
    if (target.best == dispatcher.only)
      return enter(dispatcher, target.chain, dispatcher.only_entry, arguments);
    return enter(dispatcher, target.chain, target.best->body.entry, arguments);
  }
  ILK_STEP static bool is_code(const Definition* best) {
    return __builtin_expect(best != nullptr && best->body.kind == Body::Kind::code, 1);
  }
  ILK_STEP Went call1() const {
    Dispatcher& dispatcher = *at_.dispatcher;
    const Value& argument = b();
    const Dispatcher::ForShape& known = dispatcher.for_shape(argument.shape_of_likely_reference());
    if (known.column != nullptr || !is_code(known.best)) [[unlikely]] {
      return Went::nowhere;
    }
    const Dispatcher::Target target = known;
    Value& window = c();
    if (&window != &argument) vm_.put(window, argument);
    return call(dispatcher, target, &window);
  }
  ILK_STEP Went call2() const {
    Dispatcher& dispatcher = *at_.dispatcher;
    Value* arguments = &b();
    if (dispatcher.tuples != nullptr) {
      const StoredTuple* tuple = dispatcher.tuples->find_pair(arguments);
      return tuple != nullptr ? give(tuple->value) : Went::nowhere;
    }
    const Dispatcher::Target target = dispatcher.cached(arguments, 2);
    if (is_code(target.best)) return call(dispatcher, target, arguments);
    const bool is_constant = target.best != nullptr && target.best->body.kind == Body::Kind::constant;
    return is_constant ? give(target.best->body.constant) : Went::nowhere;
  }
  ILK_STEP Went next() const {
    Dispatcher& dispatcher = *frame_->dispatcher;
    const Chain chain = frame_->chain + 1;
    if (at_.c != 0 || (*chain)->body.kind != Body::Kind::code || dispatcher.is_hook) [[unlikely]] {
      return Went::nowhere;
    }
    Value* arguments = &b();
    for (std::size_t i = 0; i < dispatcher.arity; ++i) vm_.put(arguments[i], base_[i]);
    return enter(dispatcher, chain, (*chain)->body.entry, arguments);
  }
  ILK_STEP Went return_value() const {
    if (frame_->reshapes != 0 || vm_.highest_counted_ >= base_) [[unlikely]] {
      return Went::nowhere;
    }
    const Value& result = a();
    vm_.frame_ = --frame_;
    base_ = frame_->base;
    pc_ = frame_->pc + 1;
    vm_.put(at(frame_->pc->a), result);
    return Went::away;
  }

  ILK_STEP Went assign0() const {
    StoredTuple* tuple = at_.dispatcher->alone;
    if (tuple != nullptr && tuple->value.is_set() && vm_.state_.try_overwrite(*at_.dispatcher, *tuple, a()))
        [[likely]] {
      return Went::on;
    }
    return Went::nowhere;
  }

  ILK_STEP Value& at(std::uint16_t offset) const {
    return *reinterpret_cast<Value*>(reinterpret_cast<char*>(base_) + offset);
  }
  ILK_STEP Value& a() const { return at(at_.a); }
  ILK_STEP Value& b() const { return at(at_.b); }
  ILK_STEP Value& c() const { return at(at_.c); }

  ILK_STEP Went give(const Value& value) const {
    vm_.put(a(), value);
    return Went::on;
  }
  ILK_STEP Went give_number(auto number) const {
    a().set_number(number);
    return Went::on;
  }
  ILK_STEP Went jump() const {
    pc_ += at_.numbers.distance;
    return Went::away;
  }
  ILK_STEP Went jump_on(bool outcome) const { return outcome == (at_.flag != 0) ? jump() : Went::on; }

  template <Formula F>
  ILK_STEP Went on_ints(std::int64_t left, std::int64_t right) const {
    std::int64_t result = 0;
    if (!try_on_ints<F>(left, right, result)) [[unlikely]] {
      return Went::nowhere;
    }
    return give_number(result);
  }
  template <Formula F>
  ILK_STEP Went arithmetic() const {
    if (b().is_int() && c().is_int()) [[likely]] {
      return on_ints<F>(b().as_int(), c().as_int());
    }
    if (F != Formula::modulo && b().is_real() && c().is_real() && try_formula<F>(a(), b(), c(), c()))
      return Went::on;
    return Went::nowhere;
  }
  template <Formula F>
  ILK_STEP Went with_small() const {
    if (b().is_int()) [[likely]] {
      return on_ints<F>(b().as_int(), at_.numbers.small);
    }
    return Went::nowhere;
  }
  ILK_STEP Went relate(auto relation) const {
    if (a().is_int() && b().is_int()) [[likely]] {
      return jump_on(relation(a().as_int(), b().as_int()));
    }
    return Went::nowhere;
  }
  ILK_STEP Went relate_to_small(auto relation) const {
    if (a().is_int()) [[likely]] {
      return jump_on(relation(a().as_int(), at_.numbers.small));
    }
    return Went::nowhere;
  }

  Vm& vm_;
  Frame*& frame_;
  Value*& base_;
  const Instruction*& pc_;
  const Instruction& at_;
};

}  // namespace ilk

#undef ILK_STEP
