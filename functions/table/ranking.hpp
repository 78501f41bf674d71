// The rule of dispatch, written once: which definitions apply to a call, and which of two is better.
// The caches, `next()`, hooks and `why` all ask here.
#pragma once

#include <array>

#include "atoms/shapes.hpp"
#include "functions/table/definition.hpp"

namespace ilk {

// `int`, `number`, `text` and the rest, which share the first shapes with their values.
[[nodiscard]] inline bool is_plain_kind(const Atom& atom) {
  return atom.shape != 0 && atom.shape <= static_cast<ShapeId>(Tag::function);
}

// The ancestry of any value, without the entity itself.
[[nodiscard]] inline const Ancestry& ancestry_of(Shapes& shapes, const Value& value) {
  return *(value.is_atom() ? shapes.of_atom(*value.as_atom()) : shapes[value.shape()]).ancestry;
}

// `value is kind`, where the kind is an atom or an entity.
[[nodiscard]] inline bool is_a(Shapes& shapes, const Value& value, const Value& kind) {
  return kind.is_atom() ? ancestry_of(shapes, value).contains(kind.as_atom()) : value == kind;
}

class Table;

class Ranking {
 public:
  struct Verdict {
    enum class Reason : std::uint8_t {
      position,
      conjunction,
      field_default,
      stored,
      package,
      also,
      file_order
    };

    bool first_wins = false;
    Reason reason = Reason::position;
    std::size_t position = 0;
    const Term* winner = nullptr;  // the terms that decided, for the first two reasons
    const Term* loser = nullptr;
  };

  Ranking(const Table& table, Atom& function, Args arguments);

  // Asks instead what would hold if an argument had another ancestry.
  void suppose(std::size_t position, const Ancestry& ancestry) { ancestries_[position] = &ancestry; }

  [[nodiscard]] const Ancestry& ancestry(std::size_t position) const { return *ancestries_[position]; }
  [[nodiscard]] bool applies(const Definition& definition) const;

  // The same, even if it has been dropped.
  [[nodiscard]] bool fits(const Definition& definition) const;

  // Both must apply.
  [[nodiscard]] Verdict judge(const Definition& first, const Definition& second) const;
  void sort(std::vector<const Definition*>& definitions) const;

 private:
  struct Places;

  [[nodiscard]] std::uint32_t place_of(const Term& term) const;
  [[nodiscard]] Places take_places(std::span<const Term>& terms) const;

  const Table& table_;
  Args arguments_;
  std::array<const Ancestry*, max_arity + 1> ancestries_;
};

}  // namespace ilk
