#include "server/net/network.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/tcp.h>
#include <sys/resource.h>

#include "server/net/connection.hpp"

#include <algorithm>
#include <asio/ip/tcp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/local/stream_protocol.hpp>
#include <cstring>
#include <list>
#include <unordered_map>

#include "server/log.hpp"
#include "server/net/address.hpp"
#include "server/net/event_loop.hpp"
#include "server/net/relay.hpp"
#include "server/parcel.hpp"
#include "world/store/descriptor.hpp"

namespace ilk {
namespace {

using Acceptor = asio::basic_socket_acceptor<asio::generic::stream_protocol, asio::io_context::executor_type>;

struct Listener {
  Acceptor acceptor;
  Service service;
  bool local = false;
  bool failing = false;
  bool accepting = false;
  Acceptor::endpoint_type peer;
};

// Takes all the descriptors that the system allows, and keeps some for the store, the console and reloads.
std::size_t descriptors_for_clients() {
  constexpr rlim_t kept = 32;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{limit.rlim_max, limit.rlim_max};
  if (setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
  return limit.rlim_cur - std::min(kept, limit.rlim_cur / 2);
}

asio::ip::tcp::endpoint as_tcp(const Acceptor::endpoint_type& generic) {
  asio::ip::tcp::endpoint endpoint;
  std::memcpy(endpoint.data(), generic.data(), std::min(generic.size(), endpoint.capacity()));
  return endpoint;
}

// The system's own times would find a dead peer after two hours, or fifteen minutes with output waiting.
void watch_for_death(StreamSocket& socket) {
  constexpr std::chrono::seconds probe_interval{10};
  const auto set = [&](int level, int option, std::int64_t wide) {
    const int value = static_cast<int>(wide);
    setsockopt(socket.native_handle(), level, option, &value, sizeof value);
  };
  set(SOL_SOCKET, SO_KEEPALIVE, 1);
  set(IPPROTO_TCP, TCP_KEEPIDLE, probe_after.count());
  set(IPPROTO_TCP, TCP_KEEPINTVL, probe_interval.count());
  set(IPPROTO_TCP, TCP_USER_TIMEOUT, std::chrono::milliseconds(dead_after).count());
}

}  // namespace

class Network::Sockets {
 public:
  Sockets(EventLoop& loop, const ServerLimits& limits, Log& log, Parcel* handover)
      : loop_(loop),
        log_(log),
        max_connections_(
            std::min(limits.connections == 0 ? SIZE_MAX : limits.connections, descriptors_for_clients())),
        common_{Tally(limits.per_address),
                Tally(limits.per_address == 0 ? 0 : limits.per_address + spare_page_connections),
                [this](Connection& connection) { connections_.erase(&connection); }} {
    if (handover != nullptr) {
      handover->unpack_each("ports", [this](Parcel& port) {
        inherited_ports_[port.carried<std::string>("service")] = port.lent_descriptor("socket");
      });
    }
    loop_.every(std::chrono::milliseconds(500), [this] {
      const TimePoint now = std::chrono::steady_clock::now();
      for (const auto& [connection, owner] : connections_) connection->check_deadline(now);
    });
  }

  ~Sockets() {
    for (const auto& [connection, owner] : connections_) connection->abandon();
  }

  Acceptor::endpoint_type listen(const Acceptor::endpoint_type& endpoint, Service service) {
    const int family = endpoint.protocol().family();
    Acceptor acceptor(loop_.context().get_executor());
    if (const auto inherited = inherited_ports_.extract(service.name)) {
      acceptor.assign(endpoint.protocol(), dup(inherited.mapped()));
    } else {
      acceptor.open(endpoint.protocol());
      acceptor.set_option(Acceptor::reuse_address(true));
      if (family == AF_INET6) acceptor.set_option(asio::ip::v6_only(false));
      acceptor.bind(endpoint);
      acceptor.listen();
    }
    listeners_.push_back({std::move(acceptor), std::move(service), family == AF_UNIX});
    accept(listeners_.back());
    return listeners_.back().acceptor.local_endpoint();
  }

 private:
  friend class Network;

  void accept(Listener& listener) {
    if (common_.is_frozen || std::exchange(listener.accepting, true)) return;
    listener.acceptor.async_accept(
        listener.peer, [this, &listener](asio::error_code error, StreamSocket socket) {
          listener.accepting = false;
          if (!listener.acceptor.is_open()) return;
          if (error == asio::error::operation_aborted) return accept(listener);
          const bool was_failing = std::exchange(listener.failing, static_cast<bool>(error));
          if (!error) {
            admit(listener, std::move(socket));
            return accept(listener);
          }
          // Most likely there are no descriptors left. Callers wait in the backlog until there are.
          if (!was_failing) log_.write("cannot accept connections for now: " + error.message());
          loop_.after(std::chrono::milliseconds(100), [this, &listener] { accept(listener); });
        });
  }

