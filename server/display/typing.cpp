#include "server/display/typing.hpp"

#include <utility>

#include "functions/text/unicode.hpp"
#include "server/buffer.hpp"
#include "server/limits.hpp"
#include "server/parcel.hpp"

namespace ilk {

bool LineEditor::type(char byte) {
  constexpr char control_u = '\x15';
  const bool after_return = std::exchange(after_return_, byte == '\r');
  if (byte == '\r' || byte == '\n') return byte == '\r' || !after_return;
  if (byte == '\0' || swallows(byte)) return false;
  if (byte == '\b' || byte == '\x7F') {
    erase_character();
  } else if (byte == control_u) {
    erase_line();
  } else if (line_.size() < max_line_bytes) {
    line_ += byte;
  } else {
    too_long_ = true;
  }
  return false;
}

std::optional<std::string> LineEditor::take_line() {
  auto line = too_long_ ? std::nullopt : std::optional(sanitize(line_));
  erase_line();
  return line;
}

void LineEditor::erase_character() {
  while (!line_.empty() && (line_.back() & 0xC0) == 0x80) line_.pop_back();
  if (!line_.empty()) line_.pop_back();
}

void LineEditor::erase_line() {
  recycle(line_);
  escape_ = Escape::none;
  too_long_ = false;
}

void LineEditor::carry(Parcel& parcel) {
  parcel.carry("line", line_);
  parcel.carry("escape", escape_);
  parcel.carry("is_after_return", after_return_);
  parcel.carry("is_too_long", too_long_);
}

// The shapes of ECMA-48: ESC x, ESC [ parameters x, and ESC ] a string up to BEL or the next escape.
bool LineEditor::swallows(char byte) {
  if (byte == '\x1B') {
    escape_ = Escape::begun;
    return true;
  }
  switch (escape_) {
    case Escape::none: return false;
    case Escape::begun:
      if (byte == '[' || byte == 'O') {
        escape_ = Escape::parameters;
      } else if (std::string_view("]PX^_").find(byte) != std::string_view::npos) {
        escape_ = Escape::string;
      } else if (byte < ' ' || byte > '/') {
        escape_ = Escape::none;
      }
      break;
    case Escape::parameters:
      if (byte < ' ' || byte > '?') escape_ = Escape::none;
      break;
    case Escape::string:
      if (byte == '\a') escape_ = Escape::none;
      break;
  }
  return true;
}

}  // namespace ilk
