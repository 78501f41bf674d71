// An array indexed by a dense id, which reads as empty past its end and grows when written. An empty element
// is all zeros, so that the pages of a long array in which nothing is set take no memory.
#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <memory>
#include <span>

#include "atoms/pages.hpp"

namespace ilk {

template <class Element>
class Lookup {
 public:
  [[nodiscard]] const Element& get(std::uint32_t id) const {
    if (id >= size_) [[unlikely]] {
      return empty;
    }
    return elements_[id];
  }

  Element& at(std::uint32_t id) {
    if (id >= size_) [[unlikely]] {
      grow(id + id / 2 + 4);
    }
    return elements_[id];
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }

 private:
  static constexpr Element empty{};

  [[gnu::noinline]] void grow(std::uint32_t size) {
    static_assert(std::is_trivially_copyable_v<Element>);
    assert(is_all_zeros(std::as_bytes(std::span(&empty, 1))));
    const auto old = std::as_bytes(std::span(elements_.get(), size_));
    const std::size_t bytes = size * std::span(&empty, 1).size_bytes();
    elements_.reset(static_cast<Element*>(allocate_sparse_copy(old, bytes, alignof(Element))));
    size_ = size;
  }

  std::unique_ptr<Element[], FreePages> elements_;
  std::uint32_t size_ = 0;
};

}  // namespace ilk
