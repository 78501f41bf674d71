// The seam between sockets and protocols. A Protocol does no I/O of its own, so tests and fuzzers drive
// the very code that players reach.
//
//   socket <-> [TLS] <-> Link | Protocol <-> session
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "server/limits.hpp"

namespace ilk {

class Parcel;

// A byte stream to one peer. No call here calls back into the Protocol or destroys it.
class Link {
 public:
  virtual ~Link() = default;

  // Never blocks. The peer is dropped if too much more is written once the Link is backed up.
  virtual void write(std::string_view bytes) = 0;
  // Call whenever there is more for the peer than can be kept. One that reads, however slowly, is spared.
  virtual void drop_if_not_reading() {}
  // Ends the stream after what was written.
  virtual void close() = 0;
  virtual void pause_input(bool paused) = 0;
  // Replaces the time, from now, at which the Protocol is told `timed_out`. Good to a second.
  virtual void set_deadline(std::optional<Duration> from_now) = 0;
  // For a Service that also answers others: this is a player, at that address and so secured, whatever the
  // socket says. Gives why it cannot be, or nothing.
  [[nodiscard]] virtual std::string enrol_player(std::string address, bool secure) = 0;

  [[nodiscard]] virtual bool backed_up() const = 0;
  [[nodiscard]] virtual bool secure() const = 0;
  // An IPv4 address, or the /64 of an IPv6 one, since one subscriber has all of that.
  [[nodiscard]] virtual const std::string& address() const = 0;
};

// Destroyed when its Link has ended, for whatever cause.
class Protocol {
 public:
  virtual ~Protocol() = default;

  virtual void receive(std::string_view bytes) = 0;
  // The peer will send no more, but may still be reading. Close the Link when done.
  virtual void input_ended() = 0;
  // A Link that was backed up has sent everything.
  virtual void drained() {}
  virtual void timed_out() {}
  // Nothing has come for so long, a multiple of `probe_after`.
  virtual void fell_silent(Duration /*silence*/) {}
  // For an upgrade. Packing changes nothing, since the upgrade may yet fail.
  virtual void carry(Parcel& /*parcel*/) {}
};

using ProtocolFactory = std::function<std::unique_ptr<Protocol>(Link&)>;

}  // namespace ilk
