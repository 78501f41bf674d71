// The hierarchy as it was saved. It tells which entities edited files have given new ancestors, and so
// which definitions of `attached` have started to apply.
#pragma once

#include "atoms/hierarchy.hpp"

namespace ilk {

[[nodiscard]] std::string lineage_row(Hierarchy& hierarchy);

class Lineage {
 public:
  // The row must outlast it.
  explicit Lineage(std::string_view row);

  // The part of an entity's ancestry that it had before, through these kinds and attached aspects.
  [[nodiscard]] Ancestry earlier(const Ancestry& now, std::span<Atom* const> kinds,
                                 std::span<Atom* const> aspects) const;

 private:
  std::unordered_map<std::string_view, std::vector<std::string_view>> parents_;
};

}  // namespace ilk
