// Which of a dispatcher's definitions ask for each atom, at one position. A field such as `name` has one for
// each of a world's kinds, so this is a sorted array, at eight bytes a definition.
#pragma once

#include <optional>
#include <span>

#include "atoms/atom.hpp"

namespace ilk {

class Candidates {
 public:
  struct Listed {
    std::uint32_t atom;
    std::uint32_t definition;  // its place among the dispatcher's

    auto operator<=>(const Listed&) const = default;
  };
  using Run = std::span<const Listed>;

  void list(const Atom& atom, std::uint32_t definition) { listed_.push_back({atom.id, definition}); }
  // For an atom that is asked for by a definition which is listed under another.
  void mention(const Atom& atom) { list(atom, no_definition); }

  // Nothing, if no definition asks for the atom. A run lasts until more are listed.
  [[nodiscard]] std::optional<Run> under(const Atom& atom);

 private:
  static constexpr std::uint32_t no_definition = ~0U;

  void sort();

  std::vector<Listed> listed_;
  std::size_t sorted_count_ = 0;
};

}  // namespace ilk
