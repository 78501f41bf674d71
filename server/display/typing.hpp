// Keystrokes into lines. Whatever a client sends, what comes out is clean text: erased characters, escape
// sequences (arrow keys, pasted colour), controls and bad bytes are gone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ilk {

class Parcel;

class LineEditor {
 public:
  // Gives true when the byte ends a line: CR LF, CR NUL, LF or CR.
  bool type(char byte);

  // The line just ended, or nothing if it was too long.
  std::optional<std::string> take_line();

  void erase_character();
  void erase_line();

  void carry(Parcel& parcel);

 private:
  enum class Escape : std::uint8_t { none, begun, parameters, string };

  bool swallows(char byte);

  std::string line_;
  Escape escape_ = Escape::none;
  bool after_return_ = false;
  bool too_long_ = false;
};

}  // namespace ilk
