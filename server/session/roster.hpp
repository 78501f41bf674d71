// Who is in the world, and through which session. A character has one session at most.
#pragma once

#include <set>
#include <string_view>
#include <unordered_map>

#include "server/session/game.hpp"
#include "server/session/session.hpp"

namespace ilk {

class Log;

class Roster {
 public:
  Roster(Game& game, Accounts& accounts, Log& log, std::size_t max_guests)
      : game_(game), accounts_(accounts), log_(log), max_guests_(max_guests) {}

  // These give why the session cannot enter, or nothing. A second login takes over the character.
  [[nodiscard]] std::string enter(Session& session, Account& account);
  [[nodiscard]] std::string enter_as_guest(Session& session);

  // Does nothing for a session that is not in the world.
  void leave(Session& session);

  // Guests whom a crash left behind.
  void remove_stale_guests();

  [[nodiscard]] Session* find(Character character) const;
  [[nodiscard]] Session* find(std::string_view name) const;
  [[nodiscard]] std::size_t size() const { return by_character_.size(); }
  [[nodiscard]] bool admits_guests() const { return max_guests_ > 0; }

 private:
  void arrive(Session& session, Character character, std::string name);
  void remove_guest(Character character);

  Game& game_;
  Accounts& accounts_;
  Log& log_;
  std::size_t max_guests_;
  std::unordered_map<Character, Session*> by_character_;
  std::unordered_map<std::string, Session*> by_name_;
  std::set<std::size_t> spare_guest_numbers_;
};

}  // namespace ilk
