// An atom's links of one sort. Most atoms name an entity or a function, and have none, so an empty list is
// only a null pointer.
#pragma once

#include <memory>
#include <vector>

namespace ilk {

struct Atom;

class AtomList {
 public:
  AtomList() = default;
  AtomList(const AtomList& other)
      : atoms_(other.empty() ? nullptr : std::make_unique<std::vector<Atom*>>(*other.atoms_)) {}
  AtomList(AtomList&&) = default;
  AtomList& operator=(AtomList other) noexcept {
    atoms_ = std::move(other.atoms_);
    return *this;
  }

  [[nodiscard]] std::size_t size() const { return atoms_ ? atoms_->size() : 0; }
  [[nodiscard]] bool empty() const { return size() == 0; }
  [[nodiscard]] Atom* const* begin() const { return atoms_ ? atoms_->data() : nullptr; }
  [[nodiscard]] Atom* const* end() const { return begin() + size(); }
  [[nodiscard]] Atom* operator[](std::size_t place) const { return (*atoms_)[place]; }
  [[nodiscard]] std::vector<Atom*> to_vector() const { return {begin(), end()}; }

  void insert(Atom* const* before, Atom& atom) {
    const std::ptrdiff_t place = before - begin();
    if (!atoms_) atoms_ = std::make_unique<std::vector<Atom*>>();
    atoms_->insert(atoms_->begin() + place, &atom);
  }
  void add(Atom& atom) { insert(end(), atom); }
  void remove(const Atom& atom) {
    if (atoms_) std::erase(*atoms_, &atom);
  }

 private:
  std::unique_ptr<std::vector<Atom*>> atoms_;
};

}  // namespace ilk
