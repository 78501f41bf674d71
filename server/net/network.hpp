// Listening sockets and their connections, within the limits on how many there may be.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "server/net/link.hpp"

namespace ilk {

class Certificate;
class EventLoop;
class Log;
class Relay;

struct Service {
  std::string name;  // by which the next program knows its port and its connections
  ProtocolFactory open;
  // Makes one that is about to unpack, and so must say nothing. If this is empty, `open` will do.
  ProtocolFactory reopen;
  // The bytes that tell a client why it is turned away, when TLS does not stand in between.
  std::function<std::string(std::string_view reason)> refusal;
  const Certificate* certificate = nullptr;
  // Whether a client that does not start with TLS reaches the protocol too, to be told where to go.
  bool answers_plain = false;
  // Whether connections count as players only once they are enrolled, and whether loopback is a proxy.
  bool serves_pages = false;
  bool behind_proxy = false;
};

struct Endpoint {
  std::string address;
  std::uint16_t port = 0;
};

class Network {
 public:
  // After an upgrade, each service takes the port that it has in the `handover`.
  Network(EventLoop& loop, const ServerLimits& limits, Log& log, Parcel* handover = nullptr);
  ~Network();

  // Port 0 picks one. Both throw std::runtime_error with the cause.
  Endpoint listen(const std::string& address, std::uint16_t port, Service service);
  // A Unix socket, to which no limit on connections applies. A file that is in its way is removed.
  void listen_local(const std::filesystem::path& path, ProtocolFactory open);

  void stop_listening();

  // While it is frozen, what arrives waits in the system. It is still once nothing that has been taken from
  // there is on its way to a Protocol.
  void freeze(bool is_frozen);
  [[nodiscard]] bool is_still() const;

  // Packs it while it is still. TLS cannot be packed, so those connections are given to the Relay.
  void pack(Parcel& parcel, Relay& relay);
  // Once every service listens.
  void unpack(Parcel& parcel);

  [[nodiscard]] bool has_unsent_output() const;
  [[nodiscard]] std::size_t connections() const;

 private:
  class Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace ilk
