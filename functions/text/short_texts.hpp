// Most texts are a word or two, and for those a call of memcpy or memcmp costs more than its work.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

namespace ilk {

// Gives the end of the copy.
inline char* copy_bytes(std::string_view from, char* to) {
  const std::size_t size = from.size();
  // Two pieces that may overlap cover any size from one of them to both.
  const auto copy_ends = [&](auto piece) {
    std::memcpy(to, from.data(), sizeof piece);
    std::memcpy(to + size - sizeof piece, from.data() + size - sizeof piece, sizeof piece);
  };
  if (size > 2 * sizeof(std::uint64_t)) {
    std::memcpy(to, from.data(), size);
  } else if (size >= sizeof(std::uint64_t)) {
    copy_ends(std::uint64_t{});
  } else if (size >= sizeof(std::uint32_t)) {
    copy_ends(std::uint32_t{});
  } else if (size > 0) {
    for (const std::size_t at : {std::size_t{0}, size / 2, size - 1}) to[at] = from[at];
  }
  return to + size;
}

[[nodiscard]] inline bool are_same_bytes(std::string_view a, std::string_view b) {
  return a.size() == b.size() && (a.empty() || (a.front() == b.front() && a == b));
}

}  // namespace ilk
