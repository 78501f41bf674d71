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

  // Nothing, with no complaint, if it would take running code.
  static std::optional<Value> constant(NameUses& uses, const Expr& expr) { return Compiler(uses).fold(expr); }

 private:
  using Label = Emitter::Label;
  using Temporaries = Emitter::Temporaries;

  struct Local {
    std::string_view name;
    Register where;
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
  Register place_arguments(const Callee& callee, Location at);
  void emit_call(const Callee& callee, Location at, Register destination, Register first, bool is_optional);
  [[nodiscard]] Value known_argument(const Expr& call, const Expr& argument) const;
  void call(const Expr& expr, Register destination);
  void next(const Expr& expr, Register destination);
  void check_initial_values(const Expr& call);

  // assignments.cpp
  void assign(const Expr& expr);
  void assign_local(const Expr& expr, const Expr& root, std::span<const Expr* const> path);
  void assign_stored(const Expr& expr, const Expr& root, std::span<const Expr* const> path);
  void assign_field(const Expr& expr, const Callee& target);
  void update_stored(const Expr& expr, const Callee& target, std::span<const Expr* const> path);
  void emit_store(const Callee& target, Location at, Register first, Register value);

  // statements.cpp. Where a value goes: to a register, nowhere, or back to the caller.
  struct Sink {
    enum class Kind : std::uint8_t { value, effect, result } kind;
    Register destination{};
  };
  void statement(const Expr& expr, Sink sink);
  void plain_statement(const Expr& expr, Sink sink);
  void give_nil(Sink sink, Location at);
  void block(const Expr& expr, Sink sink);
  void let(const Expr& expr);
  void conditional(const Expr& expr, Sink sink);
  void while_loop(const Expr& expr);
  void for_each(const Expr& expr, const std::function<void()>& body);
  void comprehension(const Expr& expr, Register destination);
  void leave_loop(const Expr& expr);
  void return_value(const Expr& expr);
  void fail(const Expr& expr);
  void attempt(const Expr& expr, Register destination);

  NameUses& uses_;
  Emitter out_;
  Atom* function_ = nullptr;  // none in a console entry
  std::size_t arity_ = 0;
  std::vector<Local> locals_;
  std::vector<Loop*> loops_;
  int try_depth_ = 0;
};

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
