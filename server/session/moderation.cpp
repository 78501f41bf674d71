#include "server/session/moderation.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "atoms/error.hpp"
#include "functions/text/pieces.hpp"
#include "server/net/address.hpp"
#include "server/session/sessions.hpp"

namespace ilk {
namespace {

Account& account_named(Sessions& sessions, std::string_view name) {
  if (Account* account = sessions.accounts().find(name)) return *account;
  if (name.empty()) refuse("give the name of an account");
  if (const Session* guest = sessions.roster().find(name)) {
    refuse("{} is a guest from {}, and has no account", guest->name, guest->address());
  }
  refuse("there is no account named {}", name);
}

// For the log and for lists.
std::string because(std::string_view reason) { return reason.empty() ? "" : fmt::format(" ({})", reason); }

std::string client_of(const Session& session) {
  Client* client = session.client();
  if (client == nullptr) return "browser, cut off";
  const std::string& name = client->terminal().name;
  return fmt::format("{}{}", name.empty() ? "telnet" : name, client->link().secure() ? ", TLS" : "");
}

std::string list_players(Sessions& sessions, std::string_view) {
  std::map<std::string, std::string> rows;
  const TimePoint now = std::chrono::steady_clock::now();
  for (const auto& session : sessions.all()) {
    if (!session->character || session->ending()) continue;
    rows[session->name] = fmt::format(
        "{:<20} {:<8} {:<7} {:<16} idle {}s, {}\n", session->name, fmt::format("#{}", *session->character),
        session->account != nullptr ? session->account->role : "guest", session->address(),
        std::chrono::floor<std::chrono::seconds>(now - session->last_active).count(), client_of(*session));
  }
  std::string table;
  for (const auto& [name, row] : rows) table += row;
  return table + fmt::format("{} playing, {} logging in", rows.size(),
                             sessions.all().size() - sessions.roster().size());
}

std::string kick_player(Sessions& sessions, std::string_view line) {
  const std::string_view name = take_first_word(line);
  Session* session = sessions.roster().find(name);
  if (session == nullptr) refuse("no one named \"{}\" is connected", name);
  sessions.log_deed(fmt::format("kicked {}{}", session->name, because(line)));
  session->end(Notice("server_kicked", line));
  return fmt::format("{} is disconnected", session->name);
}

std::string list_bans(Sessions& sessions) {
  std::string list;
  for (const auto& [banned, reason] : sessions.accounts().bans())
    list += fmt::format("banned: {}{}\n", banned, because(reason));
  return list.empty() ? "no one is banned" : list;
}

std::string ban_player(Sessions& sessions, std::string_view line) {
  const std::string_view target = take_first_word(line);
  if (target.empty()) return list_bans(sessions);
  const Notice notice("server_banned", line);
  if (const auto address = address_group(target)) {
    sessions.accounts().ban_address(*address, std::string(line));
    sessions.log_deed(fmt::format("banned {}{}", *address, because(line)));
    for (const auto& session : sessions.all()) {
      if (session->address() == *address) session->end(notice);
    }
    return fmt::format("{} is banned", *address);
  }
  Account& account = account_named(sessions, target);
  account.banned = true;
  account.ban_reason = line;
  sessions.log_deed(fmt::format("banned {}{}", account.name, because(line)));
  sessions.accounts().save(account);
  if (Session* session = sessions.roster().find(account.name)) session->end(notice);
  return fmt::format("{} is banned", account.name);
}

std::string unban_player(Sessions& sessions, std::string_view line) {
  const std::string_view target = take_first_word(line);
  bool was_banned = false;
  if (const auto address = address_group(target)) {
    was_banned = sessions.accounts().unban_address(*address);
  } else {
    Account& account = account_named(sessions, target);
    was_banned = std::exchange(account.banned, false);
    account.ban_reason.clear();
    sessions.accounts().save(account);
  }
  if (!was_banned) refuse("{} is not banned", target);
  sessions.log_deed(fmt::format("unbanned {}", target));
  return fmt::format("{} is no longer banned", target);
}

std::string grant_role(Sessions& sessions, std::string_view line) {
  Account& account = account_named(sessions, take_first_word(line));
  const std::string role = to_lower(line);
  if (role != "player" && role != "builder" && role != "admin") {
    refuse("a role is player, builder or admin, not \"{}\"", line);
  }
  sessions.log_deed(fmt::format("granted {} the role {}, in place of {}", account.name, role, account.role));
  account.role = role;
  sessions.accounts().save(account);
  if (Session* session = sessions.roster().find(account.name))
    session->say(Notice("server_role_changed", role));
  return fmt::format("{}'s role is now {}", account.name, role);
}

std::string reset_password(Sessions& sessions, std::string_view line) {
  constexpr std::size_t made_up_length = 12;
  Account& account = account_named(sessions, take_first_word(line));
  const std::string password = line.empty() ? random_secret(made_up_length) : std::string(line);
  if (const auto objection = objection_to_password(password)) refuse("{}", objection->usual_words());
  if (!sessions.login().reset_password(account, password, sessions.author()))
    refuse("too many passwords are being checked; try again");
  sessions.log_deed(fmt::format("reset {}'s password", account.name));
  return fmt::format("{}'s password is {}", account.name, line.empty() ? "now " + password : "changed");
}

std::string list_accounts(Sessions& sessions, std::string_view line) {
  if (!line.empty()) refuse("`accounts` takes nothing after it");
  const std::vector<Account*> accounts = sessions.accounts().all();
  std::string table;
  for (const Account* account : accounts) {
    const std::string row = fmt::format(
        "{:<20} {:<8} {:<7}{}{}{}", account->name,
        account->character ? fmt::format("#{}", *account->character) : "-", account->role,
        sessions.roster().find(account->name) != nullptr ? " playing" : "",
        account->banned ? " banned" + because(account->ban_reason) : "",
        account->spelling == Account::Spelling::garbled ? " needs a new password: its own was not UTF-8"
                                                        : "");
    table.append(trim(row)) += '\n';
  }
  return table + fmt::format("{} account{}", accounts.size(), accounts.size() == 1 ? "" : "s");
}

std::string delete_account(Sessions& sessions, std::string_view line) {
  if (to_lower(take_first_word(line)) != "account") refuse("expected `delete account NAME`");
  Account& account = account_named(sessions, line);
  if (sessions.author() != nullptr && sessions.author()->account == &account)
    refuse("you cannot delete your own account from the game");
  sessions.log_deed(fmt::format("deleted the account {}", account.name));
  sessions.roster().remove_account(account);
  return fmt::format("{}'s account and character are deleted", account.name);
}

constexpr auto all_moderation_commands = std::to_array<ModerationCommand>({
    {"who", "lists the players who are connected", list_players},
    {"kick NAME [REASON]", "disconnects a player", kick_player},
    {"ban [NAME or ADDRESS] [REASON]", "shuts out an account or an address, or lists the bans", ban_player},
    {"unban NAME or ADDRESS", "lifts a ban", unban_player},
    {"grant NAME ROLE", "makes an account a player, a builder or an admin", grant_role},
    {"password NAME [NEW]", "resets a password, to a random one if none is given", reset_password},
    {"accounts", "lists the accounts", list_accounts},
    {"delete account NAME", "deletes an account, and destroys its character", delete_account},
});

}  // namespace

std::span<const ModerationCommand> moderation_commands() { return all_moderation_commands; }

}  // namespace ilk
