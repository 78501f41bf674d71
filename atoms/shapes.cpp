#include "atoms/shapes.hpp"

#include <algorithm>

namespace ilk {

Shapes::Shapes(Hierarchy& hierarchy) : hierarchy_(hierarchy), shapes_(1) {}

Shape& Shapes::allocate() {
  if (free_ids_.empty()) {
    free_ids_.push_back(shapes_.size());
    shapes_.emplace_back();
  }
  auto& shape = shapes_[free_ids_.back()] = std::make_unique<Shape>();
  shape->id = free_ids_.back();
  free_ids_.pop_back();
  return *shape;
}

Shape& Shapes::add_for(Atom& atom) {
  Shape& shape = allocate();
  shape.atom = &atom;
  shape.ancestry = &hierarchy_.ancestry(atom);
  return shape;
}

Shape& Shapes::of_entity(std::vector<Atom*> kinds, std::vector<Atom*> attached) {
  std::ranges::sort(attached, {}, &Atom::id);
  attached.erase(std::unique(attached.begin(), attached.end()), attached.end());
  if (const auto known = interned_.find(ByParents::Parents(kinds, attached)); known != interned_.end())
    return **known;
  Shape& shape = allocate();
  shape.kinds = std::move(kinds);
  shape.attached = std::move(attached);
  shape.own_ancestry = hierarchy_.entity_ancestry(shape.kinds, shape.attached);
  shape.ancestry = &shape.own_ancestry;
  interned_.insert(&shape);
  index(shape);
  return shape;
}

Shape& Shapes::of_kind(Atom& kind) {
  Shape*& known = of_kinds_.at(kind.id);
  if (known == nullptr) known = &of_entity({&kind}, {});
  return *known;
}

Shape& Shapes::work_out(Shape& from, Atom& aspect, bool attaches) {
  std::vector<Atom*> attached = from.attached;
  if (attaches) {
    attached.push_back(&aspect);
  } else {
    std::erase_if(attached, [&](Atom* other) { return hierarchy_.ancestry(*other).contains(&aspect); });
  }
  std::uint32_t& number = aspect.aspect_number;
  if (number == 0) number = ++last_aspect_number_;
  return *(from.transitions.at(number * 2 + (attaches ? 1 : 0)) =
               &of_entity(from.kinds, std::move(attached)));
}

std::span<Shape* const> Shapes::descending_from(const Atom& atom) const {
  if (atom.id >= descending_.size()) return {};
  return descending_[atom.id];
}

void Shapes::give_test_bit(Atom& aspect) {
  aspect.test_bit = std::uint64_t{1} << tested_count_++;
  for (const Shape* shape : descending_from(aspect)) test_bits_.at(shape->id) |= aspect.test_bit;
}

void Shapes::index(Shape& shape) {
  std::uint64_t& bits = test_bits_.at(shape.id) = 0;
  for (const Atom* atom : shape.ancestry->order()) {
    bits |= atom->test_bit;
    if (atom->id >= descending_.size()) descending_.resize(atom->id + 1);
    descending_[atom->id].push_back(&shape);
  }
}

void Shapes::reindex() {
  of_kinds_ = {};
  descending_.clear();
  for (const auto& shape : shapes_) {
    if (!shape || shape->atom != nullptr) continue;
    shape->transitions = {};
    index(*shape);
  }
}

void Shapes::refresh() {
  hierarchy_.forget_ancestries();
  for (const auto& shape : shapes_) {
    if (!shape) continue;
    if (shape->atom != nullptr) {
      shape->ancestry = &hierarchy_.ancestry(*shape->atom);
    } else {
      shape->own_ancestry = hierarchy_.entity_ancestry(shape->kinds, shape->attached);
    }
  }
  reindex();
}

std::vector<ShapeId> Shapes::sweep() {
  std::vector<ShapeId> freed;
  std::erase_if(interned_, [&](const Shape* shape) {
    if (!shape->members.empty()) return false;
    freed.push_back(shape->id);
    return true;
  });
  std::ranges::sort(freed, std::greater());  // by id and not by address, so that runs repeat
  for (const ShapeId id : freed) {
    shapes_[id].reset();
    free_ids_.push_back(id);
  }
  sweep_at_ = interned_.size() * 2 + least_sweep;
  reindex();
  return freed;
}

}  // namespace ilk
