#include "server/session/roster.hpp"

#include <fmt/format.h>

#include "server/accounts/names.hpp"
#include "server/accounts/passwords.hpp"
#include "server/log.hpp"
#include "server/session/gmcp.hpp"

namespace ilk {
namespace {

constexpr const char* no_character = "The world could not make you a character. The server's log says why.";
constexpr std::size_t resume_token_length = 32;

}  // namespace

std::string Roster::enter(Session& session, Account& account) {
  if (account.banned) return "That account is banned.";
  if (Session* earlier = find(account.name)) {
    earlier->end("You have logged in from somewhere else, so this connection is closed.");
    leave(*earlier);
    session.say("You take over from your other connection.");
  }
  const bool needs_character = !account.character || !game_.exists(*account.character);
  if (needs_character) account.character = game_.create_character(account.name);
  if (!account.character) return no_character;
  session.account = &account;
  session.preferences = session.preferences.over(account.preferences);
  if (std::exchange(account.preferences, session.preferences) != session.preferences || needs_character) {
    accounts_.save(account);
  }
  account.resume_token = session.supports_resume ? random_secret(resume_token_length) : "";
  if (session.supports_resume) session.send_message(gmcp_resume_token(account.name, account.resume_token));
  arrive(session, *account.character, account.name);
  return {};
}

std::string Roster::enter_as_guest(Session& session) {
  const std::size_t guests = accounts_.guests().size();
  if (!admits_guests()) return "This game takes no guests. Type: create NAME PASSWORD";
  if (guests >= max_guests_) {
    return fmt::format("There is no room for another guest: the limit is {}. Type: create NAME PASSWORD",
                       max_guests_);
  }
  const std::size_t number = spare_guest_numbers_.empty() ? guests + 1 : *spare_guest_numbers_.begin();
  std::string name = fmt::format("Guest{}", number);
  const auto character = game_.create_character(name);
  if (!character) return no_character;
  spare_guest_numbers_.erase(number);
  session.guest_number = number;
  accounts_.add_guest(*character);
  session.say(fmt::format("You are {}. Nothing of a guest is kept after the visit.", name));
  arrive(session, *character, std::move(name));
  return {};
}

void Roster::leave(Session& session) {
  if (!session.character) return;
  const Character character = *session.character;
  game_.disconnect(character);
  session.character.reset();
  by_character_.erase(character);
  by_name_.erase(name_key(session.name));
  if (session.account == nullptr) {
    remove_guest(character);
    spare_guest_numbers_.insert(session.guest_number);
  }
  log_.write(fmt::format("{} has left", session.name));
}

void Roster::remove_stale_guests() {
  while (!accounts_.guests().empty()) remove_guest(*accounts_.guests().begin());
}

Session* Roster::find(Character character) const {
  const auto found = by_character_.find(character);
  return found == by_character_.end() ? nullptr : found->second;
}

Session* Roster::find(std::string_view name) const {
  const auto found = by_name_.find(name_key(name));
  return found == by_name_.end() ? nullptr : found->second;
}

void Roster::arrive(Session& session, Character character, std::string name) {
  session.character = character;
  session.name = std::move(name);
  by_character_[character] = by_name_[name_key(session.name)] = &session;
  session.client()->link().set_deadline(std::nullopt);
  if (session.supports_login) session.send_message(gmcp_login_result({}));
  log_.write(fmt::format("{} has connected from {}", session.name, session.address()));
  game_.connect(character);
}

void Roster::remove_guest(Character character) {
  game_.destroy(character);
  accounts_.remove_guest(character);
}

}  // namespace ilk
