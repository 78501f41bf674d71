// Running closures, and making them of frames. Nothing here is touched by code that neither waits nor has a
// function value.
#include "functions/value/show.hpp"
#include "functions/vm/cpp_frame.hpp"

namespace ilk {
namespace {

// Definitions that await one another, at one time. Each is a level of one value.
constexpr std::uint32_t max_awaiting = 50;

// Past this many, those that have only to hand a value on are left out, so that a menu may await itself.
constexpr std::uint32_t most_to_keep_whole = 16;

constexpr std::array<Instruction, 2> return_to_resume{
    {{.op = Op::call, .flag = CallFlags::awaited}, {Op::halt}}};

[[noreturn]] void refuse_saved(const Routine& routine) {
  refuse("{} was saved in a form that can no longer run", routine.heading());
}

// The loop takes these on trust, but an export may have been edited.
bool has_sound_loops(const WaitingFrame& frame) {
  return std::ranges::all_of(frame.part().loops, [&](const RoutinePart::Loop& loop) {
    const Value& over = frame.registers()[loop.state];
    const Value& place = frame.registers()[loop.state + 1];
    if (!place.is_int()) return false;
    if (loop.is_range) return over.is_int() && over.as_int() <= place.as_int();
    return over.has_elements() &&
           static_cast<std::size_t>(place.as_int()) <= (over.is_text()   ? over.as_string().size()
                                                        : over.is_list() ? over.as_list().size()
                                                                         : over.as_map().size());
  });
}

// A frame leaves out the registers that come after its last needed one.
std::size_t count_to_keep(const RoutinePart& part) {
  return part.is_needed.rend() - std::find(part.is_needed.rbegin(), part.is_needed.rend(), true);
}

std::uint32_t count_frames(const Value& call) {
  std::uint32_t count = 0;
  WaitingFrame::each(call, [&](const WaitingFrame&) { ++count; });
  return count;
}

}  // namespace

void Vm::make_function() {
  const Instruction& at = *frame_->pc;
  const std::span<Value> copied(&reg(at.b), at.c);
  budget.allocate(sizeof(Closure) + copied.size_bytes());
  Value made(*at.piece, copied);
  budget.admit(made);
  put(reg(at.a), std::move(made));
}

void Vm::require_arity(const Value& function, std::size_t count) {
  if (const std::size_t arity = part_of(function).routine->definition.arity; arity != count)
    refuse("{} takes {} argument{}, and was given {}", brief(function), arity, arity == 1 ? "" : "s", count);
}

const Routine& Vm::open_function(const Value& function, Value* arguments, std::size_t count) {
  const RoutinePart& part = part_of(function);
  const Args copied = function.as_closure().values();
  if (part.part != 0 || part.entry == nullptr || copied.size() != part.is_needed.size())
    refuse_saved(*part.routine);
  require_arity(function, count);
  budget.spend(copied.size() / 2);
  for (std::size_t i = 0; i < copied.size(); ++i) put(arguments[count + i], copied[i]);
  return *part.routine;
}

std::optional<Value> Vm::invoke_function(const Value& function, Args arguments, std::uint8_t flags) {
  if (arguments.size() > max_arity) refuse("a call passes the limit of {} arguments", max_arity);
  CppFrame caller(*this, return_to_cpp(flags));
  Value* base = caller.base() + 1;
  for (std::size_t i = 0; i < arguments.size(); ++i) put(base[i], arguments[i]);
  const Routine& routine = open_function(function, base, arguments.size());
  budget.spend(routine.definition.body.cost);
  return caller.run({routine.definition.body.entry, base, routine.alone.data(), routine.dispatcher});
}

bool Vm::begin_waiting_body() {
  const Instruction& at = *frame_->pc;
  const std::span<Value> arguments(frame_->base, frame_->dispatcher->arity);
  // From here on, a destroyed entity among them is one that was destroyed during the call.
  for (Value& argument : arguments) {
    if (argument.is_nil()) argument = Value();
  }
  if (at.flag != 0) {
    std::size_t following = 0;
    while (!is_end(frame_->chain + following + 1)) ++following;
    reg(at.a) = following;
  }
  return awaiter_of(frame_) != nullptr || waiter == nullptr ||
         !waiter->is_asking(frame_->dispatcher->function.name, arguments, frame_->chain);
}

// A hook goes on to its next definition, so nothing awaits one of those.
Vm::Frame* Vm::awaiter_of(Frame* frame) {
  if (frame->reshapes != 0) return nullptr;
  Frame* caller = frame - 1;
  while (caller->pc->op == Op::apply) --caller;
  return (caller->pc->flag & CallFlags::awaited) != 0 ? caller : nullptr;
}

void Vm::require_value_unused(const Frame& left) const {
  const Frame* frame = &left;
  std::uint8_t flags = CallFlags::returned;
  for (; (flags & CallFlags::returned) != 0; --frame) {
    if (frame->reshapes != 0) return;
    flags = frame[-1].pc->flag;
  }
  if (frame->pc == return_to_resume.data()) {
    flags = CallFlags::returned;
    WaitingFrame::each(*frame->base, [&](const WaitingFrame& outer) {
      if ((flags & CallFlags::returned) != 0 && outer.part().entry != nullptr)
        flags = outer.part().entry[-1].flag;
    });
  }
  if ((flags & (CallFlags::ignored | CallFlags::returned)) != 0) return;
  const std::string& name = left.dispatcher->function.name.name;
  refuse("`{}` has to wait, so it has no value yet; to wait for its value, write `await {}(…)`", name,
         (&left - 1)->pc->op == Op::next ? "next" : name);
}

Value Vm::freeze(const Frame& frame, Value caller) {
  const std::deque<RoutinePart>& parts = (*frame.chain)->body.code()->routine->parts;
  const RoutinePart& part = *std::ranges::find(parts, frame.pc + 1, &RoutinePart::entry);
  budget.spend(parts.size() / 8);
  const std::size_t kept = count_to_keep(part);
  budget.allocate(sizeof(Closure) + kept * sizeof(Value));
  // The free registers above the built-in's are room enough to gather the values in.
  const std::span<Value> values(frame_->base + max_arity, WaitingFrame::first_register + kept);
  put(values[0], std::move(caller));
  values[1] = &frame.dispatcher->function.name;
  for (std::size_t i = 0; i < kept; ++i)
    put(values[WaitingFrame::first_register + i], part.is_needed[i] ? Value(frame.base[i]) : Value());
  Value frozen(part, values);
  budget.admit(frozen);
  return frozen;
}

void Vm::suspend() {
  const Dispatcher& built_in = *frame_->dispatcher;
  Frame* innermost = awaiter_of(frame_);
  if (innermost == nullptr || waiter == nullptr)
    refuse("`{0}` waits, so it must be called as `await {0}(…)`", built_in.function.name.name);
  Frame* outermost = innermost;
  Frame* awaiter = nullptr;
  while ((awaiter = awaiter_of(outermost)) != nullptr && awaiter->chain != nullptr) outermost = awaiter;

  // If C++ awaits it, that is `resume`, which holds the frames that are further out.
  if (awaiter == nullptr) require_value_unused(*outermost);
  Value call = awaiter != nullptr ? *awaiter->base : actor;
  std::uint32_t count = count_frames(call);
  for (const Frame* frame = outermost; frame <= innermost; ++frame) {
    const bool only_hands_on = (frame->pc->flag & CallFlags::returned) != 0 && frame != innermost;
    if (frame->pc->op == Op::apply || (only_hands_on && count >= most_to_keep_whole)) continue;
    if (++count > max_awaiting) refuse("calls await one another past the limit of depth {}", max_awaiting);
    call = freeze(*frame, std::move(call));
  }
  top_ = frame_->base + built_in.arity;
  waiter->keep(built_in.function.name, {frame_->base, built_in.arity}, call);
  waits_again_ = awaiter != nullptr;
  frame_ = outermost;
}

// The definitions are ranked afresh, since a store can hold no chain. If the one that waited is no longer
// among them, as many follow it as did when it began.
Chain Vm::chain_after_waiting(const WaitingFrame& frame, Dispatcher& dispatcher, RankedDefinitions& room) {
  const Routine& routine = frame.routine();
  if (!routine.calls_next) return routine.alone.data();
  std::vector<const Definition*> ranked;
  for (Chain chain = resolver_.rank(dispatcher, frame.arguments(), room); !is_end(chain); ++chain)
    ranked.push_back(*chain);
  budget.spend(ranked.size() * 4);
  const Value& counted = frame.registers()[dispatcher.arity];
  std::size_t following = counted.is_int() ? std::min<std::size_t>(counted.as_int(), ranked.size()) : 0;
  const auto is_own = [&](const Definition* other) { return routine.is_body_of(*other); };
  if (std::ranges::count_if(ranked, is_own) == 1)
    following = ranked.end() - std::ranges::find_if(ranked, is_own) - 1;
  room.chain = {&routine.definition};
  room.chain.insert(room.chain.end(), ranked.end() - static_cast<std::ptrdiff_t>(following), ranked.end());
  room.chain.push_back(table_.end_of_chain());
  return room.chain.data();
}

Vm::Resumed Vm::resume(const Value& call, Value given) {
  for (const Value* innermost = &call; WaitingFrame::is_one(*innermost);) {
    const WaitingFrame frame(*innermost);
    const RoutinePart& part = frame.part();
    if (part.entry == nullptr || frame.registers().size() < count_to_keep(part) ||
        frame.registers().size() > part.is_needed.size() || !has_sound_loops(frame))
      refuse_saved(frame.routine());
    budget.spend(frame.routine().definition.body.cost);
    Dispatcher& dispatcher = table_.dispatcher(frame.function(), frame.routine().definition.arity);

    CppFrame caller(*this, return_to_resume.data());
    const Chain chain = chain_after_waiting(frame, dispatcher, room_for_call());
    put(*caller.base(), frame.caller());
    Value* base = caller.base() + 1;
    for (std::size_t i = 0; i < part.is_needed.size(); ++i)
      put(base[i], i < frame.registers().size() ? frame.registers()[i] : Value());
    put(base[part.entry[-1].a / sizeof(Value)], std::move(given));
    std::optional<Value> result = caller.run({part.entry, base, chain, &dispatcher});
    if (!result) return innermost == &call ? Resumed::innermost_failed : Resumed::failed;
    if (std::exchange(waits_again_, false)) break;
    given = std::move(*result);
    innermost = &frame.caller();
  }
  return Resumed::went_on;
}

}  // namespace ilk
