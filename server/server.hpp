// A Game on the network: its ports, its sessions, and an orderly stop.
#pragma once

#include <ctime>
#include <optional>

#include "server/net/network.hpp"
#include "server/net/tls.hpp"
#include "server/options.hpp"
#include "server/session/sessions.hpp"
#include "server/web/metrics.hpp"
#include "server/web/site.hpp"

namespace ilk {

class Server {
 public:
  // Opens every port, or throws std::runtime_error. No one is served until the loop runs.
  // After an upgrade, it takes the ports of the `handover`.
  Server(EventLoop& loop, Game& game, Ledger& ledger, Log& log, ServerOptions options,
         Parcel* handover = nullptr);

  // "listening on 127.0.0.1:4000", and a line for each other port.
  [[nodiscard]] const std::string& announcement() const { return announcement_; }

  // Runs the loop until SIGTERM, SIGHUP, Ctrl-C or `stop`, and then until the players have been told.
  void run();
  void stop(Notice reason);
  [[nodiscard]] bool is_stopping() const { return stopping_; }

  // All but the Network, for an upgrade.
  void carry(Parcel& parcel);

  // Does nothing without TLS. If it throws, the old certificate stays.
  void reload_certificate();

  [[nodiscard]] Sessions& sessions() { return sessions_; }
  [[nodiscard]] Network& network() { return network_; }
  [[nodiscard]] Metrics& metrics() { return metrics_; }

 private:
  void listen_for_telnet();
  void listen_for_browsers();
  [[nodiscard]] Site::Policy site_policy();
  void add_metrics();
  Endpoint listen(std::string_view label, std::uint16_t port, Service service);
  [[nodiscard]] std::string host_to_visit(const Endpoint& endpoint) const;
  [[nodiscard]] const Certificate* certificate() const { return certificate_ ? &*certificate_ : nullptr; }
  void finish_stopping(TimePoint give_up);

  EventLoop& loop_;
  Game& game_;
  Log& log_;
  ServerOptions options_;
  std::optional<Certificate> certificate_;
  std::optional<Site> site_;
  Sessions sessions_;
  Network network_;
  Metrics metrics_;
  std::time_t started_ = std::time(nullptr);
  TimePoint next_complaint_;
  std::string announcement_;
  std::string invitation_;
  bool stopping_ = false;
};

}  // namespace ilk
