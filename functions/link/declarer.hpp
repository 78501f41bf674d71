// The first half of linking: every name, the links between atoms, and the entities.
#pragma once

#include "functions/link/linkage.hpp"
#include "functions/link/linker.hpp"
#include "functions/link/reservations.hpp"

namespace ilk {

class Declarer {
 public:
  explicit Declarer(Linkage& linkage)
      : linkage_(linkage),
        runtime_(linkage.runtime),
        diagnostics_(linkage.diagnostics),
        uses_(linkage.uses),
        reservations_(runtime_.hierarchy, runtime_.names) {}

  // The passes, in order. All of them are in declarer.cpp but `link_atoms`, in links.cpp.
  void claim_names(std::span<const Linker::Unit> units);
  void link_atoms();
  void make_entities(const Linker::SavedNumber& saved_number);
  void tell_console();
  void check_verbs();
  void claim_assigned_keys(std::span<const Linker::Unit> units);

  // If a package's mistakes since the `first` may come from a later declaration of one of its functions,
  // reports them there instead: the builder cannot mend the package.
  void blame_clashes(PackageId package, std::size_t first);

  // Once all is defined: runs `attached` for the entities that `extend` has given more ancestors.
  void start_extended();

 private:
  struct Declared {
    const AtomDeclaration* declaration;
    Atom* atom;  // for `extend`, null until the name is looked up
    PackageId package;
    Atom::Role role_before = Atom::Role::unknown;
  };

  Atom* claim(const Name& name, Atom::Role role);
  void declare(const AtomDeclaration& declaration);
  void declare_again(const AtomDeclaration& declaration, const Atom& earlier);

  void find_extended(Declared& extension);
  Atom* parent_for(const Atom& child, const Name& name);
  // Each gives whether it made a new link.
  bool link_parent(Atom& child, const Name& name);
  bool link_precedence(Atom& atom, const Name& name, bool is_before);
  void link(const Declared& declared);

  Linkage& linkage_;
  Runtime& runtime_;
  Diagnostics& diagnostics_;
  NameUses& uses_;
  Reservations reservations_;
  std::vector<Declared> declared_;
  // Shapes that a new link may give an ancestor, with the ancestry that they had before it.
  std::map<ShapeId, Ancestry> extended_;

  // A new kind or entity changes no ancestry that has been worked out, unless its name was in use.
  bool needs_refresh_ = linkage_.console == nullptr;
};

}  // namespace ilk
