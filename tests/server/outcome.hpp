// All that comes of feeding bytes to a Client in pieces, for checking that the cuts make no difference.
#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>

#include "fakes.hpp"
#include "functions/text/unicode.hpp"
#include "server/telnet/telnet_client.hpp"

namespace ilk::fakes {

// A server's output with its MCCP2 streams inflated.
inline std::string inflated(std::string_view wire) {
  constexpr std::string_view start = "\xFF\xFA\x56\xFF\xF0";
  std::string plain;
  for (auto at = wire.find(start); at != std::string_view::npos; at = wire.find(start)) {
    plain += wire.substr(0, at + start.size());
    wire.remove_prefix(at + start.size());
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(wire.data()),
                    .avail_in = static_cast<uInt>(wire.size())};
    inflateInit(&stream);
    for (int status = Z_OK; status == Z_OK;) {
      std::array<char, 256> chunk{};
      stream.next_out = reinterpret_cast<Bytef*>(chunk.data());
      stream.avail_out = chunk.size();
      status = inflate(&stream, Z_SYNC_FLUSH);
      plain.append(chunk.data(), chunk.size() - stream.avail_out);
    }
    wire.remove_prefix(wire.size() - stream.avail_in);
    inflateEnd(&stream);
  }
  return plain.append(wire);
}

struct Outcome {
  std::vector<std::string> lines;
  std::vector<std::string> messages;
  std::string replies;
  bool closed = false;

  [[nodiscard]] bool lines_are_clean() const {
    return std::ranges::all_of(lines, [](const std::string& line) { return sanitize(line) == line; });
  }
  bool operator==(const Outcome&) const = default;
};

// The first piece has `first` bytes, and each later one `rest`.
template <typename Transport, typename... Extra>
Outcome outcome_of(std::string_view bytes, std::size_t first, std::size_t rest, const Extra&... extra) {
  FakeLink link;
  FakeLobby lobby;
  Transport client(link, lobby, extra...);
  for (std::size_t size = first; !bytes.empty() && !link.closed; size = rest) {
    client.receive(bytes.substr(0, size));
    bytes.remove_prefix(std::min(size, bytes.size()));
  }
  constexpr bool telnet = std::is_same_v<Transport, TelnetClient>;
  return {lobby.heard->lines, lobby.heard->messages, telnet ? inflated(link.written) : link.written,
          link.closed};
}

}  // namespace ilk::fakes
