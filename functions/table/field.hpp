// A field is a function with one owner and, if it likes, a type.
#pragma once

#include "functions/table/ranking.hpp"

namespace ilk {

// A value that was saved had fitted when it was assigned. An entity or atom may have changed since, so it
// passes for any kind of one; and a field may have, so a number passes for the other kind of number if
// nothing is lost.
enum class Judged : std::uint8_t { now, as_saved };

// `int`, `room`, `[item]`, `[item: int]`; with no atom, anything. Nil fits every type.
struct Type {
  Atom* atom = nullptr;
  std::vector<Atom*> brackets;  // around it, from the outside in: a map's kind of key, or null for a list

  // Whether the value fits, once an int given for a real has become one.
  [[nodiscard]] bool admit(Shapes& shapes, Value& value, Judged judged = Judged::now) const;

  // The same for `x[path…] = value`, or `+=`, where x fits already.
  [[nodiscard]] bool admit_at(Shapes& shapes, Args path, Value& value) const;

  // A bit for each tag whose every value fits as it is.
  [[nodiscard]] std::uint32_t sure_tags(Shapes& shapes) const;

  [[nodiscard]] Type element() const {
    return brackets.empty() ? Type{} : Type{atom, {brackets.begin() + 1, brackets.end()}};
  }
  [[nodiscard]] std::string text() const;
};

struct Field {
  const Definition* declaration = nullptr;  // its pattern names the owner, and its body is the default
  Type type;
  bool is_transient = false;

  [[nodiscard]] std::size_t arity() const { return declaration->arity; }

  // Whether something with this ancestry is what the field asks for at a position.
  [[nodiscard]] bool is_owner(const Ancestry& ancestry, std::size_t position = 1) const;

  // Refuses a value of another type, naming the field.
  void admit(Shapes& shapes, Value& value, Judged judged = Judged::now) const;
};

}  // namespace ilk
