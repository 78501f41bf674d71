// Everything that something is, most specific first. Dispatch ranks by place in this order, and `is`
// asks whether there is a place at all, so a small hash table answers both without a search.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "atoms/atom.hpp"

namespace ilk {

class Ancestry {
 public:
  static constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();

  explicit Ancestry(std::vector<Atom*> order = {});

  [[nodiscard]] const std::vector<Atom*>& order() const { return order_; }

  [[nodiscard]] std::uint32_t place_of(const Atom* atom) const {
    for (std::uint32_t bucket = home(atom);; bucket = (bucket + 1) & mask_) {
      const std::uint32_t place = places_[bucket];
      if (place == absent || order_[place] == atom) return place;
    }
  }

  [[nodiscard]] bool contains(const Atom* atom) const { return place_of(atom) != absent; }

 private:
  // The golden ratio spreads atoms that were declared together almost evenly.
  [[nodiscard]] std::uint32_t home(const Atom* atom) const { return (atom->id * 0x9E3779B9U) >> shift_; }

  std::vector<Atom*> order_;
  std::vector<std::uint32_t> places_;
  std::uint32_t mask_;
  int shift_;
};

}  // namespace ilk
