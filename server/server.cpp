#include "server/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "functions/text/json_text.hpp"
#include "functions/text/unicode.hpp"
#include "server/log.hpp"
#include "server/net/address.hpp"
#include "server/net/event_loop.hpp"
#include "server/parcel.hpp"
#include "server/telnet/telnet_client.hpp"
#include "server/web/web_client.hpp"

namespace ilk {

Server::Server(EventLoop& loop, Game& game, Ledger& ledger, Log& log, ServerOptions options, Parcel* handover)
    : loop_(loop),
      game_(game),
      log_(log),
      options_(std::move(options)),
      sessions_(loop, game, ledger, log, options_.limits),
      network_(loop, options_.limits, log, handover) {
  // A log whose reader has gone is no reason to stop the game.
  std::signal(SIGPIPE, SIG_IGN);
  struct sigaction on_hangup{};
  sigaction(SIGHUP, nullptr, &on_hangup);
  const bool is_under_nohup = on_hangup.sa_handler == SIG_IGN;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (signal == SIGHUP && is_under_nohup) continue;
    loop_.on_signal(signal, [this] { stop(Notice("server_stopping")); });
  }
  if (!options_.tls_cert.empty()) certificate_.emplace(options_.tls_cert, options_.tls_key);
  if (!options_.hostnames.empty()) sessions_.add_fact("HOSTNAME", options_.hostnames.front());
  add_metrics();
  listen_for_telnet();
  if (options_.web_port) listen_for_browsers();
}

void Server::run() {
  log_.write(invitation_);
  loop_.every(std::chrono::milliseconds(500), [this] { log_.flush(); });
  loop_.run();
}

void Server::stop(Notice reason) {
  if (std::exchange(stopping_, true)) return;
  log_.write("stopping");
  network_.stop_listening();
  sessions_.stop(std::move(reason));
  finish_stopping(std::chrono::steady_clock::now() + linger_time);
}

void Server::carry(Parcel& parcel) {
  parcel.carry("started", started_);
  parcel.carry("sessions", sessions_);
}

void Server::reload_certificate() {
  if (certificate_) certificate_->reload();
}

void Server::listen_for_telnet() {
  Service telnet{.open = [this](Link& link) { return std::make_unique<TelnetClient>(link, sessions_); },
                 .reopen =
                     [this](Link& link) {
                       return std::make_unique<TelnetClient>(link, sessions_, TelnetClient::ToUnpack());
                     },
                 .refusal = [](std::string_view reason) { return fmt::format("{}\r\n", reason); }};
  const Endpoint plain = listen("listening", options_.port, telnet);
  sessions_.add_fact("PORT", std::to_string(plain.port));
  invitation_ = fmt::format("to play, type: telnet {} {}", host_to_visit(plain), plain.port);
  if (!options_.tls_port) return;
  telnet.certificate = certificate();
  sessions_.add_fact("SSL", std::to_string(listen("tls", *options_.tls_port, telnet).port));
}

Site::Policy Server::site_policy() {
  Site::Policy policy{.requires_tls = certificate_.has_value(), .behind_proxy = options_.behind_proxy};
  policy.is_ours = [this](std::string_view host) {
    return std::ranges::count(options_.hostnames, host, to_lower) > 0 ||
           (certificate_ && certificate_->covers(host));
  };
  for (const std::string& reader : options_.metrics_readers) {
    const auto address = address_group(reader);
    if (!address)
      throw std::runtime_error(fmt::format("--metrics-to takes an IP address, not \"{}\"", reader));
    policy.metrics_readers.push_back(*address);
  }
  policy.metrics = [this] { return metrics_.text(); };
  policy.status = [this] {
    std::string json = "{\"name\":";
    append_json_text(json, sanitize(game_.title()));
    return json + fmt::format(",\"players\":{},\"uptime\":{}}}\n", sessions_.roster().size(),
                              std::time(nullptr) - started_);
  };
  policy.complain = [this](const std::string& complaint) {
    const TimePoint now = std::chrono::steady_clock::now();
    if (now < next_complaint_) return;
    next_complaint_ = now + std::chrono::minutes(1);
    log_.write(complaint);
  };
  return policy;
}

void Server::add_metrics() {
  metrics_.add("ilk_players", "Characters in play, guests included.",
               [this] { return sessions_.roster().size(); });
  metrics_.add("ilk_guests", "Guests in play.", [this] { return sessions_.accounts().guests().size(); });
  metrics_.add("ilk_accounts", "Accounts.", [this] { return sessions_.accounts().size(); });
  metrics_.add("ilk_connections", "Open connections of every kind.",
               [this] { return network_.connections(); });
  metrics_.add("ilk_commands_total", "Lines that players have typed.",
               [this] { return sessions_.commands(); });
  metrics_.add("process_start_time_seconds", "When the server started, since 1970.",
               [this] { return started_; });
  metrics_.add("process_cpu_seconds_total", "Processor time used.",
               [] { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; });
}

void Server::listen_for_browsers() {
  site_.emplace(options_.web_folder, site_policy());
  const Endpoint web = listen(
      "web", *options_.web_port,
      {.open = [this](Link& link) { return std::make_unique<WebClient>(link, sessions_, *site_); },
       .refusal = [](std::string_view reason) { return http_notice("503 Service Unavailable", reason); },
       .certificate = certificate(),
       .answers_plain = true,
       .serves_pages = true,
       .behind_proxy = options_.behind_proxy});
  invitation_ += fmt::format(", or open {}://{}/", certificate_ ? "https" : "http",
                             with_port(host_to_visit(web), web.port));
}

Endpoint Server::listen(std::string_view label, std::uint16_t port, Service service) {
  service.name = label;
  Endpoint endpoint = network_.listen(options_.listen, port, std::move(service));
  announcement_ += fmt::format("{} on {}\n", label, with_port(endpoint.address, endpoint.port));
  return endpoint;
}

std::string Server::host_to_visit(const Endpoint& endpoint) const {
  if (!options_.hostnames.empty()) return options_.hostnames.front();
  return endpoint.address == "0.0.0.0" || endpoint.address == "::" ? "localhost" : endpoint.address;
}

void Server::finish_stopping(TimePoint give_up) {
  if ((sessions_.stopped() && !network_.has_unsent_output()) || std::chrono::steady_clock::now() > give_up)
    return loop_.stop();
  loop_.after(std::chrono::milliseconds(5), [this, give_up] { finish_stopping(give_up); });
}

}  // namespace ilk
