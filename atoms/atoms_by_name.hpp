// Finds an atom by its name. The atoms hold the names, so the table is one array of pointers, at most half
// full.
#pragma once

#include <functional>
#include <string_view>
#include <utility>

#include "atoms/atom.hpp"

namespace ilk {

class AtomsByName {
 public:
  [[nodiscard]] Atom* find(std::string_view name) const { return slots_[place_for(name)]; }

  // No other has its name.
  void add(Atom& atom) {
    if (count_ * 2 == slots_.size()) {
      for (Atom* listed : std::exchange(slots_, std::vector<Atom*>(slots_.size() * 2))) {
        if (listed != nullptr) slots_[place_for(listed->name)] = listed;
      }
    }
    slots_[place_for(atom.name)] = &atom;
    ++count_;
  }

 private:
  [[nodiscard]] std::size_t place_for(std::string_view name) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t place = std::hash<std::string_view>()(name) & mask;
    while (slots_[place] != nullptr && slots_[place]->name != name) place = (place + 1) & mask;
    return place;
  }

  std::vector<Atom*> slots_ = std::vector<Atom*>(1024);
  std::size_t count_ = 0;
};

}  // namespace ilk
