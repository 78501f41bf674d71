// The server's log: dated lines on a file descriptor. A reader that falls behind (a paused terminal, a full
// pipe) never stalls the game: lines wait in memory, and past a limit are counted and left out.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace ilk {

class Log {
 public:
  explicit Log(int descriptor) : descriptor_(descriptor) {}

  void write(std::string_view text);

  // Writes as much of what waits as the reader takes now.
  void flush();

 private:
  int descriptor_;
  std::string waiting_;
  std::size_t left_out_ = 0;
};

}  // namespace ilk
