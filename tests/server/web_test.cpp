#include "functions/text/style.hpp"
#include "outcome.hpp"
#include "server/web/web_client.hpp"
#include "support/catch.hpp"

using namespace ilk;
using namespace ilk::fakes;
using namespace std::string_literals;

namespace {

Site make_site(bool requires_tls = false) {
  return {ILK_SOURCE_DIR "/data/web",
          {[](std::string_view host) { return host == "mud.example"; }, requires_tls}};
}

std::string response_to(std::string_view request, const Site& site = make_site()) {
  const Outcome whole = outcome_of<WebClient>(request, request.size(), 1, site);
  CHECK(outcome_of<WebClient>(request, 1, 1, site) == whole);
  return whole.replies;
}

int status_of(std::string_view request) { return std::stoi(response_to(request).substr(9)); }

std::string get(const std::string& target, const std::string& host = "localhost") {
  return "GET " + target + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n";
}

std::string websocket_request_with(const std::string& header) {
  return std::string(websocket_request).insert(websocket_request.size() - 2, header + "\r\n");
}

// A client's frame, masked with zeros.
std::string frame(char head, const std::string& payload) {
  std::string bytes{head};
  if (payload.size() < 126) return bytes + static_cast<char>(0x80 | payload.size()) + "\0\0\0\0"s + payload;
  const int size_bytes = payload.size() < 65536 ? 2 : 8;
  bytes += size_bytes == 2 ? '\xFE' : '\xFF';
  for (int i = size_bytes - 1; i >= 0; --i) bytes += static_cast<char>(payload.size() >> (8 * i));
  return bytes + "\0\0\0\0"s + payload;
}

struct Browser {
  Site site = make_site();
  FakeLink link;
  FakeLobby lobby;
  WebClient client{link, lobby, site};
  Heard& heard = *lobby.heard;

  Browser() {
    client.receive(websocket_request);
    link.take();
  }
};

}  // namespace

TEST_CASE("the page is served under a content security policy") {
  const std::string page = response_to(get("/?x=1"));
  CHECK(page.starts_with("HTTP/1.1 200 OK\r\nContent-Type: text/html"));
  CHECK(page.find("Content-Security-Policy: default-src 'none'") != std::string::npos);
  CHECK(page.ends_with("</html>\n"));
  CHECK(response_to("HEAD / HTTP/1.1\r\nHost: localhost\r\n\r\n").ends_with("\r\n\r\n"));
  CHECK(response_to("HEAD /none HTTP/1.1\r\nHost: localhost\r\n\r\n").ends_with("\r\n\r\n"));
}

TEST_CASE("nothing but the page's own files is served") {
  CHECK(status_of(get("/main.js")) == 200);
  CHECK(status_of(get(GENERATE("/../../CMakeLists.txt", "/%2e%2e/web/main.js", "//main.js", "/play"))) ==
        404);
  CHECK(status_of("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 3\r\n\r\nabc") == 405);
}

TEST_CASE("a Host must be an address or one of the server's names") {
  for (const char* host : {"localhost:80", "127.0.0.1:80", "[::1]:80", "MUD.example"})
    CHECK(status_of(get("/", host)) == 200);
  for (const char* host : {"other.example", "localhost.other.example", "localhost:80@other.example", "", "[",
                           "localhost\r\nHost: other.example"}) {
    CHECK(status_of(get("/", host)) == 403);
  }
}

TEST_CASE("only the server's own page may open a WebSocket") {
  CHECK(response_to(websocket_request).find("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=") !=
        std::string::npos);
  CHECK(status_of(websocket_request_with("Origin: http://localhost:80")) == 101);
  for (const std::string origin : {"http://other.example", "http://localhost:81", "null", ""}) {
    CHECK(status_of(websocket_request_with("Origin: " + origin)) == 403);
  }
}

TEST_CASE("with a certificate, plain requests are sent to HTTPS") {
  CHECK(response_to(websocket_request, make_site(true)).find("Location: https://localhost:80/\r\n") !=
        std::string::npos);
}

TEST_CASE("requests are bounded in form, size and time") {
  CHECK(status_of("\x16\3\1") == 400);
  CHECK(status_of("HELLO there\r\n\r\n") == 400);
  const std::string filler(max_http_header_bytes - get("/?").size(), 'x');
  CHECK(status_of(get("/?" + filler)) == 200);
  CHECK(status_of(get("/?x" + filler)) == 431);

  const Site site = make_site();
  FakeLink link;
  FakeLobby lobby;
  WebClient client(link, lobby, site);
  client.receive("GET / HT");
  CHECK(link.deadline == handshake_time);
  client.timed_out();
  CHECK(link.closed);
}

TEST_CASE_METHOD(Browser, "text frames are typed lines, and binary ones GMCP") {
  client.receive(frame('\x01', "lo") + frame('\x89', "hi") + frame('\x80', "ok\x1b[2J") + frame('\x81', "") +
                 frame('\x81', "a\nb\n") + frame('\x82', "Core.Ping"));
  CHECK(heard.lines == std::vector<std::string>{"look", "", "a", "b"});
  CHECK(heard.messages == std::vector<std::string>{"Core.Ping"});
  CHECK(link.take() == "\x8A\2hi");
  CHECK_FALSE(link.deadline);
}

TEST_CASE_METHOD(Browser, "a frame that is too long, unmasked or not UTF-8 ends the connection") {
  client.receive(frame('\x82', std::string(max_websocket_message_bytes, 'x')));
  CHECK_FALSE(heard.ended);
  client.receive(GENERATE(frame('\x81', std::string(max_websocket_message_bytes + 1, 'x')), "\x81\1x"s,
                          frame('\x81', "\xFF")));
  CHECK(heard.ended);
  CHECK(heard.lines.empty());
}

TEST_CASE_METHOD(Browser, "a silent browser is pinged, and given up if it stays so") {
  client.fell_silent(probe_after);
  CHECK(link.take() == "\x89\0"s);
  CHECK_FALSE(heard.ended);
  client.fell_silent(dead_after);
  CHECK(heard.ended);
}

TEST_CASE_METHOD(Browser, "a turn's output is one frame of spans") {
  std::string line = "<i>\"\\\n\x1b";
  append_style(line, *style_of_tag("b"));
  append_style(line, *style_of_tag("#ff8800"));
  client.show(line + "hot", client.terminal().display);
  client.prompt("? ", true, {});
  client.flush();
  CHECK(link.take().substr(2) ==
        R"([{"line":[["<i>\"\\\n",""],["hot","b","#ff8800",null]]},{"prompt":[["? ",""]],"secret":true}])");
}
