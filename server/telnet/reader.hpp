// Splits a telnet stream into typed lines, negotiations and sub-negotiations. It takes a byte at a time and
// never looks ahead, so it cannot matter where packets were cut.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "server/display/typing.hpp"

namespace ilk {

class TelnetReader {
 public:
  class Events {
   public:
    virtual ~Events() = default;
    virtual void on_line(const std::optional<std::string>& line) = 0;
    virtual void on_are_you_there() = 0;
    virtual void on_negotiation(char verb, char option) = 0;
    virtual void on_subnegotiation(char option, std::string_view bytes) = 0;
  };

  void read(std::string_view bytes, Events& events);
  void carry(Parcel& parcel);

 private:
  enum class State : std::uint8_t { text, command, option, sub, sub_command };

  void type(char byte, Events& events);
  void command(char byte, Events& events);
  void collect(char byte);
  void sub_command(char byte, Events& events);

  LineEditor editor_;
  std::string sub_;  // the option, then its bytes
  State state_ = State::text;
  char verb_ = 0;
  bool sub_spoilt_ = false;
};

}  // namespace ilk
