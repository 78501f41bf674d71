#include "server/web/peer.hpp"

#include "functions/text/unicode.hpp"
#include "server/net/address.hpp"

namespace ilk {
namespace {

// The nearest proxy adds the last entry. Those before it are whatever the client cared to send.
std::string_view last_entry_of(std::string_view list) { return trim(list.substr(list.rfind(',') + 1)); }

}  // namespace

Peer peer_of(const HttpRequest& request, std::string address, bool secure, bool behind_proxy) {
  const bool is_local = is_loopback(address);
  if (!behind_proxy || !is_local) return {std::move(address), secure, is_local};
  const std::string_view scheme = last_entry_of(request.header("x-forwarded-proto"));
  return {address_group(last_entry_of(request.header("x-forwarded-for"))).value_or(address),
          scheme.empty() ? secure : to_lower(scheme) == "https", true, true};
}

std::string host_name_of(const HttpRequest& request) {
  const std::string_view host = request.header("host");
  return to_lower(host.starts_with('[') ? host.substr(1, host.find(']') - 1)
                                        : host.substr(0, host.find(':')));
}

// A proxy that is not believed, or says nothing, still gives itself away: by a header, a public name, or
// nginx's HTTP/1.0.
bool starts_locally(const HttpRequest& request, const Peer& peer) {
  const std::string host = host_name_of(request);
  const auto has = [&](std::string_view header) { return request.headers.contains(header); };
  if (!is_loopback(peer.address)) return false;
  if (has("x-forwarded-for"))
    return peer.is_proxied && address_group(last_entry_of(request.header("x-forwarded-for"))).has_value();
  return !has("forwarded") && !has("x-real-ip") && !has("x-forwarded-proto") && !request.is_version_1_0 &&
         (host == "localhost" || is_loopback(address_group(host).value_or("")));
}

}  // namespace ilk
