// Answers HTTP requests. The page's files are read once, at the start, and a request only ever names an
// entry in that table, so no path leads to the disk.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/web/peer.hpp"

namespace ilk {

class Site {
 public:
  struct Policy {
    // Whether a name, in lower case, is this server's. `localhost` and IP addresses always are.
    std::function<bool(std::string_view host)> is_ours;
    bool requires_tls = false;
    bool behind_proxy = false;
    std::vector<std::string> metrics_readers;  // addresses, besides this machine's own
    std::function<std::string()> status;
    std::function<std::string()> metrics;
    // Hears of a refusal that a browser will not show to anyone.
    std::function<void(const std::string&)> complain = [](const std::string&) {};
  };

  struct Response {
    std::string bytes;
    bool opens_websocket = false;
  };

  // Throws std::runtime_error if the folder holds no page.
  Site(const std::filesystem::path& folder, Policy policy);

  [[nodiscard]] Response respond(const HttpRequest& request, const Peer& peer) const;
  [[nodiscard]] bool is_behind_proxy() const { return policy_.behind_proxy; }

 private:
  struct Asset {
    std::string_view type;
    std::string body;
  };

  [[nodiscard]] Response respond_in_full(const HttpRequest& request, const Peer& peer) const;
  [[nodiscard]] Response open_websocket(const HttpRequest& request, const Peer& peer) const;
  [[nodiscard]] Response show_metrics(const HttpRequest& request, const Peer& peer) const;
  [[nodiscard]] bool knows_host(const HttpRequest& request) const;

  std::map<std::string, Asset, std::less<>> assets_;
  Policy policy_;
};

// A whole response in plain text. `status` is as in "404 Not Found", and each header ends with CR LF.
[[nodiscard]] std::string http_notice(std::string_view status, std::string_view text,
                                      std::string_view headers = {});

}  // namespace ilk
