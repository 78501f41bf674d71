// Asking for passwords, and having them hashed. No reply here repeats what was typed, since it might be one,
// and after a slip the question is put again, or the next try would be typed in plain view.
//
// While a password is hashed its session is suspended. The world goes on meanwhile, so whatever was checked
// before (that a name is free, that a password is current) must be checked again afterwards.
#pragma once

#include <functional>

#include "server/accounts/audit.hpp"
#include "server/accounts/throttle.hpp"
#include "server/session/session.hpp"

namespace ilk {

class PasswordDialogue {
 public:
  using Then = std::function<void(Session&, const std::string& hash)>;

  PasswordDialogue(EventLoop& loop, Accounts& accounts, Log& log)
      : loop_(loop), log_(log), passwords_(loop), audit_(loop, accounts, passwords_, log) {}

  // These two ask unless a password is `given`, and call `then` with its hash if all goes well.
  void verify(Session& session, Account& account, std::string_view given, Then then);
  void choose(Session& session, std::string name, std::string_view given, Duration delay, Then then);

  [[nodiscard]] Passwords& passwords() { return passwords_; }

 private:
  struct Choice {
    std::string name;
    Duration delay;
    Then then;
  };

  void ask_for_current(Session& session, Account& account, Then then, bool is_retry);
  void ask_for_new(Session& session, const Choice& choice, bool is_retry);
  void hash_new(Session& session, const Choice& choice, std::string_view password);
  void hash(Session& session, Duration delay, Passwords::Job job,
            std::function<void(Session&, const Passwords::Result&)> then);

  EventLoop& loop_;
  Log& log_;
  Passwords passwords_;
  PasswordAudit audit_;
  Throttle failures_{free_failed_logins};
};

}  // namespace ilk
