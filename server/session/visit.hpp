// What lets a browser's session outlast its connection. Both ends count lines from the login, so that after
// a break each can tell what the other missed.
//
//   page:   Char.Login.Credentials {token, visit, shown}
//   server: Ilk.Session.Start {visit, ran, shown, earlier}, and then the lines after `shown`
#pragma once

#include <cstdint>
#include <string>

#include "server/limits.hpp"
#include "server/session/mailbox.hpp"

namespace ilk {

struct Visit {
  std::string id;
  std::string token_digest;
  std::uint64_t ran = 0;    // the player's lines
  std::uint64_t shown = 0;  // the server's
  Mailbox recent;           // the last of those

  void note_shown(std::string_view line) {
    ++shown;
    recent.push({Mail::Kind::line, line});
    while (recent.bytes() > max_replayed_output) recent.pop();
  }
};

}  // namespace ilk
