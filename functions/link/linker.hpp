// Makes declarations part of a runtime: names first, then links, entities, fields and definitions, so that
// nothing depends on the order in which files say them. It goes on after a mistake, to report them all.
//
// Files are linked into a new runtime, which is thrown away if they have errors. A console entry is linked
// "live", inside a transaction: its definitions replace, and each step is journaled.
#pragma once

#include "functions/compiler/name_uses.hpp"
#include "functions/link/reservations.hpp"

namespace ilk {

class Runtime;

// A declared entity, whose life is still to begin.
struct Newborn {
  struct Initial {
    Function* function;
    Value value;
    Location at;
  };

  Value entity;
  Location at = 0;
  std::vector<Initial> initial;  // its `location`
};

// What the two halves of linking share.
struct Linkage {
  Runtime& runtime;
  Diagnostics& diagnostics;
  bool is_live;
  NameUses uses;
  std::vector<Newborn> newborns;  // in file order
  std::unordered_map<const Entity*, std::size_t> newborn_places;

  void on_undo(std::function<void()> undo) const;

  // Reports an Error from the step as a mistake at that place, and gives false.
  bool attempt(Location at, const std::function<void()>& step);
};

class Linker {
 public:
  struct Unit {
    PackageId package;
    Module* module;
  };

  Linker(Runtime& runtime, Diagnostics& diagnostics, bool is_live = false);

  // The number that a declared entity had when it was saved, or zero for a new one.
  std::function<std::uint64_t(std::string_view name)> saved_number;

  // Units are in rising rank. Their definitions are used up.
  std::vector<Newborn> link(std::span<const Unit> units);

 private:
  struct Declared {
    const AtomDeclaration* declaration;
    Atom* atom;
    PackageId package;
  };

  Atom* claim(const Name& name, Atom::Role role);
  void name_functions(const Module& module);
  void declare(const AtomDeclaration& declaration);
  [[nodiscard]] bool repeats_preposition(const AtomDeclaration& declaration, const Atom& atom) const;
  Atom* parent_for(const Atom& child, const Name& name);
  void link_parents(const Declared& declared);
  void link_precedence(const Declared& declared, const Name& name, bool is_before);
  void make_entity(const Declared& declared);
  void check_verb(const Declared& declared);
  void warn_of_unused_functions();

  Linkage linkage_;
  Reservations reservations_;
  std::vector<Declared> declared_;
  bool needs_refresh_ = false;
};

// Gives each its first values, and then runs each one's hooks, in a transaction of its own. What goes
// wrong is reported at its declaration.
void begin_lives(Runtime& runtime, std::span<const Newborn> newborns, Diagnostics& diagnostics);

}  // namespace ilk
