#include "server/net/address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>

namespace ilk {

std::optional<std::string> address_group(std::string_view text) {
  if (text.ends_with("/64")) text.remove_suffix(3);
  std::string address(text.substr(0, text.find('%')));
  std::array<char, INET6_ADDRSTRLEN> printed{};
  in6_addr bytes{};
  if (inet_pton(AF_INET, address.c_str(), &bytes) == 1) return address;
  if (inet_pton(AF_INET6, address.c_str(), &bytes) != 1) return std::nullopt;
  if (IN6_IS_ADDR_V4MAPPED(&bytes))
    return inet_ntop(AF_INET, &bytes.s6_addr[12], printed.data(), printed.size());
  std::fill_n(&bytes.s6_addr[8], 8, 0);
  return std::string(inet_ntop(AF_INET6, &bytes, printed.data(), printed.size())) + "/64";
}

std::string with_port(const std::string& host, unsigned port) {
  return (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' + std::to_string(port);
}

}  // namespace ilk
