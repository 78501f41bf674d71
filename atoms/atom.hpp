// Atoms and entities are the two things that a value can refer to. Both open with a Referent, so that
// dispatch finds the shape of either, and notices a destroyed entity, with the same two loads.
#pragma once

#include <cstdint>
#include <string>

#include "atoms/atom_list.hpp"

namespace ilk {

using ShapeId = std::uint32_t;

struct Referent {
  // An entity's number is never given out again. A reference keeps a copy, and is dead once they differ.
  // An atom's is zero.
  std::uint64_t number = 0;
  ShapeId shape = 0;  // zero until an atom is first dispatched on
};

struct Entity;

struct Atom : Referent {
  // In rising order of commitment: a name may be declared whatever it has been used as so far.
  enum class Role : std::uint8_t { unknown, key, function, kind, aspect, entity };

  std::uint32_t aspect_number = 0;  // from 1, in order of first use, to keep shapes' transitions dense
  std::uint64_t test_bit = 0;       // its bit in Shapes::has, if it has been given one
  std::string name;
  std::uint32_t id = 0;  // dense, for side tables; it shifts when files change, so it is never saved
  Role role = Role::unknown;
  bool is_preceded = false;
  AtomList parents;   // its aspects, then its kinds, each as listed
  AtomList children;  // the kinds and aspects that list it
  AtomList precedes;  // its `before` links, and others' `after` links

  // What an entity's name stands for.
  Entity* entity = nullptr;
  std::uint64_t entity_number = 0;

  [[nodiscard]] bool is_declared() const { return role >= Role::kind; }
  [[nodiscard]] bool is_aspect() const { return role == Role::aspect; }
};

struct Entity : Referent {
  static constexpr std::uint64_t no_number = ~std::uint64_t{0};

  std::uint32_t row = 0;    // where it stands among its shape's members
  std::uint32_t index = 0;  // dense, for side tables; given out again after it is destroyed
  bool is_dying = false;
  bool is_changed = false;  // listed in the Changes that have not been taken yet
  Atom* name = nullptr;

  [[nodiscard]] bool is_alive() const { return number != no_number; }
};

}  // namespace ilk
