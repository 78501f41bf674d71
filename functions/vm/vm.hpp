// The register machine. Calls, `next()`, hooks, `apply`, `try` and systems all run in one loop, on a stack
// of frames of its own. Only a built-in that calls back into ilk starts another loop, above the first.
#pragma once

#include <optional>

#include "atoms/error.hpp"
#include "functions/vm/resolver.hpp"
#include "functions/vm/waiting_frame.hpp"

namespace ilk {

// A `fail` on its way through C++. Its text is Vm::failure.
struct Failure {};

class Batch;

class Vm {
 public:
  // It only keeps the state and the resolver, so they may be made after it.
  Vm(Table& table, State& state, Resolver& resolver, Changes& changes, const Sources& sources);
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;
  ~Vm();

  // `f(arguments)`, and `arguments[0].f(…)`. Both throw Error, and Failure.
  Value call(Dispatcher& dispatcher, Args arguments) { return call(dispatcher, arguments, 0); }
  Value call_or_nil(Dispatcher& dispatcher, Args arguments) {
    return call(dispatcher, arguments, CallFlags::optional);
  }

  // The same for a function's atom or a function value.
  Value call_value(const Value& function, Args arguments);

  // As `try` does: after a failure, undoes the call's changes and gives nothing. It throws no Failure,
  // which makes it far quicker than catching one. Unlike the others it lets the call wait, and then gives
  // nil.
  std::optional<Value> try_call(Dispatcher& dispatcher, Args arguments);
  bool try_function(const Value& function, Args arguments);

  // Goes on with a call that waited, for which the built-in now gives this, until it ends or waits again.
  // The caller undoes a failure.
  enum class Resumed : std::uint8_t { went_on, innermost_failed, failed };
  Resumed resume(const Value& call, Value given);

  // Runs a chain of the caller's own making, with the dispatcher's rule: the first, or for a hook each.
  Value call_chain(Dispatcher& dispatcher, Chain chain, Args arguments) {
    return unless_failed(run_chain(dispatcher, chain, arguments, CallFlags::optional | CallFlags::ignored));
  }

  // Goes on until the run ends or uses up its steps. Gives false if a call failed; the caller undoes it.
  bool visit(SystemRun& run);

  // Each change of any entity's shape tells running hooks to check that their definitions still apply.
  void note_reshape() { ++reshapes_; }

  // For tests: turns off every cache and shortcut, for good. Only the count of steps may differ.
  void make_plain();

  // The same, but only while there is a watcher. No code may be running.
  void watch(Watcher* watcher);
  [[nodiscard]] std::size_t depth() const { return frame_ - frames_.data(); }

  [[nodiscard]] bool is_running() const { return frame_ != frames_.data(); }
  [[nodiscard]] bool is_in_system() const;

  // The innermost ilk definition that is running, if any.
  [[nodiscard]] const Definition* current_definition() const;

  // "file:line" of the latest `fail`.
  [[nodiscard]] std::string failure_place() const { return sources_.file_and_line(failed_at_); }

  // The atom that a value names when it is called.
  [[nodiscard]] static Atom& callee(const Value& function);

  // Refuses a function value that takes another number of arguments.
  static void require_arity(const Value& function, std::size_t count);

  // Everyone uses these two, but the loop does at almost every instruction, so they live here.
  Budget budget;
  Journal journal;

  Value actor;
  Value failure;
  Waiter* waiter = nullptr;
  std::uint64_t batched_calls = 0;  // so that a test can tell that it reaches the batches

 private:
  struct Frame {
    const Instruction* pc;  // saved whenever control may leave the loop or the frame
    Value* base;
    Chain chain;  // at the running definition; null in a frame that stands for C++
    Dispatcher* dispatcher;
    std::uint64_t reshapes;  // for a hook, the count when it began; otherwise zero
  };
  struct TryBlock {
    Frame* frame;
    const Instruction* begin;
    Journal::Mark mark;
  };
  class CppFrame;
  class Step;

  static Value unless_failed(std::optional<Value> result) {
    if (!result) throw Failure{};
    return std::move(*result);
  }

  Value call(Dispatcher& dispatcher, Args arguments, std::uint8_t flags) {
    const Value* known = arguments.size() == 1 ? dispatcher.known_value(arguments[0]) : nullptr;
    return known != nullptr ? *known : unless_failed(invoke(dispatcher, arguments, flags));
  }
  std::optional<Value> invoke(Dispatcher& dispatcher, Args arguments, std::uint8_t flags);
  std::optional<Value> run_chain(Dispatcher& dispatcher, Chain ranked, Args arguments, std::uint8_t flags);
  bool run(std::size_t outer_try_blocks);
  bool execute();
  [[nodiscard]] bool can_batch() const;
  bool run_batches(SystemRun& run);
  void batch_turns();

