#include "functions/value/closure.hpp"

#include <memory>

namespace ilk {

Closure* Closure::make(const Piece& piece, std::span<Value> values) {
  auto* closure = new (operator new(sizeof(Closure) + values.size_bytes())) Closure(piece, values.size());
  for (const Value& value : values) closure->weigh_in(value);
  std::uninitialized_move(values.begin(), values.end(), reinterpret_cast<Value*>(closure + 1));
  return closure;
}

void Closure::destroy(Closure* closure) noexcept {
  std::destroy_n(reinterpret_cast<Value*>(closure + 1), closure->size_);
  operator delete(closure);
}

}  // namespace ilk
