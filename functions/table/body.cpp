#include "functions/table/body.hpp"

namespace ilk {

Body::Body(std::shared_ptr<Code> code, std::int32_t cost) : cost(cost), kind(Kind::code) {
  entry = code->instructions.data();
  shared_code = new std::shared_ptr<Code>(std::move(code));
}

Body::Body(Native native) : own_native(new Native(std::move(native))), cost(2), kind(Kind::native) {}

Body Body::none() {
  Body body;
  body.release();
  return body;
}

// What has been taken, or released, leaves `none`.
void Body::take(Body& other) noexcept {
  cost = other.cost;
  kind = std::exchange(other.kind, Kind::none);
  switch (kind) {
    case Kind::constant: new (&constant) Value(std::move(other.constant)); break;
    case Kind::native: own_native = other.own_native; break;
    case Kind::code:
      entry = other.entry;
      shared_code = other.shared_code;
      break;
    case Kind::none: break;
  }
}

void Body::release() noexcept {
  switch (std::exchange(kind, Kind::none)) {
    case Kind::constant: constant.~Value(); break;
    case Kind::native: delete own_native; break;
    case Kind::code: delete shared_code; break;
    case Kind::none: break;
  }
}

}  // namespace ilk
