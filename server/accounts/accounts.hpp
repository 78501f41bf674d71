// Accounts, bans, and the guests now in the world. All are in memory, and each change goes to the Ledger:
//
//   account/ann -> {"name": "Ann", "hash": …}      ban/192.0.2.7 -> the reason      guest/17 -> ""
//   inherited/ann -> ""
//
// A guest's record outlives a crash, and so tells the next start which characters to remove.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "server/accounts/ledger.hpp"
#include "server/display/display.hpp"
#include "world/notice.hpp"

namespace ilk {

// An entity's number, which means the same in a world that has been reloaded.
using Character = std::uint64_t;

// What a player has set, over what the client says.
struct Preferences {
  std::optional<std::uint16_t> width;
  std::optional<Colours> colours;
  std::optional<bool> screen_reader;
  std::optional<bool> utf8;

  [[nodiscard]] Preferences over(const Preferences& older) const;
  [[nodiscard]] Display applied_to(Display display) const;
  bool operator==(const Preferences&) const = default;
};

struct Account {
  // Of its password: see audit.hpp.
  enum class Spelling : std::uint8_t { unknown, sound, garbled };

  struct LastVisit {
    std::string id;
    std::uint64_t ran = 0;

    bool operator==(const LastVisit&) const = default;
  };

  std::string name;
  std::string hash;
  Spelling spelling = Spelling::unknown;
  std::string role = "player";
  std::optional<Character> character;  // from the first login

  // Those that it has lost, which the history may bring back, in order; and when it took the first over from
  // a guest.
  std::vector<Character> former_characters;
  std::int64_t guest_until_ms = 0;  // since 1970

  bool banned = false;
  std::string ban_reason;
  Preferences preferences;
  std::string token_digest;  // of what lets a browser back in without the password
  LastVisit last_visit;      // that was cut short; never saved

  bool operator==(const Account&) const = default;
};

class Accounts {
 public:
  explicit Accounts(Ledger& ledger);

  // Names are compared as the parser compares words, so `zoe` finds Zoë.
  // An account stays at its address for ever. Once removed, no password fits it and it is not saved.
  [[nodiscard]] Account* find(std::string_view name);
  [[nodiscard]] const Account* owner_of(Character character) const;
  // "guest", "player", "builder" or "admin"; empty for what is no one's character.
  [[nodiscard]] std::string_view role_of(Character character) const;
  // By name.
  [[nodiscard]] std::vector<Account*> all();
  [[nodiscard]] std::size_t size() const { return by_key_.size(); }

  // Why a new account cannot have this proper name, or nothing.
  [[nodiscard]] std::optional<Notice> objection_to(std::string_view name) const;
  Account& add(Account account);
  // As `add`, for one of another server's. It does nothing if the name is taken, or was inherited
  // before: an account that an admin has deleted stays so. Gives whether it added one.
  bool inherit(Account account);
  void save(Account& account);
  // The one that it had is remembered.
  static void give_character(Account& account, std::optional<Character> character);
  // For a world that has gone back to that time: each has a character that was then its own, if any was.
  void follow_rewind(std::int64_t time_ms, const std::function<bool(Character)>& exists);
  void remove(Account& account);

  void ban_address(const std::string& address, std::string reason);
  // Gives whether it was banned.
  bool unban_address(const std::string& address);
  // The reason, or null if the address is not banned.
  [[nodiscard]] const std::string* ban_on(const std::string& address) const;
  // Names and addresses, with their reasons.
  [[nodiscard]] std::map<std::string, std::string> bans() const;

  void add_guest(Character character);
  void remove_guest(Character character);
  [[nodiscard]] const std::set<Character>& guests() const { return guests_; }

 private:
  Account& index(Account account);

  Ledger& ledger_;
  std::unordered_map<std::string, Account> by_key_;
  std::unordered_map<std::string, Account*> by_folded_name_;
  std::unordered_map<std::string, const Account*> by_silhouette_;
  std::unordered_map<Character, const Account*> by_character_;
  std::vector<decltype(by_key_)::node_type> removed_;
  std::map<std::string, std::string> banned_addresses_;
  std::set<Character> guests_;
  std::set<std::string> inherited_;
};

}  // namespace ilk
