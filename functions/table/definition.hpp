// One row of the table: a pattern and a body.
#pragma once

#include <functional>
#include <memory>

#include "functions/table/code.hpp"
#include "functions/value/budget.hpp"
#include "functions/value/formula.hpp"

namespace ilk {

// One atom or entity that a pattern asks for. Position 0 is the function's own.
struct Term {
  Referent* to = nullptr;
  std::uint64_t number : 56 = 0;  // as in a Value
  std::uint64_t position : 6 = 0;
  bool is_guard : 1 =
      false;  // must hold, but takes no part in ranking: the owner of a field that an aspect defines

  // For the int or text in a tuple that was assigned: `to` is its kind, but it ranks as an entity does.
  bool is_argument : 1 = false;

  [[nodiscard]] bool is_entity() const { return number != 0; }
  [[nodiscard]] Atom* atom() const { return is_entity() ? nullptr : static_cast<Atom*>(to); }
  [[nodiscard]] Value value() const { return Value::reference(to, number); }

  static Term of(const Value& reference, std::size_t position) {
    return {reference.as_referent(), reference.number(), position};
  }
  bool operator==(const Term&) const = default;
};

struct Native {
  std::function<Value(Args)> run;

  // The same, given the first argument to keep, which it changes in place if nothing else holds it. It never
  // fails, so in `xs = slice(xs, 1)` the local can give its value up.
  std::function<Value(Value, Args)> run_taking;

  // The instruction that does its work with no call, for as long as no other definition applies.
  Op op = Op::call;

  // What it gives for numbers, unless that has a fault.
  Formula formula = Formula::none;

  // A bit for each argument that must be a plain value or an entity. Dispatch lets the kind `text` itself
  // through as a text, and C++ would not survive that.
  std::uint32_t no_atoms = 0;

  [[nodiscard]] bool accepts(Args arguments) const {
    for (std::uint32_t rest = no_atoms; rest != 0; rest &= rest - 1) {
      if (arguments[std::countr_zero(rest)].is_atom()) return false;
    }
    return true;
  }
};

// Packages rank by number: the built-ins first, then each `use` after what it uses, and the world last.
using PackageId = std::uint16_t;

struct Body {
  // `none` ends a Chain.
  enum class Kind : std::uint8_t { code, constant, native, none };

  Kind kind = Kind::constant;
  std::int32_t cost = 1;  // in steps
  const Instruction* entry = nullptr;
  Value constant;
  std::shared_ptr<Code> code;  // with its Routine, and with the copies of an entity
  std::unique_ptr<Native> native;
};

struct Definition {
  Body body;
  std::vector<Term> terms;  // by position
  Location at = 0;
  std::uint32_t sequence = 0;
  PackageId package = 0;
  std::uint8_t arity = 0;
  bool is_default = false;  // a field's, which ranks after every other definition
  bool is_also = false;     // ranks before those of its package that have its pattern and came earlier
  bool is_stored = false;   // stands in, while a call is ranked, for a value that was assigned
  bool is_dropped = false;  // an entity's own definition of a field that it has stopped owning

  [[nodiscard]] Atom& function() const { return *terms.front().atom(); }

  // The first entity that the pattern names, if it names one. Such a definition is "personal".
  [[nodiscard]] const Term* anchor() const;

  [[nodiscard]] bool has_pattern(std::span<const Term> other) const;

  // "<hit creature fragile&breakable>", with the parameters' names if asked for.
  [[nodiscard]] std::string pattern_text(bool with_names = false) const;
};

// The definitions that apply to a call, best first, ending in one whose body is `none`.
using Chain = const Definition* const*;

[[nodiscard]] inline bool is_end(Chain chain) { return (*chain)->body.kind == Body::Kind::none; }

}  // namespace ilk
