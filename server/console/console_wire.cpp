#include "server/console/console_wire.hpp"

#include "world/store/bytes.hpp"

namespace ilk {
namespace {

constexpr std::size_t wire_size_bytes = 8;
// Well above the largest value that a transaction can make.
constexpr std::uint64_t max_wire_bytes = std::uint64_t{1} << 30U;

}  // namespace

std::string to_wire(const WireMessage& message) {
  std::string body;
  for (const std::string& text : message) put_text(body, text);
  std::string bytes;
  put_word(bytes, body.size());
  return bytes + body;
}

std::optional<WireMessage> take_from_wire(std::string& bytes) {
  if (bytes.size() < wire_size_bytes) return std::nullopt;
  const std::uint64_t size = ByteReader(bytes).word();
  if (size > max_wire_bytes) throw Damage("this is not the console's protocol");
  if (bytes.size() - wire_size_bytes < size) return std::nullopt;
  WireMessage message;
  for (ByteReader in(std::string_view(bytes).substr(wire_size_bytes, size)); in.has_more();) {
    message.emplace_back(in.text());
  }
  bytes.erase(0, wire_size_bytes + size);
  return message;
}

}  // namespace ilk