  // No register above `highest_counted_` holds a counted value: a text, list or map. A register that kept one
  // after its call would leak it, and keep it from changing in place, so a return sweeps up to there; and
  // most returns find nothing to sweep. Hence whatever may be counted is written by `put`.
  [[gnu::always_inline]] void put(Value& destination, const Value& value) {
    if (!destination.try_copy(value)) put_counted(destination, value);
  }
  [[gnu::noinline]] void put_counted(Value& destination, const Value& value) noexcept {
    highest_counted_ = std::max(highest_counted_, &destination);
    destination = value;
  }
  void put(Value& destination, Value&& value) noexcept {
    if (value.is_counted()) highest_counted_ = std::max(highest_counted_, &destination);
    destination = std::move(value);
  }
  [[gnu::always_inline]] void release_from(Value* first) {
    if (highest_counted_ >= first) [[unlikely]] {
      sweep_from(first);
    }
  }
  void sweep_from(Value* first);

  // The loop's slow paths, in slow_paths.cpp. Each works on the instruction at `frame_->pc`.
  Value& reg(std::uint16_t offset) const {
    return *reinterpret_cast<Value*>(reinterpret_cast<char*>(frame_->base) + offset);
  }
  void arithmetic(Operator op, const Value& right);
  void arithmetic_with_small();
  void build();
  void update_local();
  void operate_on_a_copy();
  StoredTuple* stored_tuple(const Dispatcher& dispatcher, const Value* arguments) const;  // to overwrite
  bool update_stored();
  void unpack();
  [[noreturn]] static void refuse_each(const Value& sequence);
  bool next_letter();
  bool is(const Value& value, const Value& kind);
  bool read_entry();
  void update_entry(Operator op, const Value& operand);
  std::size_t spread_arguments();
  Chain next_chain();
  Chain next_in_hook();
  static Value run_native(const Definition& definition, Args arguments) {
    if (!definition.body.native()->accepts(arguments)) refuse_kind(definition, arguments);
    return definition.body.native()->run(arguments);
  }
  [[noreturn]] static void refuse_kind(const Definition& definition, Args arguments);
  void call_native(const Definition& definition, Args arguments, Value* room);
  RankedDefinitions& room_for_call() { return rooms_[frame_ - frames_.data()]; }
  [[noreturn]] void refuse_depth() const;
  [[noreturn]] void refuse_entry() const;
  [[noreturn]] void refuse_call(const Dispatcher& dispatcher, Args arguments) const;
  [[nodiscard]] static Location location_of(const Frame& frame);
  void add_trace(Error& error) const;

  // In closures.cpp.
  void make_function();
  const Routine& open_function(const Value& function, Value* arguments, std::size_t count);
  std::optional<Value> invoke_function(const Value& function, Args arguments, std::uint8_t flags);
  bool begin_waiting_body();
  [[nodiscard]] static Frame* awaiter_of(Frame* frame);
  void require_value_unused(const Frame& left) const;
  Value freeze(const Frame& frame, Value caller);
  void suspend();
  Chain chain_after_waiting(const WaitingFrame& frame, Dispatcher& dispatcher, RankedDefinitions& room);

  Frame* frame_;
  Frame* last_frame_;
  Value* highest_counted_;
  std::uint64_t reshapes_ = 1;

  State& state_;

  Table& table_;
  Shapes& shapes_;
  Resolver& resolver_;
  const Sources& sources_;
  Location failed_at_ = 0;
  Value* stack_;
  Value* top_;  // the first register that C++ may use for a call
  std::unique_ptr<Batch> batch_;
  std::vector<Frame> frames_;
  std::vector<RankedDefinitions> rooms_;  // one for each frame's callee
  std::vector<TryBlock> try_blocks_;
  std::array<Value, 256> numerals_;  // the texts of the least ints, which most that are shown are
  bool waits_again_ = false;         // from `suspend` to the `resume` that it returns to

  // Where the code is for each Instruction::pair. Here, it is found from a register that the loop holds
  // anyway.
  std::array<void*, std::size_t{1} << (Instruction::op_bits + Instruction::follower_bits)> labels_{};
  std::array<void*, std::size_t{1} << Instruction::op_bits>
      lone_labels_{};  // for one instruction, by its `op`
};

}  // namespace ilk
