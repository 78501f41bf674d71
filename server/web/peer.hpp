// Who is asking, on the web port. A proxy on this machine may speak for another, if the server was told to
// believe it.
#pragma once

#include <string>

#include "server/web/http.hpp"

namespace ilk {

struct Peer {
  std::string address;  // as in Link
  bool secure = false;
  bool is_local = false;    // the connection itself is from this machine
  bool is_proxied = false;  // and what it says of the other two is believed
};

[[nodiscard]] Peer peer_of(const HttpRequest& request, std::string address, bool secure, bool behind_proxy);

// The Host without its port or brackets, in lower case.
[[nodiscard]] std::string host_name_of(const HttpRequest& request);

// Whether it comes from this machine, and not merely through it.
[[nodiscard]] bool starts_locally(const HttpRequest& request, const Peer& peer);

}  // namespace ilk
