// When two packages may declare one name. No package can know which prepositions the others will want, so
// each may declare its own.
//
// And a package that says `reserve a, b` keeps just those names. Each of its others gives way to a later
// package or world that declares it, as most built-ins do (see Names), so the package can grow without
// breaking the worlds that use it. A name that starts with `_` gives way in any package, and to a definition
// too.
#pragma once

#include <unordered_set>

#include "functions/syntax/ast.hpp"
#include "functions/table/names.hpp"

namespace ilk {

class Reservations {
 public:
  // A declaration that would change the nature of a function which an earlier package keeps.
  struct Clash {
    Name name;
    PackageId keeper;
  };

  Reservations(const Hierarchy& hierarchy, Names& names) : hierarchy_(hierarchy), names_(names) {}

  // Give every package, in rising rank, before any name is claimed.
  void read(PackageId package, const Module& module, bool is_last);

  // The atom that the name means here, if it has given way to a declaration that this package cannot see.
  [[nodiscard]] Atom* displaced(std::string_view name, PackageId package) const;

  // Whether it only says again what a package did of a preposition or an unreserved name, and so means the
  // same atom.
  [[nodiscard]] bool is_repeat(const AtomDeclaration& declaration) const {
    return repeats_.contains(&declaration);
  }

  [[nodiscard]] const std::vector<Clash>& clashes() const { return clashes_; }

 private:
  // A package that has the name for an atom of its own.
  struct Holder {
    PackageId package = 0;
    bool gives_way = false;
    const AtomDeclaration* repeatable = nullptr;  // none for a function, whose definitions would mix
    bool is_only_a_function = false;
    Atom* displaced = nullptr;  // null for the last, whose atom is the listed one
  };

  void share_prepositions(PackageId package, const Module& module);
  void take(PackageId package, const Name& name, const AtomDeclaration* declaration);
  void offer_names(PackageId package, const Module& module);

  const Hierarchy& hierarchy_;
  Names& names_;
  std::unordered_set<std::string_view> prepositions_;
  std::unordered_set<std::string_view> reserved_;
  std::unordered_map<std::string_view, std::vector<Holder>> holders_;  // in rising rank
  std::unordered_set<const AtomDeclaration*> repeats_;
  std::vector<Clash> clashes_;
};

}  // namespace ilk
