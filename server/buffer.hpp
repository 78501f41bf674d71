// Each connection has a few buffers. Small ones are kept, so that an ordinary command allocates nothing;
// large ones are given back, so that an idle connection stays small.
#pragma once

#include <string>

namespace ilk {

inline void recycle(std::string& buffer) {
  constexpr std::size_t worth_keeping = 640;
  buffer.clear();
  if (buffer.capacity() > worth_keeping) buffer.shrink_to_fit();
}

}  // namespace ilk
