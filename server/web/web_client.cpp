#include "server/web/web_client.hpp"

#include <fmt/format.h>

#include "functions/text/json_text.hpp"
#include "server/buffer.hpp"
#include "server/display/pen.hpp"
#include "server/display/typing.hpp"
#include "server/parcel.hpp"
#include "server/session/gmcp.hpp"

namespace ilk {
namespace {

std::string ink_as_json(const std::optional<Ink>& ink) {
  if (!ink) return "null";
  return ink->rgb ? fmt::format("\"#{:06x}\"", ink->colour) : std::to_string(ink->colour);
}

void append_spans(std::string& json, std::string_view text, const Display& display) {
  constexpr std::string_view attribute_letters = "bdiup";
  json += '[';
  for (Pen pen; !text.empty();) {
    const std::string_view run = pen.take_run(text);
    if (run.empty()) break;
    const Look& look = pen.look();
    json += json.back() == '[' ? "[" : ",[";
    append_json_text(json, run);
    json += ",\"";
    for (std::size_t kind = 0; kind < attribute_letters.size(); ++kind) {
      if (look.has(static_cast<Style::Kind>(kind))) json += attribute_letters[kind];
    }
    json += '"';
    if (display.colours != Colours::none && (look.foreground || look.background)) {
      json += fmt::format(",{},{}", ink_as_json(look.foreground), ink_as_json(look.background));
    }
    json += ']';
  }
  json += ']';
}

}  // namespace

WebClient::WebClient(Link& link, Lobby& lobby, const Site& site)
    : Client(link), lobby_(lobby), site_(site), http_(std::make_unique<HttpReader>()) {
  terminal_ = {.name = "browser", .display = {.colours = Colours::all}, .gmcp = true};
  link_.set_deadline(handshake_time);
}

void WebClient::receive(std::string_view bytes) {
  if (http_) read_request(bytes);
  if (newcomer_ && !bytes.empty()) admit(*std::exchange(newcomer_, std::nullopt));
  if (!listener_) return;
  const bool open = socket_->read(bytes);
  link_.write(socket_->take_output());
  if (!open) input_ended();
}

// TCP's own probes reach no further than a proxy.
void WebClient::fell_silent(Duration silence) {
  if (!socket_) return;
  if (silence >= dead_after) return input_ended();
  socket_->ping();
  link_.write(socket_->take_output());
}

void WebClient::carry(Parcel& parcel) {
  parcel.carry("unflushed", events_);
  carry_player(parcel, lobby_);
  const std::string request = parcel.carried("request", http_ ? http_->bytes_so_far() : "");
  if (std::string_view bytes = request; parcel.is_unpacking()) read_request(bytes);
  if (!socket_ && !parcel.is_unpacking()) return;
  parcel.part("websocket", [this](Parcel& part) {
    http_.reset();
    if (!socket_) open_socket();
    socket_->carry(part);
  });
}

void WebClient::show(std::string_view line, const Display& display) {
  begin_event("line");
  append_spans(events_, line, display);
  events_ += '}';
}

void WebClient::prompt(std::string_view text, bool secret, const Display& display) {
  begin_event("prompt");
  append_spans(events_, text, display);
  events_ += secret ? R"(,"secret":true})" : R"(,"secret":false})";
}

void WebClient::send_message(std::string_view message) {
  begin_event("gmcp");
  append_json_text(events_, message);
  events_ += '}';
}

void WebClient::flush() {
  if (events_.empty()) return;
  socket_->send(events_ += ']');
  recycle(events_);
  link_.write(socket_->take_output());
}

void WebClient::close() {
  flush();
  socket_->close();
  link_.write(socket_->take_output());
  link_.close();
}

void WebClient::read_request(std::string_view& bytes) {
  switch (http_->read(bytes)) {
    case HttpReader::State::reading: return;
    case HttpReader::State::complete: return answer(std::exchange(http_, nullptr)->request());
    case HttpReader::State::malformed:
      return refuse(http_notice("400 Bad Request", "This port speaks HTTP, and that was not."));
    case HttpReader::State::too_large:
      return refuse(http_notice("431 Request Header Fields Too Large",
                                fmt::format("The limit is {} bytes.", max_http_header_bytes)));
  }
}

void WebClient::answer(const HttpRequest& request) {
  const Peer peer = peer_of(request, link_.address(), link_.secure(), site_.is_behind_proxy());
  const Site::Response response = site_.respond(request, peer);
  link_.write(response.bytes);
  if (!response.opens_websocket) return link_.close();
  open_socket();
  terminal_.has_forms = request.target.ends_with("?forms");
  // Firefox shows nothing of a WebSocket whose close comes with its handshake. Our page speaks first, so
  // waiting for that lets it be told why it is turned away.
  if (!terminal_.has_forms) return admit(peer);
  newcomer_ = peer;
}

void WebClient::admit(const Peer& peer) {
  link_.set_deadline(std::nullopt);
  // A page cannot read why an HTTP request for a WebSocket was refused.
  if (const std::string reason = link_.enrol_player(peer.address, peer.secure); !reason.empty()) {
    show(reason, {});
    send_message("Ilk.Session.Retry");
    send_message(gmcp_message("Core.Goodbye", reason));
    return close();
  }
  listener_ = lobby_.admit(*this);
}

void WebClient::open_socket() {
  socket_ = std::make_unique<WebSocket>([this](std::string_view message, bool binary) {
    if (!binary) return type(message);
    if (message.size() <= max_message_bytes) listener_->received(message);
  });
}

void WebClient::refuse(std::string_view response) {
  http_.reset();
  link_.write(response);
  link_.close();
}

void WebClient::type(std::string_view text) {
  LineEditor editor;
  for (const char byte : text) {
    if (editor.type(byte)) listener_->typed(editor.take_line());
  }
  if (!text.ends_with('\n') && !text.ends_with('\r')) listener_->typed(editor.take_line());
}

void WebClient::begin_event(std::string_view key) {
  events_.append(events_.empty() ? "[{\"" : ",{\"").append(key).append("\":");
}

}  // namespace ilk
