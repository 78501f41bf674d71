// One hierarchy, one table and one machine, and the transactions that run on them. The parts are public.
// What holds only while a transaction is open is not: it is given when the transaction is opened.
#pragma once

#include <random>

#include "functions/lifecycle.hpp"
#include "functions/state/cause.hpp"
#include "functions/table/library.hpp"

namespace ilk {

// How a transaction ended. Unless it is `done`, nothing of it remains.
struct Outcome {
  enum class Status : std::uint8_t { done, failed, erred };

  Status status = Status::done;
  std::string message;  // what `fail` was given, or the error
  std::string place;    // as in Error
  std::string trace;
  bool is_past_limit = false;
  std::int64_t steps = 0;  // spent

  explicit operator bool() const { return status == Status::done; }

  // "inn.ilk:31: division by zero".
  [[nodiscard]] std::string summary() const { return place.empty() ? message : place + ": " + message; }
};

class Runtime {
 public:
  // Runs `work` whole or not at all, with a full budget. It may throw Error or Failure, or give false for
  // a failure. Within another transaction, it is kept only if that one is.
  Outcome transact(Mode mode, const Value& actor, const std::function<bool()>& work);
  Outcome transact(const Value& actor, const std::function<bool()>& work) {
    return transact(Mode::play, actor, work);
  }

  // Runs `work` and says how it ended, but undoes nothing: for a caller that keeps its own mark.
  Outcome outcome_of(const std::function<bool()>& work) const;

  // A transaction in Mode::load, with no actor.
  Outcome load(const std::function<void()>& work);

  [[nodiscard]] bool is_in_transaction() const { return depth_ > 0; }

  // For names that the built-ins define. Keep what they give: looking up is slow beside calling.
  Atom& atom(std::string_view name) { return names.built_in_atom(name); }
  Dispatcher& function(std::string_view name, std::size_t arity);

  // `text(value)`, as a text.
  Value text_of(const Value& value);

  // What the last `fail` has to say, as a text.
  [[nodiscard]] Value failure_text() const;

  // After a link between atoms has come or gone.
  void hierarchy_changed();

  Sources sources;
  Hierarchy hierarchy;
  Shapes shapes{hierarchy};
  Entities entities;
  Names names{hierarchy, entities};
  Table table{shapes, vm.budget, atom("hook")};
  Changes changes;
  Vm vm{table, state, resolver, changes, sources};
  Budget& budget = vm.budget;
  Journal& journal = vm.journal;
  State state{table, journal, budget, changes, atom("word"), mode_, [this] { return vm.is_in_system(); }};
  Resolver resolver{table, state, budget};
  Lifecycle lifecycle{entities, names, table, state, resolver, vm, changes};
  Library library{names, table};

  Cause cause;
  // Called as each outermost transaction ends, while the journal still has all that it overwrote.
  std::function<void(Mode)> before_commit;

  std::mt19937_64 random{1};  // repeatable until a server seeds it
  std::function<void(std::string_view)> print = [](std::string_view) {};

 protected:
  Runtime() = default;  // see builtins/language.hpp

 private:
  void settle();

  Dispatcher& text_ = function("text", 1);
  Mode mode_ = Mode::play;  // the innermost transaction's
  int depth_ = 0;
};

}  // namespace ilk
