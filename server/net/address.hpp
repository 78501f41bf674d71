// Addresses as limits and bans count them: an IPv4 address, or the /64 of an IPv6 one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ilk {

// "192.0.2.7" or "2001:db8::/64", or nothing if the text is no address. It reads its own results too.
[[nodiscard]] std::optional<std::string> address_group(std::string_view text);

// Of an address that has been grouped.
[[nodiscard]] inline bool is_loopback(std::string_view group) {
  return group.starts_with("127.") || group == "::/64";
}

// "192.0.2.7:80" or "[::1]:80".
[[nodiscard]] std::string with_port(const std::string& host, unsigned port);

}  // namespace ilk
