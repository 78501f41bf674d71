#include "server/session/roster.hpp"

#include <fmt/format.h>

#include "server/accounts/names.hpp"
#include "server/accounts/passwords.hpp"
#include "server/log.hpp"

namespace ilk {
namespace {

constexpr std::size_t resume_token_length = 32;
constexpr std::size_t visit_id_length = 12;

template <class Sessions, class Key>
Session* session_under(const Sessions& sessions, const Key& key) {
  const auto found = sessions.find(key);
  return found == sessions.end() ? nullptr : found->second;
}

void tell_account(Session& session, std::string_view new_token = {}) {
  session.send_message(gmcp_account(session.name, *session.character, session.account == nullptr, new_token));
}

}  // namespace

std::optional<Notice> Roster::enter(Session& session, Account& account, const ClientMessage* by_token) {
  if (account.banned) return Notice("server_account_banned", account.ban_reason);
  if (Session* earlier = find(account.name)) {
    earlier->end(Notice("server_taken_over"));
    leave(*earlier);
    session.say(Notice("server_taking_over"));
  }
  const Account before = account;
  if (!account.character || !game_.exists(*account.character)) {
    // An admin may have brought an earlier one back.
    const std::vector<Character>& former = account.former_characters;
    const auto back =
        std::find_if(former.rbegin(), former.rend(), [this](Character one) { return game_.exists(one); });
    Accounts::give_character(account, back != former.rend() ? *back : game_.create_character(account.name));
  }
  if (!account.character) return Notice("server_no_character");
  session.account = &account;
  session.character = account.character;
  session.name = account.name;
  account.preferences = session.preferences = session.preferences.over(account.preferences);
  account.token_digest.clear();
  begin_visit(session, by_token);
  if (account != before) accounts_.save(account);
  arrive(session);
  return {};
}

std::optional<Notice> Roster::enter_as_guest(Session& session) {
  if (!admits_guests()) return Notice("server_guests_none");
  if (accounts_.guests().size() >= max_guests_) make_room_for_guest();
  const std::size_t guests = accounts_.guests().size();
  if (guests >= max_guests_) return Notice("server_guests_full", max_guests_);
  const std::size_t number = spare_guest_numbers_.empty() ? guests + 1 : *spare_guest_numbers_.begin();
  session.name = fmt::format("Guest{}", number);
  const auto character = game_.create_character(session.name);
  if (!character) return Notice("server_no_character");
  spare_guest_numbers_.erase(number);
  session.guest_number = number;
  session.character = character;
  accounts_.add_guest(*character);
  begin_visit(session, nullptr);
  session.say(session.has_forms() ? Notice("server_guest_welcome_on_page", session.name)
                                  : Notice("server_guest_welcome", session.name));
  arrive(session);
  return {};
}

void Roster::hand_over(Session& newcomer, Session& earlier, const ClientMessage& credentials) {
  earlier.dismiss_client(earlier.words_of(Notice("server_taken_over")));
  earlier.take_client_of(newcomer);
  const Visit& visit = *earlier.visit;
  const bool is_same_page = credentials.visit == visit.id;
  tell_account(earlier);
  earlier.replay(is_same_page ? credentials.shown : 0,
                 is_same_page ? std::optional(visit.ran) : std::nullopt);
  earlier.send_message(gmcp_login_result({}));
}

void Roster::renew_token(Session& session) {
  if (session.visit) set_token(session, random_secret(resume_token_length));
}

std::optional<Notice> Roster::rename_guest(Session& session, const std::string& name) {
  if (game_.rename(*session.character, name)) return std::nullopt;
  return Notice("server_guest_not_kept");
}

void Roster::keep_guest(Session& session, Account& account) {
  log_.write(fmt::format("{} is now {}", session.name, account.name));
  accounts_.remove_guest(*session.character);
  spare_guest_numbers_.insert(session.guest_number);
  by_name_.erase(name_key(session.name));
  by_name_[name_key(account.name)] = &session;
  session.account = &account;
  session.name = account.name;
  account.character = session.character;
  account.guest_until_ms = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
  account.preferences = session.preferences;
  if (session.visit) {
    account.token_digest = session.visit->token_digest;
    tell_account(session);
  }
  accounts_.save(account);
  session.state_read.reset();
  session.approve();
  session.say(Notice("server_guest_kept", account.name));
}

void Roster::leave(Session& session) {
  if (!session.character) return;
  const Character character = *session.character;
  game_.disconnect(character);
  session.character.reset();
  by_character_.erase(character);
  by_name_.erase(name_key(session.name));
  if (session.visit) by_token_digest_.erase(session.visit->token_digest);
  if (session.account == nullptr) {
    remove_guest(character);
    spare_guest_numbers_.insert(session.guest_number);
  } else if (session.visit && session.may_return) {
    session.account->last_visit = {session.visit->id, session.visit->ran};
  } else if (session.visit) {
    session.account->token_digest.clear();
    accounts_.save(*session.account);
  }
  log_.write(fmt::format("{} has left", session.name));
}

void Roster::remove_account(Account& account) {
  if (Session* playing = find(account.name)) {
    playing->end(Notice("server_account_deleted"));
    leave(*playing);
  }
  if (account.character) game_.destroy(*account.character);
  accounts_.remove(account);
}

void Roster::remove_stale_guests() {
  for (const Character guest : std::set(accounts_.guests())) {
    if (find(guest) == nullptr) remove_guest(guest);
  }
}

Session* Roster::find(Character character) const { return session_under(by_character_, character); }

Session* Roster::find(std::string_view name) const {
  const Account* account = accounts_.find(name);
  return session_under(by_name_, name_key(account != nullptr ? account->name : name));
}

Session* Roster::find_visit(const std::string& token_digest) const {
  return session_under(by_token_digest_, token_digest);
}

void Roster::begin_visit(Session& session, const ClientMessage* by_token) {
  if (!session.has_forms()) return;
  session.visit = std::make_unique<Visit>(Visit{random_secret(visit_id_length)});
  by_token != nullptr ? set_token(session, by_token->token) : renew_token(session);
  const bool follows_on =
      by_token != nullptr && !by_token->visit.empty() && by_token->visit == session.account->last_visit.id;
  session.replay(0, follows_on ? std::optional(session.account->last_visit.ran) : std::nullopt);
}

void Roster::set_token(Session& session, std::string_view token) {
  std::string& digest = session.visit->token_digest;
  by_token_digest_.erase(digest);
  digest = digest_of_token(token);
  by_token_digest_[digest] = &session;
  if (session.account != nullptr) session.account->token_digest = digest;
  tell_account(session, token);
}

void Roster::arrive(Session& session) {
  const Character character = *session.character;
  by_character_[character] = by_name_[name_key(session.name)] = &session;
  session.client()->link().set_deadline(std::nullopt);
  session.last_active = std::chrono::steady_clock::now();
  session.awaits_verdict = session.supports_login;
  session.approve();
  log_.write(fmt::format("{} has connected from {}", session.name, session.address()));
  game_.connect(character);
}

// One who is here comes before the one who has been gone the longest.
void Roster::make_room_for_guest() {
  Session* oldest = nullptr;
  for (const Character character : accounts_.guests()) {
    Session* guest = find(character);
    if (guest != nullptr &&
        guest->cut_off_at() < (oldest != nullptr ? oldest->cut_off_at() : TimePoint::max()))
      oldest = guest;
  }
  if (oldest == nullptr) return;
  oldest->end();
  leave(*oldest);
}

void Roster::remove_guest(Character character) {
  game_.destroy(character);
  accounts_.remove_guest(character);
}

}  // namespace ilk
