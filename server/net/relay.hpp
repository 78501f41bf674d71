// TLS cannot cross an exec. So a fork of the old program stays behind, and stands between each such
// connection and the new program for as long as that connection lasts.
//
//   the player <- TLS -> the relay <- a pair of local sockets -> the server
//
// To the server, and to every later one, the inner end is an ordinary connection: relays never form a chain.
#pragma once

#include <vector>

namespace ilk {

class Connection;

class Relay {
 public:
  Relay() = default;
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  // Gives the server's end. Throws a std::system_error if there is no descriptor for it.
  [[nodiscard]] int add(Connection& connection);
  [[nodiscard]] bool is_needed() const { return !lines_.empty(); }

  // These are for the fork. It must keep those descriptors open, and runs until every connection has closed.
  [[nodiscard]] std::vector<int> descriptors() const;
  void run();

 private:
  struct Line {
    Connection* connection;
    int relay_end;
    int server_end;
  };

  std::vector<Line> lines_;
};

}  // namespace ilk
