#include "server/web/site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>

#include "functions/text/unicode.hpp"
#include "server/net/address.hpp"
#include "server/web/websocket.hpp"

namespace ilk {
namespace {

constexpr auto media_types = std::to_array<std::pair<std::string_view, std::string_view>>({
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
});

std::string http_head(std::string_view status, std::string_view type, std::size_t size,
                      std::string_view headers = {}) {
  return fmt::format(
      "HTTP/1.1 {}\r\nContent-Type: {}\r\nContent-Length: {}\r\n{}"
      "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
      "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
      "require-trusted-types-for 'script'\r\n"
      "X-Content-Type-Options: nosniff\r\nReferrer-Policy: no-referrer\r\nCache-Control: no-cache\r\n"
      "Connection: close\r\n\r\n",
      status, type, size, headers);
}

Site::Response page_of(std::string_view type, const std::string& body, std::string_view headers = {}) {
  return {http_head("200 OK", type, body.size(), headers) + body};
}

// A browser says which page opens a WebSocket, and only ours may. Other programs send no Origin.
bool from_own_page(const HttpRequest& request, const Peer& peer) {
  if (!request.headers.contains("origin")) return true;
  const std::string origin = to_lower(request.header("origin"));
  const std::string host = to_lower(request.header("host"));
  // nginx's `$host` leaves the port out.
  return std::ranges::any_of(std::array{"http://" + host, "https://" + host}, [&](const std::string& own) {
    return origin == own || (peer.is_proxied && origin.starts_with(own + ':'));
  });
}

// A proxy on this machine would bring the browser back in plain HTTP for ever, so that redirect is marked.
Site::Response redirect_to_tls(const HttpRequest& request, const Peer& peer) {
  if (peer.is_local && request.target.ends_with("?https")) {
    return {
        http_notice("400 Bad Request",
                    "This port speaks HTTPS. If there is a proxy in front, start ilk with --behind-proxy.")};
  }
  const std::string_view rest = peer.is_local ? "?https" : "";
  return {http_notice("307 Temporary Redirect", "This port speaks HTTPS.",
                      fmt::format("Location: https://{}/{}\r\n", request.header("host"), rest))};
}

}  // namespace

Site::Site(const std::filesystem::path& folder, Policy policy) : policy_(std::move(policy)) {
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    for (const auto& [extension, type] : media_types) {
      if (entry.path().extension() != extension) continue;
      std::ostringstream body;
      body << std::ifstream(entry.path(), std::ios::binary).rdbuf();
      assets_["/" + entry.path().filename().string()] = {type, body.str()};
    }
  }
  if (!assets_.contains("/index.html")) {
    throw std::runtime_error(
        fmt::format("cannot read the browser's page, {}", (folder / "index.html").string()));
  }
  assets_["/"] = assets_["/index.html"];
}

Site::Response Site::respond(const HttpRequest& request, const Peer& peer) const {
  constexpr std::string_view end_of_head = "\r\n\r\n";
  Response response = respond_in_full(request, peer);
  if (request.method == "HEAD") response.bytes.resize(response.bytes.find(end_of_head) + end_of_head.size());
  return response;
}

Site::Response Site::respond_in_full(const HttpRequest& request, const Peer& peer) const {
  if (!knows_host(request)) {
    return {http_notice("403 Forbidden",
                        "This server does not go by that Host. Its owner can add the name with --hostname.")};
  }
  if (request.method != "GET" && request.method != "HEAD") {
    return {http_notice("405 Method Not Allowed", "Only GET and HEAD are served.", "Allow: GET, HEAD\r\n")};
  }
  const std::string_view path = std::string_view(request.target).substr(0, request.target.find('?'));
  if (path == "/metrics") return show_metrics(request, peer);
  if (path == "/status")
    return page_of("application/json", policy_.status(), "Access-Control-Allow-Origin: *\r\n");
  if (policy_.requires_tls && !peer.secure && !peer.is_proxied) return redirect_to_tls(request, peer);
  if (request.method == "GET" && to_lower(request.header("upgrade")) == "websocket")
    return open_websocket(request, peer);
  const auto found = assets_.find(path);
  if (found == assets_.end())
    return {http_notice("404 Not Found", "There is no such page. The game is at /.")};
  return page_of(found->second.type, found->second.body);
}

Site::Response Site::open_websocket(const HttpRequest& request, const Peer& peer) const {
  constexpr std::size_t key_size = 24;  // 16 bytes in base64
  if (!from_own_page(request, peer)) {
    policy_.complain(
        fmt::format("a browser was turned away, since its page is at {:.100} but the Host is {:.100}. Behind "
                    "a proxy, give --behind-proxy, and have the proxy pass on the Host",
                    sanitize(request.header("origin")), request.header("host")));
    return {http_notice("403 Forbidden", "The Origin is not this server's own page.")};
  }
  if (request.header("sec-websocket-version") != "13") {
    return {http_notice("426 Upgrade Required", "Only WebSocket version 13 is spoken here.",
                        "Sec-WebSocket-Version: 13\r\n")};
  }
  const std::string_view key = request.header("sec-websocket-key");
  if (key.size() != key_size || !key.ends_with("=="))
    return {http_notice("400 Bad Request", "Sec-WebSocket-Key is missing or malformed.")};
  return {fmt::format("HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                      "Sec-WebSocket-Accept: {}\r\n\r\n",
                      websocket_accept(key)),
          true};
}

Site::Response Site::show_metrics(const HttpRequest& request, const Peer& peer) const {
  if (!starts_locally(request, peer) && std::ranges::count(policy_.metrics_readers, peer.address) == 0) {
    return {
        http_notice("403 Forbidden",
                    "Metrics are for the server's own machine. Its owner can add others with --metrics-to.")};
  }
  return page_of("text/plain; version=0.0.4; charset=utf-8", policy_.metrics());
}

// Another site can point its own name at this address, and its pages would then count as ours.
bool Site::knows_host(const HttpRequest& request) const {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view(".-_:[]").find(c) != std::string_view::npos;
  };
  if (!std::ranges::all_of(request.header("host"), is_plain)) return false;
  const std::string host = host_name_of(request);
  return host == "localhost" || address_group(host) || policy_.is_ours(host);
}

std::string http_notice(std::string_view status, std::string_view text, std::string_view headers) {
  return http_head(status, "text/plain; charset=utf-8", text.size() + 1, headers).append(text) + '\n';
}

}  // namespace ilk
