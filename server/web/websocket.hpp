// The server's end of a WebSocket (RFC 6455), through wslay: frames in and out of strings.
#pragma once

#include <functional>
#include <string>
#include <string_view>

struct wslay_event_context;

namespace ilk {

class WebSocket {
 public:
  using Receiver = std::function<void(std::string_view message, bool binary)>;

  explicit WebSocket(Receiver receiver);
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;
  ~WebSocket();

  // Gives false once the peer has closed, broken the protocol, or sent a message that is too long.
  bool read(std::string_view bytes);

  void send(std::string_view text);
  void ping();
  void close();

  // The frames for all of the above, answers to pings included.
  [[nodiscard]] std::string take_output();

 private:
  void send_queued();

  Receiver receiver_;
  std::string_view input_;
  std::string output_;
  wslay_event_context* context_ = nullptr;
};

// The value of Sec-WebSocket-Accept.
[[nodiscard]] std::string websocket_accept(std::string_view key);

}  // namespace ilk
