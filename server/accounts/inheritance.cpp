#include "server/accounts/inheritance.hpp"

#include <fmt/format.h>

#include <sstream>

#include "functions/text/unicode.hpp"
#include "server/accounts/accounts.hpp"
#include "server/accounts/passwords.hpp"
#include "server/log.hpp"
#include "world/files/files.hpp"
#include "world/import/writer.hpp"

namespace ilk {

void inherit_accounts(const std::filesystem::path& world, Accounts& accounts, Log& log) {
  const std::filesystem::path path = world / areas::accounts_file;
  if (!is_regular_file(path)) return;
  const std::string listing = read_file(path);
  std::istringstream lines{std::string(without_byte_order_mark(listing))};
  int count = 0;
  for (std::string line; std::getline(lines, line);) {
    Account account{.spelling = Account::Spelling::sound};
    std::istringstream(sanitize(line)) >> account.name >> account.hash;
    if (!is_inherited_hash(account.hash)) account.hash.clear();
    if (!account.name.empty() && accounts.inherit(std::move(account))) ++count;
  }
  if (count > 0) log.write(fmt::format("accounts taken in from {}: {}", path.string(), count));
}

}  // namespace ilk
