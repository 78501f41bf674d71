// The console's `upgrade`. Play goes on until the last step, and a failure before the exec changes nothing.
//
//   try the new program -> let checks of passwords and backups end -> freeze the network -> save and hand
//   over
#pragma once

#include "server/live/admin.hpp"
#include "server/upgrade/handover.hpp"
#include "server/upgrade/trial.hpp"

namespace ilk {

class ConsoleSocket;
struct LoadError;

class Upgrader {
 public:
  Upgrader(const ServedParts& parts, Admin& admin, Launch launch);

  // In the next program, once every port is open: everyone goes on.
  void take_over(Handover& handover, ConsoleSocket& socket);

 private:
  struct Attempt {
    Admin::Answer answer;  // none for an admin in the game
    std::string program_stamp;
    FileStamps file_stamps;
    std::unique_ptr<Trial> trial;  // until it has passed
    TimePoint patience_ends;       // with checks of passwords
  };

  std::string begin();
  void step();
  // Gives how soon to try again.
  Duration advance(Attempt& attempt);
  [[noreturn]] void replace_program(const Attempt& attempt);
  [[nodiscard]] std::string program_stamp() const;
  Console::Reply tell_of_refusal(const LoadError& refused);
  void match_players_to_sessions();

  ServedParts parts_;
  Admin& admin_;
  Launch launch_;
  std::optional<Attempt> attempt_;
};

}  // namespace ilk
