// Both neighbours of a Client, in memory: a Link that keeps what is written, and a Lobby that keeps what is
// heard. The tests and the fuzzers share them.
#pragma once

#include <string>
#include <vector>

#include "server/session/client.hpp"

namespace ilk::fakes {

struct FakeLink final : Link {
  std::string written;
  std::string from = "192.0.2.1";
  std::optional<Duration> deadline;
  int writes = 0;
  bool closed = false;
  bool paused = false;
  bool full = false;

  void write(std::string_view bytes) override {
    if (closed || bytes.empty()) return;
    written += bytes;
    ++writes;
  }
  void close() override { closed = true; }
  void pause_input(bool pause) override { paused = pause; }
  void set_deadline(std::optional<Duration> from_now) override { deadline = from_now; }
  std::string enrol_player(std::string address, bool) override {
    from = std::move(address);
    return {};
  }
  [[nodiscard]] bool backed_up() const override { return full; }
  [[nodiscard]] bool secure() const override { return false; }
  [[nodiscard]] const std::string& address() const override { return from; }

  std::string take() { return std::exchange(written, {}); }
};

struct Heard final : ClientListener {
  std::vector<std::string> lines;
  std::vector<std::string> messages;
  bool ended = false;

  void typed(const std::optional<std::string>& line) override {
    lines.push_back(line.value_or("(too long)"));
  }
  void received(std::string_view message) override { messages.emplace_back(message); }
  void input_ended() override { ended = true; }
  void drained() override {}
  void timed_out() override {}
  void hung_up() override {}
};

struct FakeLobby final : Lobby {
  std::shared_ptr<Heard> heard = std::make_shared<Heard>();

  std::shared_ptr<ClientListener> admit(Client&) override { return heard; }
  [[nodiscard]] Facts facts() const override { return {{"NAME", "Test\1"}, {"PLAYERS", "2"}}; }
};

constexpr std::string_view websocket_request =
    "GET /play HTTP/1.1\r\nHost: localhost:80\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n";

}  // namespace ilk::fakes
