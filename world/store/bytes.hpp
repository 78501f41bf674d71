// The few ways in which the store writes things down, the same on every machine.
//
//   number    seven bits a byte, lowest first; the high bit says that more follow
//   word      eight bytes, lowest first
//   text      its size as a number, then its bytes
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ilk {

// What is saved cannot be what was written. It says how, and whoever knows the file's name adds that.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr std::size_t longest_number = 10;

inline void put_number(std::string& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7U) out += static_cast<char>(number | 0x80U);
  out += static_cast<char>(number);
}

inline void put_word(std::string& out, std::uint64_t word) {
  for (unsigned shift = 0; shift < 64; shift += 8) out += static_cast<char>(word >> shift);
}

inline void put_text(std::string& out, std::string_view text) {
  put_number(out, text.size());
  out += text;
}

class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  [[nodiscard]] bool has_more() const { return !rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  // What has been read since that was the rest.
  [[nodiscard]] std::string_view since(std::string_view earlier) const {
    return earlier.substr(0, earlier.size() - rest_.size());
  }

  std::uint64_t number() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<unsigned char>(take(1).front());
      number |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return number;
    }
    throw Damage("a number has no end");
  }

  std::uint64_t word() {
    std::uint64_t word = 0;
    for (const char byte : take(8))
      word = word >> 8U | std::uint64_t{static_cast<unsigned char>(byte)} << 56U;
    return word;
  }

  std::string_view text() { return take(number()); }

 private:
  std::string_view take(std::uint64_t size) {
    if (size > rest_.size()) throw Damage("a row is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

}  // namespace ilk
