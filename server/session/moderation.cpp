#include "server/session/moderation.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "atoms/error.hpp"
#include "server/net/address.hpp"
#include "server/session/sessions.hpp"
#include "server/words.hpp"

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

std::string with_reason(std::string_view notice, std::string_view reason) {
  return reason.empty() ? fmt::format("{}.", notice) : fmt::format("{}: {}", notice, reason);
}

std::string list_players(Sessions& sessions, std::string_view) {
  std::map<std::string, std::string> rows;
  const TimePoint now = std::chrono::steady_clock::now();
  for (const auto& session : sessions.all()) {
    if (!session->character || session->ending()) continue;
    const std::string& client = session->client()->terminal().name;
    rows[session->name] = fmt::format(
        "{:<20} {:<8} {:<7} {:<16} idle {}s, {}{}\n", session->name, fmt::format("#{}", *session->character),
        session->account != nullptr ? session->account->role : "guest", session->address(),
        std::chrono::floor<std::chrono::seconds>(now - session->last_active).count(),
        client.empty() ? "telnet" : client, session->client()->link().secure() ? ", TLS" : "");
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
  if (session->account != nullptr) session->account->resume_token.clear();
  session->end(with_reason("An admin has disconnected you", line));
  return fmt::format("{} is disconnected", session->name);
}

std::string list_bans(Sessions& sessions) {
  std::string list;
  for (const std::string& banned : sessions.accounts().bans())
    list += (list.empty() ? "banned: " : ", ") + banned;
  return list.empty() ? "no one is banned" : list;
}

std::string ban_player(Sessions& sessions, std::string_view line) {
  const std::string_view target = take_first_word(line);
  if (target.empty()) return list_bans(sessions);
  const std::string notice = with_reason("You are banned from this game", line);
  if (const auto address = address_group(target)) {
    sessions.accounts().ban_address(*address);
    for (const auto& session : sessions.all()) {
      if (session->address() == *address) session->end(notice);
    }
    return fmt::format("{} is banned", *address);
  }
  Account& account = account_named(sessions, target);
  account.banned = true;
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
    sessions.accounts().save(account);
  }
  if (!was_banned) refuse("{} is not banned", target);
  return fmt::format("{} is no longer banned", target);
}

std::string grant_role(Sessions& sessions, std::string_view line) {
  Account& account = account_named(sessions, take_first_word(line));
  const std::string role = to_lower(line);
  if (role != "player" && role != "builder" && role != "admin") {
    refuse("a role is player, builder or admin, not \"{}\"", line);
  }
  account.role = role;
  sessions.accounts().save(account);
  if (Session* session = sessions.roster().find(account.name))
    session->say(fmt::format("Your role is now {}.", role));
  return fmt::format("{}'s role is now {}", account.name, role);
}

std::string reset_password(Sessions& sessions, std::string_view line) {
  constexpr std::size_t made_up_length = 12;
  Account& account = account_named(sessions, take_first_word(line));
  const std::string password = line.empty() ? random_secret(made_up_length) : std::string(line);
  if (const std::string objection = objection_to_password(password); !objection.empty())
    refuse("{}", objection);
  if (!sessions.login().reset_password(account, password))
    refuse("too many passwords are being checked; try again");
  return fmt::format("{}'s password is {}", account.name, line.empty() ? "now " + password : "changed");
}

constexpr auto all_moderation_commands = std::to_array<ModerationCommand>({
    {"who", "lists the players who are connected", list_players},
    {"kick NAME [REASON]", "disconnects a player", kick_player},
    {"ban [NAME or ADDRESS] [REASON]", "shuts out an account or an address, or lists the bans", ban_player},
    {"unban NAME or ADDRESS", "lifts a ban", unban_player},
    {"grant NAME ROLE", "makes an account a player, a builder or an admin", grant_role},
    {"password NAME [NEW]", "resets a password, to a random one if none is given", reset_password},
});

}  // namespace

std::span<const ModerationCommand> moderation_commands() { return all_moderation_commands; }

}  // namespace ilk
