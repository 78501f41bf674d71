// Turns one body into bytecode, in a single pass, or into a constant if that is all it is.
// Its methods are spread over the files named below.
#pragma once

#include "functions/compiler/emitter.hpp"
#include "functions/compiler/name_uses.hpp"

namespace ilk {

class Compiler {
 public:
  using Variables = std::map<std::string, Value, std::less<>>;

  // A console entry. Its code gives a list: its own value, and then that of each variable named here.
  struct CompiledEntry {
    Body body;
    std::vector<std::string> variables;
  };

  // Each compiles one body. Mistakes go to the diagnostics of `uses`.
  static Body definition(NameUses& uses, Atom& function, const Pattern& pattern, const Expr& body,
                         std::string_view source);
  static CompiledEntry entry(NameUses& uses, const Expr& block, const Variables& variables);

  // A function value that copies locals of these names.
  static const Routine& function_value(NameUses& uses, const Expr& expr,
                                       std::span<const std::string_view> copied);

  // Nothing, with no complaint, if it would take running code.
  static std::optional<Value> constant(NameUses& uses, const Expr& expr) { return Compiler(uses).fold(expr); }

 private:
  using Label = Emitter::Label;
  using Temporaries = Emitter::Temporaries;

  // A long list or text is built this many parts at a time, so that its length needs no registers.
  static constexpr std::size_t parts_at_once = 32;

  struct Local {
    enum class Holds : std::uint8_t { anything, no_map, map };  // as far as can be told

    std::string_view name;
    Register where;
    Holds holds = Holds::anything;
    bool is_assignable = true;
    std::size_t number = 0;  // in order of declaring
  };
  // A loop that is being compiled, with its heading.
  struct Repetition {
    std::size_t start;
    std::size_t first_local;  // by number
    std::optional<RoutinePart::Loop> state;
  };
  // A local is needed after an `await` if it is used from that instruction on.
  struct Await {
    struct Need {
      std::size_t local;
      Register where;
      std::size_t from;
    };

    std::size_t entry;
    Register first_free;
    std::vector<Need> needs;
    std::vector<RoutinePart::Loop> loops;
  };
  struct Loop {
    Label exit;
    Label next_turn;
    int try_depth;
  };
  class Scope;

  // What is called or assigned: a function known now, or the value of a local or of an expression.
  struct Callee {
    Dispatcher* dispatcher = nullptr;
    std::optional<Register> local;
    std::span<const Expr> arguments;
    const Expr* computed = nullptr;

    [[nodiscard]] bool is_valid() const { return dispatcher != nullptr || local || computed != nullptr; }
  };

  explicit Compiler(NameUses& uses) : uses_(uses) {}

  // compiler.cpp
  void bind_parameters(const Pattern& pattern, const Expr& body);
  void bind_variables(const Expr& expr, const Variables& variables);
  void guard_size(Location at, const std::function<void()>& compile);
  void declare(Local local);
  [[nodiscard]] const Local* find_local(std::string_view name) const;
  [[nodiscard]] std::vector<std::string_view> local_names() const;
  [[nodiscard]] bool is_variable(const Expr& name) const;
  [[nodiscard]] bool is_newest_temporary(Register where) const;
  void refuse_hiding(const Expr& name, std::string_view use);
  std::optional<Value> fold(const Expr& expr);
  std::optional<Value> fold_container(const Expr& expr);

  // expressions.cpp. `into` may write to its destination more than once, so that is never a variable
  // which the expression can see.
  void into(const Expr& expr, Register destination);
  Register in_temporary(const Expr& expr);
  Register in_register(const Expr& expr, bool may_be_overwritten = false);
  Register first_operand(const Expr& expr, Register destination, bool may_be_overwritten);
  void name(const Expr& expr, Register destination);
  void container(const Expr& expr, Register destination);
  void inserted_text(const Expr& expr, Register destination);
  void arithmetic(Operator op, Location at, Register destination, Register left, const Expr& right);
  void emit_operation(Operator op, Location at, Register destination, Register left, Register right);
  void binary(const Expr& expr, Register destination);
  void truth(const Expr& expr, Register destination);
  void jump_if(const Expr& condition, bool outcome, Label& label);
  void jump_if_compared(const Expr& comparison, bool outcome, Label& label);

