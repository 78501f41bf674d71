// A shape is all that dispatch needs to know of an argument. Entities with the same kinds and attached
// aspects share one, so a million entities make as many shapes as they have combinations.
//
//   shape -> [entity]     its members, in rows; the values of fields stand in columns beside them
//   atom  -> [shape]      the entity shapes that descend from it; answers all(kind) with no scan
#pragma once

#include <memory>
#include <set>
#include <span>
#include <tuple>

#include "atoms/hierarchy.hpp"
#include "atoms/lookup.hpp"

namespace ilk {

struct Shape {
  ShapeId id = 0;
  const Ancestry* ancestry = nullptr;  // without the entity itself
  std::vector<Entity*> members;
  std::vector<Atom*> kinds;
  std::vector<Atom*> attached;  // by id, so that the order of attaching never matters
  Atom* atom = nullptr;         // set if this is the shape of an atom or a plain value
  Ancestry own_ancestry;
  Lookup<Shape*> transitions;  // where attaching or detaching each aspect leads, once that is known
};

class Shapes {
 public:
  explicit Shapes(Hierarchy& hierarchy);

  [[nodiscard]] Hierarchy& hierarchy() const { return hierarchy_; }
  [[nodiscard]] Shape& operator[](ShapeId id) const { return *shapes_[id]; }
  [[nodiscard]] std::size_t id_limit() const { return shapes_.size(); }
  [[nodiscard]] std::size_t entity_shape_count() const { return interned_.size(); }

  // A new shape whose ancestry is the atom's. Ids count from 1 until the first sweep.
  Shape& add_for(Atom& atom);
  Shape& of_atom(Atom& atom) {
    if (atom.shape == 0) [[unlikely]] {
      atom.shape = add_for(atom).id;
    }
    return *shapes_[atom.shape];
  }
  Shape& of_entity(std::vector<Atom*> kinds, std::vector<Atom*> attached);

  Shape& of_kind(Atom& kind);
  Shape& with(Shape& from, Atom& aspect) { return transition(from, aspect, true); }

  // Without each attached aspect that is a kind of this one.
  Shape& without(Shape& from, Atom& aspect) { return transition(from, aspect, false); }

  // Whether an entity shape's ancestry holds the atom. For the first 64 aspects asked about, which is what
  // `e is burning` needs, that is one bit, where the ancestry would be five loads away.
  [[nodiscard]] bool has(ShapeId shape, Atom& atom) {
    if (atom.test_bit != 0) return (test_bits_.get(shape) & atom.test_bit) != 0;
    if (atom.is_aspect() && tested_count_ < 64) [[unlikely]] {
      give_test_bit(atom);
    }
    return shapes_[shape]->ancestry->contains(&atom);
  }

  [[nodiscard]] Atom* entity_root() const { return hierarchy_.entity(); }
  [[nodiscard]] std::span<Shape* const> descending_from(const Atom& atom) const;

  // Works out every ancestry again, after the hierarchy has changed.
  void refresh();

  // Whether enough shapes have been made since the last sweep for another to pay.
  [[nodiscard]] bool is_worth_sweeping() const { return interned_.size() >= sweep_at_; }

  // Frees the entity shapes that have no member, and gives their ids, which will be used again.
  std::vector<ShapeId> sweep();

 private:
  static constexpr std::size_t least_sweep = 1024;

  struct ByParents {
    using is_transparent = void;
    using Parents = std::tuple<const std::vector<Atom*>&, const std::vector<Atom*>&>;

    static Parents of(const Shape* shape) { return {shape->kinds, shape->attached}; }
    static Parents of(Parents parents) { return parents; }
    bool operator()(const auto& a, const auto& b) const { return of(a) < of(b); }
  };

  Shape& transition(Shape& from, Atom& aspect, bool attaches) {
    Shape* known = from.transitions.get(aspect.aspect_number * 2 + (attaches ? 1 : 0));
    return known != nullptr ? *known : work_out(from, aspect, attaches);
  }
  Shape& work_out(Shape& from, Atom& aspect, bool attaches);
  Shape& allocate();
  void give_test_bit(Atom& aspect);
  void index(Shape& shape);
  void reindex();

  Hierarchy& hierarchy_;
  std::vector<std::unique_ptr<Shape>> shapes_;
  std::vector<ShapeId> free_ids_;
  std::set<Shape*, ByParents> interned_;
  std::vector<std::vector<Shape*>> descending_;  // by atom id
  Lookup<Shape*> of_kinds_;                      // by atom id
  std::uint32_t last_aspect_number_ = 0;
  Lookup<std::uint64_t> test_bits_;  // by shape
  unsigned tested_count_ = 0;
  std::size_t sweep_at_ = least_sweep;
};

}  // namespace ilk
