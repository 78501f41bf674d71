// Values and expressions. DG pastes each %reference% into its line as text, and `eval` then reads the line
// again, which is how scripts work out names: %%song[%n%]%%. Here a reference leaves a *hole* in the line,
// one private code point that stands for its ilk source. Reading the line again sees the hole as part of a
// word, so all of that is done now, and nothing that a player types is ever read as script.
#pragma once

#include "world/import/dg/variables.hpp"

namespace ilk::dg {

struct Term {
  // `numeric` is an int, or "" where the thing asked of is missing.
  enum class Type : std::uint8_t { any, numeric, integer, truth };

  std::string code;
  Type type = Type::any;
  bool needs_brackets = false;
};

[[nodiscard]] bool has_hole(std::string_view text);
[[nodiscard]] std::string without_holes(std::string_view text);

// If the text is just a number, as ilk would write it.
[[nodiscard]] std::optional<int> whole_number(std::string_view text);

class Terms {
 public:
  Terms(const Setting& setting, Variables& variables) : setting_(setting), variables_(variables) {}

  // Replaces each reference by a hole.
  std::string substitute(std::string_view text);

  // Of a text with holes. These give ilk source.
  std::string value(std::string_view text) { return stored(term(text)); }
  std::string text(std::string_view text);
  std::string number(std::string_view text) { return as_number(term(text)); }
  std::string variable(std::string_view name);
  std::vector<std::string> holes_in(std::string_view text);

  // Of an expression, in which references may remain.
  std::string evaluated(std::string_view expression) { return stored(evaluate(expression)); }
  std::string condition(std::string_view expression) { return as_truth(evaluate(expression)).code; }

  void begin_line(int line) {
    line_ = line;
    holes_.clear();
  }

 private:
  struct Field {
    std::string name;
    std::string argument;
  };

  Term term(std::string_view text);
  Term evaluate(std::string_view expression);
  Term combine(std::string_view sign, const Term& left, const Term& right) const;
  Term reference(std::string_view& rest);
  std::optional<Term> built_in(const std::string& name, const Field& field);
  Term field_of(const Term& owner, const Field& field);
  void descend();

  static std::string stored(const Term& term);
  static std::string as_number(const Term& term);
  static Term as_truth(const Term& term);

  const Setting& setting_;
  Variables& variables_;
  std::vector<Term> holes_;
  int line_ = 0;
  int depth_ = 0;
};

}  // namespace ilk::dg
