// Nearly all that is sent to players is printable ASCII, which needs no decoding. This finds it eight bytes
// at a time.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace ilk {

// Removes the printable ASCII at the front of `text`, and gives it.
inline std::string_view take_printable_ascii(std::string_view& text) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  std::size_t size = 0;
  for (std::uint64_t bytes = 0; size + sizeof bytes <= text.size(); size += sizeof bytes) {
    std::memcpy(&bytes, &text[size], sizeof bytes);
    // The top bit is set by the subtraction below a space, and by one or the other above a tilde.
    if ((((bytes - each_byte * ' ') | (bytes + each_byte)) & each_byte * 0x80) != 0) break;
  }
  while (size < text.size() && text[size] >= ' ' && text[size] <= '~') ++size;
  const std::string_view run = text.substr(0, size);
  text.remove_prefix(size);
  return run;
}

}  // namespace ilk
