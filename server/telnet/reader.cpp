#include "server/telnet/reader.hpp"

#include "server/buffer.hpp"
#include "server/limits.hpp"
#include "server/parcel.hpp"
#include "server/telnet/codes.hpp"

namespace ilk {

void TelnetReader::read(std::string_view bytes, Events& events) {
  for (const char byte : bytes) {
    switch (state_) {
      case State::text:
        if (byte == telnet::iac) {
          state_ = State::command;
        } else {
          type(byte, events);
        }
        break;
      case State::command: command(byte, events); break;
      case State::option:
        state_ = State::text;
        events.on_negotiation(verb_, byte);
        break;
      case State::sub:
        if (byte == telnet::iac) {
          state_ = State::sub_command;
        } else {
          collect(byte);
        }
        break;
      case State::sub_command: sub_command(byte, events); break;
    }
  }
}

void TelnetReader::carry(Parcel& parcel) {
  parcel.carry("typing", editor_);
  parcel.carry("state", state_);
  verb_ = static_cast<char>(parcel.carried("verb", static_cast<std::uint8_t>(verb_)));
  parcel.carry("sub", sub_);
  parcel.carry("is_sub_spoilt", sub_spoilt_);
}

void TelnetReader::type(char byte, Events& events) {
  if (editor_.type(byte)) events.on_line(editor_.take_line());
}

void TelnetReader::command(char byte, Events& events) {
  state_ = State::text;
  switch (byte) {
    case telnet::iac: type(byte, events); break;
    case telnet::erase_character: editor_.erase_character(); break;
    case telnet::erase_line: editor_.erase_line(); break;
    case telnet::are_you_there: events.on_are_you_there(); break;
    case telnet::begin_sub: state_ = State::sub; break;
    case telnet::will:
    case telnet::wont:
    case telnet::do_:
    case telnet::dont:
      verb_ = byte;
      state_ = State::option;
      break;
    default: break;
  }
}

void TelnetReader::collect(char byte) {
  if (sub_.size() > max_message_bytes) {
    sub_spoilt_ = true;
  } else {
    sub_ += byte;
  }
}

// Only a command ends a sub-negotiation, however long, so none of its bytes are ever typed. Any but SE shows
// that the client has given it up, and is obeyed. A byte that is no command is a 255 that was not doubled.
void TelnetReader::sub_command(char byte, Events& events) {
  state_ = State::sub;
  if (byte == telnet::iac) return collect(byte);
  if (static_cast<unsigned char>(byte) < static_cast<unsigned char>(telnet::end_sub)) {
    sub_spoilt_ = true;
    return;
  }
  if (byte == telnet::end_sub && !sub_spoilt_ && !sub_.empty())
    events.on_subnegotiation(sub_.front(), std::string_view(sub_).substr(1));
  recycle(sub_);
  sub_spoilt_ = false;
  command(byte, events);
}

}  // namespace ilk
