// What a transaction may do. It is given when the transaction is opened, and one inside it has its own.
#pragma once

#include <cstdint>

namespace ilk {

enum class Mode : std::uint8_t {
  clock,    // timers and systems, which leave some of each Quota for the rest
  play,     // commands, and the hooks that a server runs
  console,  // may also assign to a tuple that starts with a kind
  load,     // the same, and neither it nor any transaction inside it has a limit
};

}  // namespace ilk
