#include "server/accounts/audit.hpp"

#include <fmt/format.h>

#include <utility>

#include "server/log.hpp"
#include "server/net/event_loop.hpp"

namespace ilk {
namespace {

// A longer one, or one with some Latin letters, is found when it is next used.
constexpr std::size_t longest_audited_password = 16;

}  // namespace

PasswordAudit::PasswordAudit(EventLoop& loop, Accounts& accounts, Passwords& passwords, Log& log)
    : loop_(loop), accounts_(accounts), passwords_(passwords), log_(log) {
  for (Account* account : accounts.all()) {
    if (account->spelling == Account::Spelling::unknown) waiting_.push_back(account);
    if (account->spelling == Account::Spelling::garbled) warn_of(*account);
  }
  try_length(min_password_length);
}

void PasswordAudit::conclude(Account& account, Account::Spelling spelling) {
  if (std::exchange(account.spelling, spelling) == spelling) return;
  accounts_.save(account);
  if (spelling == Account::Spelling::garbled) warn_of(account);
}

void PasswordAudit::try_length(std::size_t length) {
  for (; !waiting_.empty() && waiting_.back()->spelling != Account::Spelling::unknown; waiting_.pop_back())
    length = min_password_length;
  if (waiting_.empty()) return;
  Account& account = *waiting_.back();
  std::string password;
  for (std::size_t i = 0; i < length; ++i) password += unreadable_letter;
  const auto retry = [this, length] {
    loop_.after(std::chrono::minutes(1), [this, length] { try_length(length); });
  };
  const auto judge = [this, &account, length, retry](const Passwords::Result& result) {
    if (result.verdict == Passwords::Verdict::no_memory) return retry();
    const bool fits = result.verdict == Passwords::Verdict::good;
    if (account.spelling == Account::Spelling::unknown && (fits || length == longest_audited_password))
      conclude(account, fits ? Account::Spelling::garbled : Account::Spelling::sound);
    try_length(length + 1);
  };
  if (!passwords_.submit({password, account.hash, alive_, judge})) retry();
}

void PasswordAudit::warn_of(const Account& account) {
  log_.write(fmt::format(
      "warning: {0}'s password was not sent as UTF-8, so others fit it too. It is refused until you type: "
      "password {0}",
      account.name));
}

}  // namespace ilk
