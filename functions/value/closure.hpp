// A function value, and each frame of a call that waits, is a piece of code with the values that it needs.
// Neither points into a stack or into the table, so either can be saved, and outlast the definition that
// it came from.
#pragma once

#include "functions/value/containers.hpp"

namespace ilk {

// What a value knows of its code. The rest is in table/routine.hpp.
struct Piece {
  std::string_view source;  // of the whole routine
  std::size_t hash = 0;     // of the source
  std::uint16_t package = 0;
  std::uint32_t part = 0;  // zero for a function value; otherwise which `await` it follows, from 1

  bool operator==(const Piece& other) const {
    return this == &other ||
           (hash == other.hash && part == other.part && package == other.package && source == other.source);
  }
};

// Its values follow it in one allocation.
class Closure : public Nested {
 public:
  // The values are taken, and the piece must outlast every use of the closure.
  [[nodiscard]] static Closure* make(const Piece& piece, std::span<Value> values);
  static void destroy(Closure* closure) noexcept;

  [[nodiscard]] const Piece& piece() const { return *piece_; }
  [[nodiscard]] Args values() const { return {reinterpret_cast<const Value*>(this + 1), size_}; }

 private:
  Closure(const Piece& piece, std::size_t size) : piece_(&piece), size_(size) {}

  const Piece* piece_;
  std::size_t size_;
};

}  // namespace ilk
