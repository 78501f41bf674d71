// One row of the table: a pattern and a body.
#pragma once

#include "functions/table/body.hpp"
#include "functions/table/terms.hpp"

namespace ilk {

// Packages rank by number: the built-ins first, then each `use` after what it uses, and the world last.
using PackageId = std::uint16_t;

struct Definition {
  [[no_unique_address]] Body body;  // the next three bytes fill its padding
  std::uint8_t arity : 5 = 0;
  bool is_default : 1 = false;  // a field's, which ranks after every other definition
  bool is_also : 1 = false;     // ranks before those of its package that have its pattern and came earlier
  bool is_dropped : 1 = false;  // an entity's own definition of a field that it has stopped owning
  PackageId package : 15 = 0;
  bool is_stored : 1 = false;  // stands in, while a call is ranked, for a value that was assigned
  Location at = 0;
  std::uint32_t sequence = 0;
  TermList terms;  // by position

  [[nodiscard]] Atom& function() const { return *terms.front().atom(); }

  // The first entity that the pattern names, if it names one. Such a definition is "personal".
  [[nodiscard]] const Term* anchor() const;

  [[nodiscard]] bool has_pattern(std::span<const Term> other) const;

  // "<hit creature fragile&breakable>", with the parameters' names if asked for.
  [[nodiscard]] std::string pattern_text(bool with_names = false) const;
};

static_assert(max_arity < 32);
static_assert(sizeof(Definition) <= 64, "a large world has one for each thing that its files say");

// The definitions that apply to a call, best first, ending in one whose body is `none`.
using Chain = const Definition* const*;

[[nodiscard]] inline bool is_end(Chain chain) { return (*chain)->body.kind == Body::Kind::none; }

}  // namespace ilk
