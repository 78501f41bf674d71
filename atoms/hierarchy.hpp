// The one namespace of a world, and the "is a kind of" and "before" links among its atoms.
// Cycles are refused when a link is made, so an ancestry can always be worked out.
#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string_view>

#include "atoms/ancestry.hpp"
#include "atoms/atoms_by_name.hpp"

namespace ilk {

class Hierarchy {
 public:
  Hierarchy();

  // Names are in lower case here. `find` passes over a name that nothing uses.
  Atom& intern(std::string_view name);
  [[nodiscard]] Atom* find(std::string_view name) const;

  // An atom that no lookup finds, though it prints with this name.
  Atom& add_unlisted(std::string_view name);

  [[nodiscard]] std::deque<Atom>& atoms() { return atoms_; }
  [[nodiscard]] Atom* any() const { return any_; }
  [[nodiscard]] Atom* entity() const { return entity_; }

  // Each gives false if the link was there already, and refuses a cycle, naming its atoms.
  bool add_parent(Atom& child, Atom& parent);
  bool add_precedence(Atom& earlier, Atom& later);
  static void remove_parent(Atom& child, Atom& parent);
  static void remove_precedence(Atom& earlier, Atom& later);

  // Call after any change to an atom whose ancestry may have been asked for, and after adding an aspect.
  void forget_ancestries();

  [[nodiscard]] const Ancestry& ancestry(Atom& atom) {
    const Ancestry* known = known_ancestry(atom);
    return known != nullptr ? *known : work_out_ancestry(atom);
  }
  // Whether that holds the kind. Most of a large world's kinds never need one of their own, and get none
  // here.
  [[nodiscard]] bool is_a(const Atom& atom, const Atom& kind);
  [[nodiscard]] Ancestry entity_ancestry(std::span<Atom* const> kinds, std::span<Atom* const> attached);

  // The world's one order of aspects.
  [[nodiscard]] const Ancestry& aspect_order();

  // The links that make `earlier` precede `later`, from one to the other; empty if there are none.
  [[nodiscard]] static std::vector<Atom*> path(Atom& earlier, Atom& later);

  // "a is b before c".
  [[nodiscard]] static std::string path_text(std::span<Atom* const> path);

  // The kinds and aspects below an atom at any depth, each once.
  [[nodiscard]] static std::vector<Atom*> descendants(const Atom& atom);

 private:
  [[nodiscard]] const Ancestry* known_ancestry(const Atom& atom) const {
    return atom.id < ancestries_.size() ? ancestries_[atom.id].get() : nullptr;
  }
  const Ancestry& work_out_ancestry(Atom& atom);
  [[nodiscard]] Ancestry with_roots(std::vector<Atom*> order, bool is_entity) const;

  std::deque<Atom> atoms_;
  AtomsByName by_name_;
  std::vector<std::unique_ptr<Ancestry>> ancestries_;  // by atom id, filled on demand
  std::unique_ptr<Ancestry> aspect_order_;
  Atom* any_;
  Atom* entity_;
};

}  // namespace ilk
