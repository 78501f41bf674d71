#include "server/web/websocket.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <wslay/wslay.h>

#include <array>
#include <new>
#include <utility>

#include "server/limits.hpp"

namespace ilk {

WebSocket::WebSocket(Receiver receiver) : receiver_(std::move(receiver)) {
  const wslay_event_callbacks callbacks{
      .recv_callback = [](wslay_event_context_ptr context, std::uint8_t* to, std::size_t size, int,
                          void* self) -> ssize_t {
        std::string_view& input = static_cast<WebSocket*>(self)->input_;
        if (input.empty()) {
          wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
          return -1;
        }
        const std::size_t count = input.copy(reinterpret_cast<char*>(to), size);
        input.remove_prefix(count);
        return static_cast<ssize_t>(count);
      },
      .send_callback =
          [](wslay_event_context_ptr, const std::uint8_t* bytes, std::size_t size, int, void* self) {
            static_cast<WebSocket*>(self)->output_.append(reinterpret_cast<const char*>(bytes), size);
            return static_cast<ssize_t>(size);
          },
      .on_msg_recv_callback =
          [](wslay_event_context_ptr, const wslay_event_on_msg_recv_arg* message, void* self) {
            if (wslay_is_ctrl_frame(message->opcode)) return;
            static_cast<WebSocket*>(self)->receiver_(
                {reinterpret_cast<const char*>(message->msg), message->msg_length},
                message->opcode == WSLAY_BINARY_FRAME);
          },
  };
  if (wslay_event_context_server_init(&context_, &callbacks, this) != 0) throw std::bad_alloc();
  wslay_event_config_set_max_recv_msg_length(context_, max_websocket_message_bytes);
}

WebSocket::~WebSocket() { wslay_event_context_free(context_); }

bool WebSocket::read(std::string_view bytes) {
  input_ = bytes;
  while (!input_.empty() && wslay_event_want_read(context_) != 0) {
    if (wslay_event_recv(context_) != 0)
      wslay_event_shutdown_read(context_);  // wslay allows no call after that
  }
  return wslay_event_want_read(context_) != 0;
}

void WebSocket::send(std::string_view text) {
  const wslay_event_msg message{WSLAY_TEXT_FRAME, reinterpret_cast<const std::uint8_t*>(text.data()),
                                text.size()};
  // The page comes back by itself after a close, and would never know of a gap.
  if (wslay_event_queue_msg(context_, &message) == WSLAY_ERR_NOMEM) {
    wslay_event_queue_close(context_, WSLAY_CODE_INTERNAL_SERVER_ERROR, nullptr, 0);
  }
  send_queued();  // or a close, being a control frame, would overtake it
}

void WebSocket::ping() {
  const wslay_event_msg message{WSLAY_PING, nullptr, 0};
  wslay_event_queue_msg(context_, &message);
}

void WebSocket::close() { wslay_event_queue_close(context_, WSLAY_CODE_NORMAL_CLOSURE, nullptr, 0); }

std::string WebSocket::take_output() {
  send_queued();
  return std::exchange(output_, {});
}

// After an error wslay wants nothing more written, and allows no further call.
void WebSocket::send_queued() {
  if (wslay_event_want_write(context_) != 0) wslay_event_send(context_);
}

std::string websocket_accept(std::string_view key) {
  const std::string salted = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(salted.data()), salted.size(), digest.data());
  std::array<unsigned char, 2 * SHA_DIGEST_LENGTH> base64{};
  return {base64.begin(), base64.begin() + EVP_EncodeBlock(base64.data(), digest.data(), digest.size())};
}

}  // namespace ilk
