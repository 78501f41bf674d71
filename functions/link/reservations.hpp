// When two packages may declare one name. No package can know which prepositions the others will want, so
// each may declare its own.
//
// And a package that says `reserve a, b` keeps just those names. Each of its others gives way to a later
// package or world that declares it, as most built-ins do (see Names), so the package can grow without
// breaking the worlds that use it.
#pragma once

#include <unordered_set>

#include "functions/syntax/ast.hpp"
#include "functions/table/names.hpp"

namespace ilk {

class Reservations {
 public:
  explicit Reservations(Names& names) : names_(names) {}

  // Give every package, in rising rank, before any name is claimed.
  void read(PackageId package, const Module& module, bool is_last);

  // The atom that the name means here, if it has given way to a declaration that this package cannot see.
  [[nodiscard]] Atom* displaced(std::string_view name, PackageId package) const;

  // Whether it only says again what a package did of a preposition or an unreserved name, and so means the
  // same atom.
  [[nodiscard]] bool is_repeat(const AtomDeclaration& declaration) const {
    return repeats_.contains(&declaration);
  }

 private:
  struct Unreserved {
    const AtomDeclaration* repeatable = nullptr;  // none for a function, whose definitions would mix
    std::vector<PackageId> takers;
  };

  void share_prepositions(PackageId package, const Module& module);
  void take_names(PackageId package, const Module& module);
  void offer_names(const Module& module);

  Names& names_;
  std::unordered_set<std::string_view> prepositions_;
  std::unordered_set<std::string_view> spoken_for_;
  std::unordered_map<std::string_view, Unreserved> unreserved_;
  std::unordered_set<const AtomDeclaration*> repeats_;
};

}  // namespace ilk
