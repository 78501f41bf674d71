#include "server/net/relay.hpp"

#include "server/net/connection.hpp"

#include <list>

#include "server/net/event_loop.hpp"

namespace ilk {
namespace {

// Passes on what one Connection reads to another, no faster than that can send it.
class Pipe final : public Protocol {
 public:
  Pipe(Connection& from, Connection& to) : from_(from), to_(to) {}

  void receive(std::string_view bytes) override {
    to_.write(bytes);
    if (to_.backed_up()) from_.pause_input(true);
  }
  void drained() override { to_.pause_input(false); }

  // A player who has stopped typing may still be reading. A server that has stopped writing is done.
  void input_ended() override { from_.has_tls() ? to_.end_output() : from_.close(); }

 private:
  Connection& from_;
  Connection& to_;
};

// The two Connections of one player. When either ends, the other sends what it has, and ends too.
class Passage {
 public:
  Passage(EventLoop& loop, Connection& secured, int relay_end) {
    outer_ = std::make_shared<Connection>(socket_of(loop.context(), secured.descriptor()), "", from_player_,
                                          common_, nullptr);
    inner_ = std::make_shared<Connection>(socket_of(loop.context(), relay_end), "", from_server_, common_,
                                          nullptr);
    inner_->pause_input(true);
    inner_->start();
    outer_->take_tls_of(secured);
  }

  void check_deadlines(TimePoint now) {
    outer_->check_deadline(now);
    inner_->check_deadline(now);
  }
  [[nodiscard]] bool has_ended() const { return open_ == 0; }

 private:
  // Nothing can be encrypted until the handshake is over.
  Service from_player_{.open = [this](Link&) {
    inner_->pause_input(false);
    return std::make_unique<Pipe>(*outer_, *inner_);
  }};
  Service from_server_{.open = [this](Link&) { return std::make_unique<Pipe>(*inner_, *outer_); }};
  Connection::Common common_{Tally(0), Tally(0), [this](Connection& ended) {
                               if (--open_ > 0) (&ended == outer_.get() ? inner_ : outer_)->close();
                             }};
  std::shared_ptr<Connection> outer_;
  std::shared_ptr<Connection> inner_;
  int open_ = 2;
};

}  // namespace

Relay::~Relay() {
  for (const Line& line : lines_) {
    close(line.relay_end);
    close(line.server_end);
  }
}

int Relay::add(Connection& connection) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot relay a TLS connection");
  return lines_.emplace_back(Line{&connection, ends[0], ends[1]}).server_end;
}

std::vector<int> Relay::descriptors() const {
  std::vector<int> descriptors;
  for (const Line& line : lines_)
    descriptors.insert(descriptors.end(), {line.connection->descriptor(), line.relay_end});
  return descriptors;
}

// The old loop's descriptors are shared with the server, so this has a loop of its own.
void Relay::run() {
  EventLoop loop;
  std::list<Passage> passages;
  for (const Line& line : lines_) passages.emplace_back(loop, *line.connection, line.relay_end);
  loop.every(std::chrono::milliseconds(500), [&] {
    passages.remove_if([](const Passage& passage) { return passage.has_ended(); });
    for (Passage& passage : passages) passage.check_deadlines(std::chrono::steady_clock::now());
    if (passages.empty()) loop.stop();
  });
  loop.run();
}

}  // namespace ilk
