// floor: the least a single-threaded Asio line server can do, as a lower bound on cost.
//
// Prints its port on 127.0.0.1. A line starting with "say" sends one short line to every other client
// and an echo to the speaker; any other line gets a fixed 300-byte reply ending in "> ".
// Output queued during a write goes out together in the next one. Output is not bounded.

#include <utility>  // before Asio 1.22, which uses std::exchange without including it

#include <array>
#include <asio.hpp>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>

namespace {

using asio::ip::tcp;

const std::string room = [] {
  std::string text;
  for (int line = 0; line < 4; ++line) text += std::string(72, 'x') + "\r\n";
  return text + "\r\n> ";
}();

class Session;
using Everyone = std::unordered_set<Session*>;

class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(tcp::socket socket, Everyone& everyone) : socket_(std::move(socket)), everyone_(everyone) {}

  void start() {
    socket_.set_option(tcp::no_delay(true));
    everyone_.insert(this);
    send("Welcome\r\n> ");
    read();
  }

 private:
  void read() {
    socket_.async_read_some(
        asio::buffer(buffer_), [this, self = shared_from_this()](asio::error_code error, size_t n) {
          if (error) {
            everyone_.erase(this);
            return;
          }
          input_.append(buffer_.data(), n);
          for (size_t end; (end = input_.find('\n')) != std::string::npos; input_.erase(0, end + 1))
            answer(std::string_view(input_).substr(0, end));
          read();
        });
  }

  void answer(std::string_view line) {
    if (!line.starts_with("say")) return send(room);
    for (Session* other : everyone_)
      if (other != this) other->send("Someone says, \"Hello there, everyone.\"\r\n");
    send("You say, \"Hello there, everyone.\"\r\n> ");
  }

  void send(std::string_view text) {
    queued_ += text;
    if (writing_.empty()) write();
  }

  void write() {
    writing_.swap(queued_);
    asio::async_write(socket_, asio::buffer(writing_),
                      [this, self = shared_from_this()](asio::error_code error, size_t) {
                        writing_.clear();
                        if (!error && !queued_.empty()) write();
                      });
  }

  tcp::socket socket_;
  Everyone& everyone_;
  std::array<char, 512> buffer_;
  std::string input_, queued_, writing_;
};

void accept_next(tcp::acceptor& acceptor, Everyone& everyone) {
  acceptor.async_accept([&](asio::error_code error, tcp::socket socket) {
    if (!error) std::make_shared<Session>(std::move(socket), everyone)->start();
    accept_next(acceptor, everyone);
  });
}

}  // namespace

int main() {
  Everyone everyone;
  asio::io_context io(1);
  tcp::acceptor acceptor(io, {asio::ip::address_v4::loopback(), 0});
  std::printf("%d\n", acceptor.local_endpoint().port());
  std::fflush(stdout);
  accept_next(acceptor, everyone);
  io.run();
}
