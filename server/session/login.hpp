// The ways into the world and the changes to an account, each reached by a typed line or by a form's message.
#pragma once

#include <functional>

#include "server/session/gmcp.hpp"
#include "server/session/password_dialogue.hpp"
#include "server/session/roster.hpp"

namespace ilk {

class Login {
 public:
  using AfterReset = std::function<void(const std::string& error)>;

  Login(EventLoop& loop, Game& game, Accounts& accounts, Roster& roster, Log& log, bool limits_new_accounts)
      : game_(game),
        accounts_(accounts),
        roster_(roster),
        log_(log),
        dialogue_(loop, accounts, log),
        limits_new_accounts_(limits_new_accounts) {}

  // Whether a line is one of the greeting's commands, rather than a name or a password.
  [[nodiscard]] static bool is_command(std::string_view line);

  void explain(Session& session) const;
  // A line typed at the greeting.
  void handle(Session& session, std::string_view line);
  void handle_request(Session& session, const ClientMessage& request);

  // For a guest, it keeps the character. Each of these two asks for a password that it is not given.
  void create(Session& session, std::string_view typed_name, std::string_view password);
  void change_password(Session& session, std::string_view current = {}, std::string_view chosen = {});

  // Puts the first question of what is left of its errand.
  void take_up_errand(Session& session);

  // Takes effect a moment later, and then closes the account's connection unless that is the author's. Gives
  // false if too busy.
  [[nodiscard]] bool reset_password(Account& account, std::string_view password, const Session* author);
  // For after a console's entry: calls `then` when the reset that it began is over, or at once if it began
  // none.
  void after_reset(AfterReset then);

 private:
  void connect(Session& session, std::string_view name, std::string_view password);
  void replace_password(Session& session, const std::string& old_hash, std::string_view chosen);
  void ask_for_known_name(Session& session);
  void resume(Session& session, const ClientMessage& credentials);
  bool turn_down_name(Session& session, std::string_view name) const;
  void register_account(Session& session, const std::string& name, const std::string& hash);
  void set_hash(Account& account, std::string hash);

  Game& game_;
  Accounts& accounts_;
  Roster& roster_;
  Log& log_;
  std::shared_ptr<int> always_wanted_ = std::make_shared<int>();
  std::shared_ptr<AfterReset> new_reset_;
  PasswordDialogue dialogue_;
  Throttle new_accounts_{free_new_accounts};
  bool limits_new_accounts_;
};

}  // namespace ilk
