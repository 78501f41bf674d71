// Release 0.1 took a password in another encoding with U+FFFD for each letter, so that any password of that
// length fits it. This tries such passwords against each account that has not been cleared, in the
// background and one hash at a time, and tells the log of each that it finds.
#pragma once

#include <vector>

#include "server/accounts/accounts.hpp"
#include "server/accounts/passwords.hpp"

namespace ilk {

class Log;

class PasswordAudit {
 public:
  PasswordAudit(EventLoop& loop, Accounts& accounts, Passwords& passwords, Log& log);

  // Records what a password that fitted has shown.
  void conclude(Account& account, Account::Spelling spelling);

  // Replaces an imported account's hash with one of ours.
  void renew(Account& account, std::string hash) {
    account.hash = std::move(hash);
    accounts_.save(account);
  }

 private:
  void try_length(std::size_t length);
  void warn_of(const Account& account);

  EventLoop& loop_;
  Accounts& accounts_;
  Passwords& passwords_;
  Log& log_;
  std::vector<Account*> waiting_;
  std::shared_ptr<int> alive_ = std::make_shared<int>();
};

}  // namespace ilk
