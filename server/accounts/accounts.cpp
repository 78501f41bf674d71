#include "server/accounts/accounts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "server/accounts/names.hpp"
#include "world/commands/words.hpp"

namespace ilk {
namespace {

constexpr const char* account_prefix = "account/";
constexpr const char* ban_prefix = "ban/";
constexpr const char* guest_prefix = "guest/";
constexpr const char* inherited_prefix = "inherited/";

std::string record_of(const Account& account) {
  nlohmann::json record{
      {"name", account.name}, {"hash", account.hash}, {"role", account.role}, {"banned", account.banned}};
  if (account.character) record["character"] = *account.character;
  if (!account.former_characters.empty()) record["former_characters"] = account.former_characters;
  if (account.guest_until_ms != 0) record["guest_until_ms"] = account.guest_until_ms;
  if (!account.ban_reason.empty()) record["ban_reason"] = account.ban_reason;
  if (!account.token_digest.empty()) record["token_digest"] = account.token_digest;
  if (account.spelling != Account::Spelling::unknown)
    record["garbled"] = account.spelling == Account::Spelling::garbled;
  const auto& [width, colours, screen_reader, utf8] = account.preferences;
  if (width) record["width"] = *width;
  if (colours) record["colours"] = *colours;
  if (screen_reader) record["screen_reader"] = *screen_reader;
  if (utf8) record["utf8"] = *utf8;
  return record.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Account account_of(const std::string& key, const std::string& text) try {
  const auto record = nlohmann::json::parse(text);
  Account account{.name = record.at("name"),
                  .hash = record.at("hash"),
                  .role = record.at("role"),
                  .banned = record.at("banned"),
                  .ban_reason = record.value("ban_reason", ""),
                  .token_digest = record.value("token_digest", "")};
  if (record.contains("garbled"))
    account.spelling = record["garbled"].get<bool>() ? Account::Spelling::garbled : Account::Spelling::sound;
  if (record.contains("character")) account.character = record["character"].get<Character>();
  account.former_characters = record.value("former_characters", std::vector<Character>());
  account.guest_until_ms = record.value("guest_until_ms", std::int64_t{0});
  auto& [width, colours, screen_reader, utf8] = account.preferences;
  if (record.contains("width")) width = record["width"].get<std::uint16_t>();
  if (record.contains("colours")) colours = record["colours"].get<Colours>();
  if (record.contains("screen_reader")) screen_reader = record["screen_reader"].get<bool>();
  if (record.contains("utf8")) utf8 = record["utf8"].get<bool>();
  return account;
} catch (const nlohmann::json::exception&) {
  throw std::runtime_error(fmt::format("the saved record {} is damaged", key));
}

}  // namespace

Preferences Preferences::over(const Preferences& older) const {
  return {width ? width : older.width, colours ? colours : older.colours,
          screen_reader ? screen_reader : older.screen_reader, utf8 ? utf8 : older.utf8};
}

Display Preferences::applied_to(Display display) const {
  display.screen_reader = screen_reader.value_or(display.screen_reader);
  display.width = display.screen_reader ? 0 : width.value_or(display.width);
  display.colours = display.screen_reader ? Colours::none : colours.value_or(display.colours);
  display.utf8 = utf8.value_or(display.utf8);
  return display;
}

Accounts::Accounts(Ledger& ledger) : ledger_(ledger) {
  for (const auto& [key, value] : ledger.records()) {
    const std::string rest = key.substr(key.find('/') + 1);
    if (key.starts_with(account_prefix)) index(account_of(key, value));
    if (key.starts_with(ban_prefix)) banned_addresses_.emplace(rest, value);
    if (key.starts_with(guest_prefix)) guests_.insert(std::stoull(rest));
    if (key.starts_with(inherited_prefix)) inherited_.insert(rest);
  }
}

Account* Accounts::find(std::string_view name) {
  if (const auto exact = by_key_.find(name_key(name)); exact != by_key_.end()) return &exact->second;
  const auto found = by_folded_name_.find(fold(name));
  return found == by_folded_name_.end() ? nullptr : found->second;
}

std::string_view Accounts::role_of(Character character) const {
  if (const Account* account = owner_of(character)) return account->role;
  return guests_.contains(character) ? "guest" : "";
}

const Account* Accounts::owner_of(Character character) const {
  const auto found = by_character_.find(character);
  return found != by_character_.end() && found->second->character == character ? found->second : nullptr;
}

std::vector<Account*> Accounts::all() {
  std::vector<Account*> accounts;
  accounts.reserve(by_key_.size());
  for (auto& [key, account] : by_key_) accounts.push_back(&account);
  std::ranges::sort(accounts, {}, &Account::name);
  return accounts;
}

std::optional<Notice> Accounts::objection_to(std::string_view name) const {
  if (auto objection = objection_to_name(name)) return objection;
  if (by_key_.contains(name_key(name))) return Notice("server_name_taken");
  const auto alike = by_silhouette_.find(silhouette(name));
  if (alike == by_silhouette_.end()) return {};
  return Notice("server_name_alike", alike->second->name);
}

Account& Accounts::add(Account account) {
  Account& added = index(std::move(account));
  save(added);
  return added;
}

bool Accounts::inherit(Account account) {
  const std::string key = name_key(account.name);
  if (find(account.name) != nullptr || inherited_.contains(key)) return false;
  inherited_.insert(key);
  ledger_.put(inherited_prefix + key, "");
  add(std::move(account));
  return true;
}

void Accounts::save(Account& account) {
  if (find(account.name) != &account) return;
  if (account.character) by_character_[*account.character] = &account;
  ledger_.put(account_prefix + name_key(account.name), record_of(account));
}

void Accounts::give_character(Account& account, std::optional<Character> character) {
  const std::optional<Character> lost = std::exchange(account.character, character);
  std::vector<Character>& former = account.former_characters;
  if (lost && std::ranges::count(former, *lost) == 0) former.push_back(*lost);
}

void Accounts::follow_rewind(std::int64_t time_ms, const std::function<bool(Character)>& exists) {
  for (Account* account : all()) {
    Account then = *account;
    give_character(then, std::nullopt);
    for (const Character one : then.former_characters) {
      const bool was_a_guest = one == then.former_characters.front() && time_ms < then.guest_until_ms;
      if (!was_a_guest && exists(one) && (!then.character || one == account->character)) then.character = one;
    }
    if (then.character != account->character) save(*account = then);
  }
}

void Accounts::remove(Account& account) {
  ledger_.erase(account_prefix + name_key(account.name));
  by_folded_name_.erase(fold(account.name));
  by_silhouette_.erase(silhouette(account.name));
  removed_.push_back(by_key_.extract(name_key(account.name)));
  account = {.name = account.name, .spelling = Account::Spelling::sound};
}

void Accounts::ban_address(const std::string& address, std::string reason) {
  ledger_.put(ban_prefix + address, reason);
  banned_addresses_[address] = std::move(reason);
}

bool Accounts::unban_address(const std::string& address) {
  ledger_.erase(ban_prefix + address);
  return banned_addresses_.erase(address) > 0;
}

const std::string* Accounts::ban_on(const std::string& address) const {
  const auto found = banned_addresses_.find(address);
  return found == banned_addresses_.end() ? nullptr : &found->second;
}

std::map<std::string, std::string> Accounts::bans() const {
  std::map<std::string, std::string> bans = banned_addresses_;
  for (const auto& [key, account] : by_key_) {
    if (account.banned) bans.emplace(account.name, account.ban_reason);
  }
  return bans;
}

void Accounts::add_guest(Character character) {
  guests_.insert(character);
  ledger_.put(guest_prefix + std::to_string(character), "");
}

void Accounts::remove_guest(Character character) {
  guests_.erase(character);
  ledger_.erase(guest_prefix + std::to_string(character));
}

Account& Accounts::index(Account account) {
  Account& stored = by_key_[name_key(account.name)];
  stored = std::move(account);
  by_folded_name_[fold(stored.name)] = &stored;
  by_silhouette_[silhouette(stored.name)] = &stored;
  if (stored.character) by_character_[*stored.character] = &stored;
  return stored;
}

}  // namespace ilk
