// An array indexed by a dense id, which reads as empty past its end and grows when written.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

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
    if (id >= size_) {
      const std::uint32_t size = id + id / 2 + 4;
      auto grown = std::make_unique<Element[]>(size);
      std::copy_n(elements_.get(), size_, grown.get());
      elements_ = std::move(grown);
      size_ = size;
    }
    return elements_[id];
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] Element* begin() { return elements_.get(); }
  [[nodiscard]] Element* end() { return elements_.get() + size_; }

 private:
  static constexpr Element empty{};

  std::unique_ptr<Element[]> elements_;
  std::uint32_t size_ = 0;
};

}  // namespace ilk
