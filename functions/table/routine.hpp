// Code that values may hold: a function value's, or a body that may wait. Its source is all that is needed to
// compile it again, whatever has become of the file:
//
//   (step) -> (a, b) -> a * step + b      a function value, after the names of the locals that it copies
//   <toll times:int>: for …               a definition
//   (x, y) -> do … end                    a console entry, after the names of the variables that it uses
//
// A Routine lasts as long as its table, so a closure can outlast the definition that made it.
#pragma once

#include <array>
#include <deque>

#include "functions/table/definition.hpp"
#include "functions/value/closure.hpp"

namespace ilk {

// A way into a routine: the start of a function value, or the instruction after an awaited call.
//
// A closure's values are its part's first registers. For a waiting call these are, in the order that the
// source gives them: the arguments; each local in scope, with two more before a `for`'s own for what it goes
// over and how far it has come; and each operand that has been worked out and not yet used. They are saved
// in that order, so a compiler that lays them out otherwise must convert those in older stores.
struct RoutinePart : Piece {
  struct Loop {
    std::uint16_t state;  // the first of its two registers
    bool is_range;
  };

  const Routine* routine = nullptr;
  const Instruction* entry = nullptr;  // null if the saved source no longer gives this part
  std::vector<bool> is_needed;         // for each register that is kept; nil stands for the others
  std::vector<Loop> loops;
};

struct Routine {
  Routine() = default;
  Routine(const Routine&) = delete;
  Routine& operator=(const Routine&) = delete;

  // "<toll times:int>", for a trace.
  [[nodiscard]] std::string_view heading() const {
    if (source.starts_with('<')) return std::string_view(source).substr(0, source.find('>') + 1);
    return parts.front().part == 0 ? "a function value" : "a console entry";
  }

  // Whether the definition has this very text, though it may have been compiled apart.
  [[nodiscard]] bool is_body_of(const Definition& other) const {
    const Routine* its = other.body.code() != nullptr ? other.body.code()->routine : nullptr;
    return its == this || (its != nullptr && other.package == definition.package && its->source == source);
  }

  RoutinePart& add_part(std::uint32_t number) {
    RoutinePart& added = parts.emplace_back();
    static_cast<Piece&>(added) = {source, std::hash<std::string>()(source), definition.package, number};
    added.routine = this;
    return added;
  }

  std::string source;
  Definition definition;                     // in no table; `at` is where the body starts
  std::array<const Definition*, 2> alone{};  // a chain of just that
  Dispatcher* dispatcher = nullptr;          // of the atom `function`, for its arity
  bool calls_next = false;
  std::deque<RoutinePart> parts;
};

[[nodiscard]] inline const RoutinePart& part_of(const Value& closure) {
  return static_cast<const RoutinePart&>(closure.as_closure().piece());
}

}  // namespace ilk
