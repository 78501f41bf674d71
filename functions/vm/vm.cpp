// Entering the machine from C++, and leaving it by a failure or an error.
#include "functions/vm/vm.hpp"

#include <sys/mman.h>

#include "functions/value/show.hpp"
#include "functions/vm/batch.hpp"
#include "functions/vm/cpp_frame.hpp"
#include "functions/vm/system_run.hpp"

namespace ilk {
namespace {

// Below the deepest call stand an unused frame, the one for C++, and a console entry's own.
constexpr std::size_t frame_count = max_call_depth + 3;

// No frame can need more than this, so the loop checks the depth and never the stack.
constexpr std::size_t register_count = frame_count * (max_registers + 2 * max_arity);

// Zeroed, and free until touched. After a reload calloc would reuse the last stack, and clear all of it.
Value* map_stack() {
  void* pages = mmap(nullptr, register_count * sizeof(Value), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  return static_cast<Value*>(pages);
}

// Of a long trace, this many calls are shown from each end.
constexpr std::size_t trace_reach = 8;

}  // namespace

Vm::Vm(Table& table, State& state, Resolver& resolver, Changes& changes, const Sources& sources)
    : journal(budget, changes),
      state_(state),
      table_(table),
      shapes_(table.shapes()),
      resolver_(resolver),
      sources_(sources),
      stack_(map_stack()),
      batch_(std::make_unique<Batch>(state, resolver, shapes_, budget, journal, actor)),
      frames_(frame_count),
      rooms_(frame_count) {
  frame_ = frames_.data();
  last_frame_ = &frames_.back();
  highest_counted_ = stack_;
  top_ = stack_ + 1;
  for (std::size_t n = 0; n < numerals_.size(); ++n) numerals_[n] = to_source(n);
}

Vm::~Vm() { munmap(stack_, register_count * sizeof(Value)); }

void Vm::sweep_from(Value* first) {
  for (Value* held = std::exchange(highest_counted_, first - 1); held >= first; --held) {
    if (held->is_counted()) *held = Value();
  }
  assert(std::none_of(first, first + max_arity, std::mem_fn(&Value::is_counted)) &&
         "a counted value goes into a register through `put`");
}

std::optional<Value> Vm::invoke(Dispatcher& dispatcher, Args arguments, std::uint8_t flags) {
  assert(arguments.size() == dispatcher.arity && "ask the table for the dispatcher of this arity");
  // The room is that of the frame which is about to stand for C++.
  if (frame_ == last_frame_) refuse_depth();
  const auto answer = resolver_.resolve(dispatcher, arguments, rooms_[frame_ + 1 - frames_.data()]);
  if (answer.value != nullptr) return *answer.value;
  return run_chain(dispatcher, answer.chain, arguments, flags);
}

std::optional<Value> Vm::run_chain(Dispatcher& dispatcher, Chain ranked, Args arguments, std::uint8_t flags) {
  const Dispatcher::Choice choice = dispatcher.choose(ranked);
  if (choice.value != nullptr) return *choice.value;
  const Body& body = choice.best->body;
  if (body.kind == Body::Kind::none) {
    if ((flags & CallFlags::optional) == 0 && !dispatcher.is_hook) refuse_call(dispatcher, arguments);
    return Value();
  }
  budget.spend(body.cost);
  CppFrame caller(*this, return_to_cpp(flags));
  if (body.kind == Body::Kind::native) {
    try {
      return run_native(*choice.best, arguments);
    } catch (const Failure&) {
      return std::nullopt;
    }
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) put(caller.base()[i + 1], arguments[i]);
  return caller.run(
      {body.entry, caller.base() + 1, choice.chain, &dispatcher, reshapes_ & dispatcher.hook_mask});
}

Value Vm::call_value(const Value& function, Args arguments) {
  if (function.is_function()) return unless_failed(invoke_function(function, arguments, 0));
  return call(table_.dispatcher(callee(function), arguments.size()), arguments);
}

bool Vm::try_function(const Value& function, Args arguments) {
  const Journal::Mark mark = journal.begin();
  const bool went_well = invoke_function(function, arguments, CallFlags::ignored).has_value();
  if (!went_well) journal.undo_to(mark);
  return went_well;
}

std::optional<Value> Vm::try_call(Dispatcher& dispatcher, Args arguments) {
  const Journal::Mark mark = journal.begin();
  auto result = invoke(dispatcher, arguments, CallFlags::ignored);
  if (!result) journal.undo_to(mark);
  return result;
}

bool Vm::visit(SystemRun& run) {
  std::array<Instruction, 3> loop{
      {{.op = Op::call, .flag = CallFlags::optional | CallFlags::ignored}, {Op::visit}, {Op::halt}}};
  loop[1].system = &run;
  run.end_streak();
  CppFrame caller(*this, &loop[1]);
  const Frame* call = frame_ + 1;
  try {
    return caller.run();
  } catch (...) {
    run.culprit = frame_ >= call && call->chain != nullptr ? *call->chain : nullptr;
    throw;
  }
}

bool Vm::can_batch() const {
  return !table_.is_plain() && static_cast<std::size_t>(last_frame_ - frame_) >= Batch::most_frames;
}

// Makes the run's next calls in batches, for as long as that goes well. Gives false once its steps are used
// up.
bool Vm::run_batches(SystemRun& run) {
  if (!can_batch()) {
    run.forgo_batches();
    return true;
  }
  do {
    if (run.isolates_calls && !run.begin_call(budget, journal)) return false;
    batched_calls += run.try_batch(*batch_, journal);
  } while (run.is_batch_due());
  return true;
}

bool Vm::run(std::size_t outer_try_blocks) {
  for (;;) {
    try {
      if (execute()) return true;
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): from a built-in; handled below like our own
    } catch (Error& error) {
      if (error.trace.empty()) add_trace(error);
      throw;
    }
    if (try_blocks_.size() == outer_try_blocks) return false;
    const TryBlock block = try_blocks_.back();
    try_blocks_.pop_back();
    journal.undo_to(block.mark);
    frame_ = block.frame;
    release_from(&reg(block.begin->b));
    reg(block.begin->a) = false;
    frame_->pc = block.begin + block.begin->numbers.distance;
  }
}

void Vm::make_plain() {
  assert(!is_running() && "the loop chooses its instructions as it starts");
  table_.set_plain(true);
  labels_.front() = nullptr;
}

void Vm::watch(Watcher* watcher) {
  make_plain();
  table_.watcher = watcher;
  if (watcher == nullptr) table_.set_plain(false);
}

bool Vm::is_in_system() const {
  return std::any_of(frames_.data() + 1, static_cast<const Frame*>(frame_) + 1, [](const Frame& frame) {
    return frame.chain == nullptr &&
           (frame.pc->op == Op::visit || (frame.pc->flag & CallFlags::optional) != 0);
  });
}

const Definition* Vm::current_definition() const {
  for (const Frame* frame = frame_; frame != frames_.data(); --frame) {
    if (frame->chain != nullptr) return *frame->chain;
  }
  return nullptr;
}

Atom& Vm::callee(const Value& function) {
  if (function.is_atom()) return *function.as_atom();
  if (function.is_entity() && function.as_entity()->name != nullptr) return *function.as_entity()->name;
  if (function.is_function()) refuse("this takes the atom of a function, and not {}", describe(function));
  refuse("cannot call {}, which is no function", describe(function));
}

void Vm::refuse_depth() const {
  refuse_past_limit("calls are nested past the limit of depth {}", max_call_depth);
}

void Vm::refuse_entry() const {
  if (frame_ == last_frame_) refuse_depth();
  budget.exhausted();
}

void Vm::refuse_call(const Dispatcher& dispatcher, Args arguments) const {
  std::string kinds;
  for (const Value& argument : arguments) {
    const Shape& shape =
        shapes_[argument.is_atom() ? shapes_.of_atom(*argument.as_atom()).id : argument.shape()];
    kinds += kinds.empty() ? "" : ", ";
    kinds += (shape.atom != nullptr ? shape.atom : shape.ancestry->order().front())->name;
  }
  const std::string& name = dispatcher.function.name.name;
  const auto& field = dispatcher.function.field;
  const std::string owner = field ? "; the field is " + field->declaration->pattern_text() : "";
  refuse("no definition of `{}` applies to {}, whose kinds are ({}){}", name,
         call_text(dispatcher.function.name, arguments), kinds, owner);
}

Location Vm::location_of(const Frame& frame) {
  const Code& code = *(*frame.chain)->body.code();
  return code.locations[frame.pc - code.instructions.data()];
}

void Vm::add_trace(Error& error) const {
  std::vector<const Frame*> calls;
  for (const Frame* frame = frame_; frame != frames_.data(); --frame) {
    if (frame->chain != nullptr && (*frame->chain)->at != 0) calls.push_back(frame);
  }
  for (std::size_t i = 0; i < calls.size(); ++i) {
    if (i == trace_reach && calls.size() > 2 * trace_reach) {
      error.trace += fmt::format("  … {} more\n", calls.size() - 2 * trace_reach);
      i = calls.size() - trace_reach;
    }
    const Definition& definition = **calls[i]->chain;
    const std::string place = sources_.file_and_line(location_of(*calls[i]));
    if (error.place.empty() && definition.package != 0) error.place = place;
    error.trace += fmt::format("  at {} in {}\n", place, definition.pattern_text());
  }
}

}  // namespace ilk
