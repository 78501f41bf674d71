// Who is in the world, and through which session. A character has one session at most.
#pragma once

#include <set>
#include <string_view>
#include <unordered_map>

#include "server/session/game.hpp"
#include "server/session/gmcp.hpp"
#include "server/session/session.hpp"

namespace ilk {

class Log;

class Roster {
 public:
  Roster(Game& game, Accounts& accounts, Log& log, std::size_t max_guests)
      : game_(game), accounts_(accounts), log_(log), max_guests_(max_guests) {}

  // These give why the session cannot enter, or nothing. A second login takes over the character. One that
  // is `by_token` keeps that token, so that it does not matter if the reply is lost.
  [[nodiscard]] std::optional<Notice> enter(Session& session, Account& account,
                                            const ClientMessage* by_token = nullptr);
  [[nodiscard]] std::optional<Notice> enter_as_guest(Session& session);

  // The earlier session goes on through the newcomer's connection, and the world sees no change.
  void hand_over(Session& newcomer, Session& earlier, const ClientMessage& credentials);
  // Does nothing for a session that is no browser's. The caller saves the account.
  void renew_token(Session& session);

  // The two steps by which a guest's character becomes an account's. The first gives why it cannot.
  [[nodiscard]] std::optional<Notice> rename_guest(Session& session, const std::string& name);
  void keep_guest(Session& session, Account& account);

  // Does nothing for a session that is not in the world.
  void leave(Session& session);

  // After an upgrade. The world is not told.
  void take_back(Session& session);
  void carry(Parcel& parcel);

  // With its character.
  void remove_account(Account& account);
  // Guests whom a crash left behind.
  void remove_stale_guests();

  [[nodiscard]] Session* find(Character character) const;
  [[nodiscard]] Session* find(std::string_view name) const;
  [[nodiscard]] Session* find_visit(const std::string& token_digest) const;
  [[nodiscard]] std::size_t size() const { return by_character_.size(); }
  [[nodiscard]] bool admits_guests() const { return max_guests_ > 0; }

 private:
  void begin_visit(Session& session, const ClientMessage* by_token);
  void set_token(Session& session, std::string_view token);
  void arrive(Session& session);
  void make_room_for_guest();
  void remove_guest(Character character);

  Game& game_;
  Accounts& accounts_;
  Log& log_;
  std::size_t max_guests_;
  std::unordered_map<Character, Session*> by_character_;
  std::unordered_map<std::string, Session*> by_name_;
  std::unordered_map<std::string, Session*> by_token_digest_;
  std::set<std::size_t> spare_guest_numbers_;
};

}  // namespace ilk