  void admit(const Listener& listener, StreamSocket socket) {
    std::string address = "console";
    Tally* tally = nullptr;
    if (!listener.local) {
      address = address_group(as_tcp(listener.peer).address().to_string()).value();
      if (!listener.service.behind_proxy || !is_loopback(address))
        tally = listener.service.serves_pages ? &common_.pages : &common_.players;
      asio::error_code ignored;
      if (const std::string reason = reason_to_refuse(address, tally); !reason.empty()) {
        socket.non_blocking(true, ignored);
        if (listener.service.certificate == nullptr)
          socket.write_some(asio::buffer(listener.service.refusal(reason)), ignored);
        return;
      }
      socket.set_option(asio::ip::tcp::no_delay(true), ignored);
      watch_for_death(socket);
      // Telnet's Synch is urgent data. Without this, half of its two bytes would be taken out of the stream.
      socket.set_option(StreamSocket::out_of_band_inline(true), ignored);
    }
    add(std::move(socket), std::move(address), listener.service, tally).start();
  }

  Connection& add(StreamSocket socket, std::string address, const Service& service, Tally* tally) {
    const auto connection =
        std::make_shared<Connection>(std::move(socket), std::move(address), service, common_, tally);
    return *connections_.emplace(connection.get(), connection).first->second;
  }

  [[nodiscard]] std::string reason_to_refuse(const std::string& address, const Tally* tally) const {
    if (connections_.size() >= max_connections_) {
      return fmt::format("The server is full: its limit is {} connections. Try again later.",
                         max_connections_);
    }
    return tally != nullptr && tally->is_full_for(address) ? tally->refusal() : "";
  }

  EventLoop& loop_;
  Log& log_;
  std::size_t max_connections_;
  Connection::Common common_;
  std::map<std::string, int> inherited_ports_;  // by service, until it listens
  std::list<Listener> listeners_;
  std::unordered_map<Connection*, std::shared_ptr<Connection>> connections_;
};

Network::Network(EventLoop& loop, const ServerLimits& limits, Log& log, Parcel* handover)
    : sockets_(std::make_unique<Sockets>(loop, limits, log, handover)) {}
Network::~Network() = default;

Endpoint Network::listen(const std::string& address, std::uint16_t port, Service service) {
  asio::error_code error;
  const auto ip = asio::ip::make_address(address == "localhost" ? "127.0.0.1" : address, error);
  if (error) {
    throw std::runtime_error(fmt::format(
        "cannot listen on \"{}\": give an IP address, such as 127.0.0.1, 0.0.0.0 or ::", address));
  }
  try {
    return {ip.to_string(),
            as_tcp(sockets_->listen(asio::ip::tcp::endpoint(ip, port), std::move(service))).port()};
  } catch (const std::system_error& failure) {
    throw std::runtime_error(
        fmt::format("cannot listen on {}: {}", with_port(address, port), failure.code().message()));
  }
}

void Network::listen_local(const std::filesystem::path& path, ProtocolFactory open) {
  const Descriptor folder(path.parent_path(), O_PATH, "open");
  const std::string name = path.filename();
  if (!exists(path)) sockets_->inherited_ports_.erase(name);
  if (!sockets_->inherited_ports_.contains(name)) remove(path);
  try {
    sockets_->listen(asio::local::stream_protocol::endpoint((folder.short_path() / name).string()),
                     {.name = name, .open = std::move(open)});
  } catch (const std::system_error& failure) {
    throw std::runtime_error(fmt::format("cannot listen on {}: {}", path.string(), failure.code().message()));
  }
}

void Network::stop_listening() {
  for (Listener& listener : sockets_->listeners_) listener.acceptor.close();
}

void Network::freeze(bool is_frozen) {
  if (std::exchange(sockets_->common_.is_frozen, is_frozen) == is_frozen) return;
  for (Listener& listener : sockets_->listeners_) {
    if (listener.acceptor.is_open()) is_frozen ? listener.acceptor.cancel() : sockets_->accept(listener);
  }
  for (const auto& [connection, owner] : sockets_->connections_) connection->follow_freeze();
}

bool Network::is_still() const {
  return std::ranges::none_of(sockets_->listeners_, &Listener::accepting) &&
         std::ranges::all_of(sockets_->connections_, [](const auto& one) { return one.first->is_still(); });
}

void Network::pack(Parcel& parcel, Relay& relay) {
  parcel.pack_each("ports", sockets_->listeners_, [](Parcel& port, Listener& listener) {
    port.carry("service", listener.service.name);
    port.lent_descriptor("socket", listener.acceptor.native_handle());
  });
  parcel.pack_each("connections", sockets_->connections_, [&](Parcel& part, const auto& entry) {
    Connection& connection = *entry.first;
    part.carried("service", connection.service().name);
    part.carried_descriptor("socket", connection.has_tls() ? relay.add(connection) : connection.descriptor());
    connection.carry(part);
  });
}

void Network::unpack(Parcel& parcel) {
  parcel.unpack_each("connections", [this](Parcel& part) {
    StreamSocket socket = socket_of(sockets_->loop_.context(), part.carried_descriptor("socket"));
    const auto name = part.carried<std::string>("service");
    for (const Listener& listener : sockets_->listeners_) {
      if (listener.service.name == name)
        return sockets_->add(std::move(socket), {}, listener.service, nullptr).carry(part);
    }
  });
}

std::size_t Network::connections() const { return sockets_->connections_.size(); }

bool Network::has_unsent_output() const {
  return std::ranges::any_of(sockets_->connections_,
                             [](const auto& entry) { return entry.first->unsent() > 0; });
}

}  // namespace ilk
