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

struct Service {
  ProtocolFactory open;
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
  Network(EventLoop& loop, const ServerLimits& limits, Log& log);
  ~Network();

  // Port 0 picks one. Both throw std::runtime_error with the cause.
  Endpoint listen(const std::string& address, std::uint16_t port, Service service);
  // A Unix socket, to which no limit on connections applies. The file must not exist.
  void listen_local(const std::filesystem::path& path, ProtocolFactory open);

  void stop_listening();

  [[nodiscard]] bool has_unsent_output() const;
  [[nodiscard]] std::size_t connections() const;

 private:
  class Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace ilk
