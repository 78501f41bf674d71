// What a name means to a package, and who declared it where.
//
// There is one namespace, with one exception: most built-ins yield, and so do the names that a package does
// not reserve. One that yields is an unlisted atom, which its name means only to packages that see no later
// use of it. So a world may call a verb `repeat` while the packages beneath it go on repeating texts, and a
// new built-in breaks no world.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>

#include "atoms/entities.hpp"
#include "functions/table/definition.hpp"

namespace ilk {

struct Package {
  std::string name;
  std::vector<PackageId> uses;  // at any depth
  std::vector<bool> owns;       // by atom id: it declares the name, or defines a function of it
};

class Names {
 public:
  struct Origin {
    PackageId package = 0;
    Location at = 0;
  };

  static constexpr PackageId built_in = 0;

  Names(Hierarchy& hierarchy, Entities& entities);

  // In rising rank.
  PackageId add_package(std::string name, const std::vector<PackageId>& direct_uses);
  [[nodiscard]] const std::vector<Package>& packages() const { return packages_; }

  // The package of the world's own files and of the console, which sees all the others.
  [[nodiscard]] PackageId top() const { return packages_.size() - 1; }

  // A built-in that yields its name; the same one, if it is there already.
  Atom& add_yielding(std::string_view name);

  // One more unlisted atom, which outranks those that have the name so far.
  Atom& add_displaced(std::string_view name);

  // Every atom that has the name and is in use, the listed one first and then in falling rank.
  [[nodiscard]] std::vector<Atom*> meanings(std::string_view name) const;

  [[nodiscard]] Atom* find(std::string_view name, PackageId from) const;

  // The atom that the name means to the built-ins, made if it is new.
  Atom& built_in_atom(std::string_view name);

  // An atom or an entity, by its name or as "#17"; nil if there is none.
  [[nodiscard]] Value value_of(std::string_view name, PackageId from) const;

  // "; did you mean `x`?" among the atoms that have at least this role, and the other names given.
  [[nodiscard]] std::string hint(std::string_view name, Atom::Role least_role,
                                 std::span<const std::string_view> others = {}) const;

  // The first package to declare or define it; none has a mere key of maps.
  [[nodiscard]] std::optional<PackageId> owner(const Atom& atom) const;
  [[nodiscard]] bool owns(PackageId package, const Atom& atom) const;
  void set_owns(PackageId package, const Atom& atom, bool owned);

  [[nodiscard]] Origin origin(const Atom& atom) const {
    return atom.id < origins_.size() ? origins_[atom.id] : Origin{};
  }
  void set_origin(const Atom& atom, Origin origin);

  // Whether the package, with those that it uses, makes the atom a kind of the other.
  void note_link(const Atom& child, const Atom& parent, PackageId package);
  [[nodiscard]] bool knows_as(PackageId package, const Atom& atom, const Atom& ancestor) const;

  // Packages first, and within each the order of its files and lines.
  void sort_in_file_order(std::vector<Atom*>& atoms) const;

 private:
  Hierarchy& hierarchy_;
  Entities& entities_;
  std::vector<Package> packages_;
  std::unordered_map<std::string_view, std::vector<Atom*>> yielding_;  // in rising rank
  std::set<std::tuple<const Atom*, const Atom*, PackageId>>
      links_;                    // (child, parent, who says so), but for the top's
  std::vector<Origin> origins_;  // by atom id
};

}  // namespace ilk
