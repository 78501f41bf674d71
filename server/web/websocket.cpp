#include "server/web/websocket.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <wslay/wslay.h>

#include <array>
#include <new>
#include <utility>

#include "server/buffer.hpp"
#include "server/limits.hpp"
#include "server/parcel.hpp"

namespace ilk {
namespace {

// A client's frame has a mask, and its length in the shortest form; wslay refuses any other.
constexpr std::size_t size_of_frame(std::size_t payload) {
  return 2 + (payload < 126 ? 0 : payload <= UINT16_MAX ? 2 : 8) + 4 + payload;
}

// The longest message, a byte to a frame. Only empty frames without end can pass it.
constexpr std::size_t max_unfinished_bytes = size_of_frame(1) * (max_websocket_message_bytes + 1);

}  // namespace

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
      .on_frame_recv_start_callback =
          [](wslay_event_context_ptr, const wslay_event_on_frame_recv_start_arg* frame, void* self) {
            static_cast<WebSocket*>(self)->frame_ = {size_of_frame(frame->payload_length),
                                                     wslay_is_ctrl_frame(frame->opcode) != 0,
                                                     frame->fin != 0};
          },
      .on_frame_recv_end_callback = [](wslay_event_context_ptr,
                                       void* self) { static_cast<WebSocket*>(self)->forget_whole_frame(); },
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
  if (wslay_event_want_read(context_) != 0) unfinished_ += bytes;
  while (!input_.empty() && wslay_event_want_read(context_) != 0) {
    if (wslay_event_recv(context_) != 0)
      wslay_event_shutdown_read(context_);  // wslay allows no call after that
  }
  if (unfinished_.size() > max_unfinished_bytes) wslay_event_shutdown_read(context_);
  if (unfinished_.empty()) recycle(unfinished_);
  return wslay_event_want_read(context_) != 0;
}

void WebSocket::forget_whole_frame() {
  if (frame_.is_control) {
    unfinished_.erase(fragments_size_, frame_.size);
  } else {
    fragments_size_ += frame_.size;
    if (frame_.is_last) unfinished_.erase(0, std::exchange(fragments_size_, 0));
  }
}

void WebSocket::carry(Parcel& parcel) {
  if (!parcel.carried("may_read", wslay_event_get_read_enabled(context_) != 0))
    wslay_event_shutdown_read(context_);
  if (!parcel.carried("may_write", wslay_event_get_write_enabled(context_) != 0))
    wslay_event_shutdown_write(context_);
  const std::string unfinished = parcel.carried("unfinished", unfinished_);
  if (parcel.is_unpacking()) read(unfinished);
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
