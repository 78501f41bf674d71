// A connection to the web port: one HTTP request, which either is answered or becomes a player's WebSocket.
//
// The page sends typed lines as text frames, and GMCP as binary frames. The server sends a JSON list for
// each turn, whose text is in spans, so that the page never parses markup:
//
//   [{"line": [["You see ", ""], ["fire", "b", 9, "#202020"]]},      text, attributes, colour, background
//    {"gmcp": "Room.Info {…}"},
//    {"prompt": [["> ", ""]], "secret": false}]
//
// Our own page asks for /play?forms, speaks first, and logs in by messages alone (see session/visit.hpp).
#pragma once

#include "server/session/client.hpp"
#include "server/web/http.hpp"
#include "server/web/site.hpp"
#include "server/web/websocket.hpp"

namespace ilk {

class WebClient final : public Client {
 public:
  WebClient(Link& link, Lobby& lobby, const Site& site);

  void receive(std::string_view bytes) override;
  void fell_silent(Duration silence) override;
  void carry(Parcel& parcel) override;

  void show(std::string_view line, const Display& display) override;
  void prompt(std::string_view text, bool secret, const Display& display) override;
  void send_message(std::string_view message) override;
  void flush() override;
  void close() override;

 private:
  void read_request(std::string_view& bytes);
  void answer(const HttpRequest& request);
  void admit(const Peer& peer);
  void open_socket();
  void refuse(std::string_view response);
  void type(std::string_view text);
  void begin_event(std::string_view key);

  Lobby& lobby_;
  const Site& site_;
  std::unique_ptr<HttpReader> http_;
  std::unique_ptr<WebSocket> socket_;
  std::optional<Peer> newcomer_;  // a page that has yet to speak
  std::string events_;
};

}  // namespace ilk
