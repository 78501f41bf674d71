// The one rule: a load discards nothing that is saved, unless the files say so. Whatever is restored tells
// here each name that it needs, and one that has gone, or has come to mean something else, is put at stake.
#pragma once

#include "world/load/evolver.hpp"

namespace ilk {

class Needs {
 public:
  using Subject = std::function<std::string()>;

  Needs(Runtime& runtime, Symbols& symbols, Evolver& evolver, Plan& plan)
      : runtime_(runtime), symbols_(symbols), evolver_(evolver), plan_(plan) {}

  // Before the console's declarations are linked: finds the packages' names that the files have just taken.
  void find_taken_names();

  // Gives whether the atom can serve in that role, for this load at least, as a retired one can. `function`
  // asks for any name that can be called, and `key` for one that need not even be declared.
  bool require(Atom& atom, Atom::Role role, const Subject& subject) {
    return (fills(atom, role) && taken_.empty()) || look_closer(atom, role, subject);
  }
  bool require_declared(Atom& atom, const Subject& subject) {
    return require(atom, atom.is_declared() ? atom.role : Atom::Role::kind, subject);
  }

  // For what the files lack, whatever its atom has become. `kinds` help to guess an entity's new name.
  void lack(Atom& atom, Atom::Role role, std::string subject, std::vector<Atom*> kinds = {});

  [[nodiscard]] std::vector<std::string> lacking_names() const;

  // Puts them in the plan, each with the lines that would settle it.
  void report();

 private:
  struct Lack {
    Atom* atom;
    Atom::Role role;
    std::vector<Atom*> kinds;
    Subjects subjects;
  };

  static bool fills(const Atom& atom, Atom::Role role) {
    return role <= Atom::Role::function ? atom.role >= role : atom.role == role;
  }
  bool look_closer(Atom& atom, Atom::Role role, const Subject& subject);
  [[nodiscard]] std::string guess_new_name(const Lack& lack, std::span<const Atom* const> new_atoms) const;

  Runtime& runtime_;
  Symbols& symbols_;
  Evolver& evolver_;
  Plan& plan_;
  std::set<const Atom*> taken_;
  std::vector<Lack> lacks_;
  std::unordered_map<const Atom*, std::size_t> places_;
};

// "hall", or "#17 (goblin)".
[[nodiscard]] std::string label_of(const Shapes& shapes, const Entity& entity);

}  // namespace ilk
