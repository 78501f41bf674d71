// The server's end of a WebSocket (RFC 6455), through wslay: frames in and out of strings.
#pragma once

#include <functional>
#include <string>
#include <string_view>

struct wslay_event_context;

namespace ilk {

class Parcel;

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

  void carry(Parcel& parcel);

 private:
  void send_queued();
  void forget_whole_frame();

  Receiver receiver_;
  std::string_view input_;
  std::string output_;
  // wslay cannot be asked for its state, so this is what would bring another to the same: the fragments of
  // the message that is coming, and then whatever follows them.
  std::string unfinished_;
  std::size_t fragments_size_ = 0;
  struct {
    std::size_t size = 0;
    bool is_control = false;
    bool is_last = false;
  } frame_;
  wslay_event_context* context_ = nullptr;
};

// The value of Sec-WebSocket-Accept.
[[nodiscard]] std::string websocket_accept(std::string_view key);

}  // namespace ilk
