#include "atoms/ancestry.hpp"

#include <bit>

namespace ilk {

Ancestry::Ancestry(std::vector<Atom*> order)
    : order_(std::move(order)),
      places_(std::bit_ceil(order_.size() * 3 + 2), absent),
      mask_(places_.size() - 1),
      shift_(std::countl_zero(mask_)) {
  order_.shrink_to_fit();
  for (std::uint32_t place = 0; place < order_.size(); ++place) {
    std::uint32_t bucket = home(order_[place]);
    while (places_[bucket] != absent) bucket = (bucket + 1) & mask_;
    places_[bucket] = place;
  }
}

}  // namespace ilk