  // calls.cpp
  Callee callee(const Expr& call);
  [[nodiscard]] bool may_be_entry(const Expr& call) const;
  Register place_arguments(const Callee& callee, Location at);
  void emit_call(const Callee& callee, Location at, Register destination, Register first, bool is_optional);
  void emit_refusal(Location at, std::string message);
  void note_use_of_value(const Expr& expr, std::uint8_t flags);
  void note_field_read(const Expr& call, Atom& function);
  [[nodiscard]] Value known_argument(const Expr& call, const Expr& argument) const;
  void call(const Expr& expr, Register destination, bool is_awaited = false);
  void next(const Expr& expr, Register destination);
  void check_initial_values(const Expr& call);

  // routines.cpp
  [[nodiscard]] std::vector<std::string_view> locals_named_in(const Expr& function) const;
  std::optional<Value> fold_function(const Expr& expr);
  void make_function(const Expr& expr, Register destination);
  void begin_waiting_body(const Expr& body);
  void await(const Expr& expr, Register destination);
  Routine& add_routine(std::string source, const Expr& body, const Body& compiled);
  void keep_if_waiting(const Pattern& pattern, const Expr& body, const Body& compiled);
  void keep_if_waiting(const Expr& block, std::size_t variable_count, const Body& compiled);

  // entries.cpp
  void assign(const Expr& expr);
  [[nodiscard]] bool may_store_map(const Expr& place) const;
  Expr settled(const Expr& operand, bool may_be_overwritten);
  Expr settled_place(const Expr& place, bool may_be_overwritten);
  void assign_entry_or_tuple(const Expr& expr);

  // assignments.cpp
  void assign_plainly(const Expr& expr);
  void assign_local(const Expr& expr, const Expr& root, std::span<const Expr* const> path);
  void assign_stored(const Expr& expr, const Expr& root, std::span<const Expr* const> path);
  void assign_field(const Expr& expr, const Callee& target, bool may_change_map);
  void update_stored(const Expr& expr, const Callee& target, std::span<const Expr* const> path);
  void emit_store(const Callee& target, Location at, Register first, Register value);

  // statements.cpp. Where a value goes: to a register, nowhere, or back to the caller.
  struct Sink {
    enum class Kind : std::uint8_t { value, effect, result } kind;
    Register destination{};
    bool is_only_shown = false;  // as the console's value is
  };
  void statement(const Expr& expr, Sink sink);
  void plain_statement(const Expr& expr, Sink sink);
  void give_nil(Sink sink, Location at);
  void block(const Expr& expr, Sink sink);
  void let(const Expr& expr);
  void bind(const Expr& binding, Register where);
  void conditional(const Expr& expr, Sink sink);
  void while_loop(const Expr& expr);
  void for_each(const Expr& expr);
  void comprehension(const Expr& expr, Register destination);
  void collect(const Expr& expr);
  void leave_loop(const Expr& expr);
  void return_value(const Expr& expr);
  void fail(const Expr& expr);
  void attempt(const Expr& expr, Register destination);

  NameUses& uses_;
  Emitter out_;
  Atom* function_ = nullptr;  // none in a console entry or a function value
  const Pattern* pattern_ = nullptr;
  bool is_function_value_ = false;
  std::size_t arity_ = 0;
  std::vector<Local> locals_;
  std::vector<Loop*> loops_;
  int try_depth_ = 0;
  std::vector<Register> collections_;           // that comprehensions are filling
  std::size_t last_call_ = 0;                   // an instruction
  std::optional<std::size_t> last_noted_call_;  // the same call, if `uses_` has noted it

  mutable std::vector<std::size_t> last_uses_;  // of each local, by number: an instruction
  std::vector<Repetition> repetitions_;
  std::vector<Await> awaits_;
  bool calls_next_ = false;
  std::map<const Expr*, Value> folded_functions_;

  std::deque<std::string> hidden_names_;
  bool is_one_of_two_ways_ = false;  // in which an assignment may go
  bool may_never_run_ = false;       // and so one that is no mistake, even if it could not work
};

// The call, the local or whatever else stands before the indexes of `place[i][j]`.
[[nodiscard]] inline const Expr& root_of(const Expr& place) {
  return place.kind == Expr::Kind::index ? root_of(place.items[0]) : place;
}

[[nodiscard]] inline bool is_call(const Expr& expr) {
  return expr.kind >= Expr::Kind::call && expr.kind <= Expr::Kind::dot;
}

// A block's locals and registers end with it.
class Compiler::Scope {
 public:
  explicit Scope(Compiler& compiler)
      : compiler_(compiler), temporaries_(compiler.out_), locals_(compiler.locals_.size()) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { compiler_.locals_.resize(locals_); }

 private:
  Compiler& compiler_;
  Temporaries temporaries_;
  std::size_t locals_;
};

}  // namespace ilk
