// A Lookup for ids of which only a few may be set, out of very many. In a world of ten thousand shapes, most
// functions are called with a handful, and an array would spend a page on each.
//
//   near    id -> element            the low ids, and all of them once a good part are set
//   far     [(element, id)]          the others, hashed
//
// So a small world, and a function that is called with everything, pay nothing for the hash.
#pragma once

#include <bit>
#include <utility>

#include "atoms/lookup.hpp"

namespace ilk {

template <class Element>
class SparseLookup {
 public:
  // It makes no call, which would cost the VM's loop its registers.
  [[nodiscard, gnu::always_inline]] const Element& get(std::uint32_t id) const {
    if (id >= near_.size()) [[unlikely]] {
      return far_size_ == 0 ? empty : slot_for(id).element;
    }
    return near_.get(id).element;
  }

  // Elements move only when an id is given for the first time.
  Element& at(std::uint32_t id) { return id < near_.size() ? near_.at(id).element : at_far(id); }

  [[nodiscard]] std::size_t byte_count() const {
    return near_.size() * sizeof(Cell) + far_size_ * sizeof(Slot);
  }

 private:
  struct alignas(std::bit_ceil(sizeof(Element))) Cell {
    Element element;
  };
  struct Slot {
    Element element;
    std::uint32_t id;  // zero while it is free, for that id is always near
  };

  static constexpr Element empty{};
  static constexpr std::uint32_t always_near = 256;
  // An array that is fuller than one in this many is no more than twice the size of the hash.
  static constexpr std::uint32_t sparsest_array = 4;

  // Its own, or the free one that it would take.
  [[nodiscard, gnu::always_inline]] Slot& slot_for(std::uint32_t id) const {
    const std::uint32_t spread = id * 0x9E3779B9U;
    std::size_t place = std::uint64_t{spread} * far_size_ >> 32U;
    while (far_[place].id != id && far_[place].id != 0) place = (place == 0 ? far_size_ : place) - 1;
    return far_[place];
  }

  [[gnu::noinline]] Element& at_far(std::uint32_t id) {
    const bool is_known = far_size_ != 0 && slot_for(id).id != 0;
    if (!is_known && (id < always_near || far_count_ * 4 >= far_size_ * 3)) make_room_for(id);
    return place(id);
  }

  Element& place(std::uint32_t id) {
    if (id < near_.size()) return near_.at(id).element;
    Slot& slot = slot_for(id);
    if (std::exchange(slot.id, id) == 0) ++far_count_;
    return slot.element;
  }

  // All or nothing, should memory run out.
  void make_room_for(std::uint32_t id) {
    const std::span old(far_.get(), far_size_);
    std::uint32_t highest = id;
    for (const Slot& slot : old) highest = std::max(highest, slot.id);
    const bool is_dense = highest < always_near || (count_near() + far_count_) * sparsest_array >= highest;
    const std::uint32_t size = is_dense ? 0 : std::max<std::uint32_t>(4, std::bit_ceil(far_count_ * 2));
    auto other = size == 0 ? nullptr : std::make_unique<Slot[]>(size);
    if (is_dense || id < always_near) near_.at(is_dense ? highest : id);
    far_.swap(other);
    far_size_ = size;
    far_count_ = 0;
    for (const Slot& slot : old) {
      if (slot.id != 0) place(slot.id) = slot.element;
    }
  }

  [[nodiscard]] std::size_t count_near() const {
    std::size_t count = 0;
    for (std::uint32_t id = 0; id < near_.size(); ++id) count += near_.get(id).element != empty ? 1 : 0;
    return count;
  }

  Lookup<Cell> near_;
  std::unique_ptr<Slot[]> far_;
  std::uint32_t far_size_ = 0;
  std::uint32_t far_count_ = 0;
};

}  // namespace ilk
