// The GMCP messages that the server itself reads and writes. All others are the world's.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ilk {

struct ClientMessage {
  enum class Kind {
    for_world,
    ignored,
    hello,
    ping,
    keep_alive,
    supports,
    verbs,
    complete,
    credentials,
    new_account,
    new_password,
    guest,
  };

  Kind kind = Kind::ignored;
  std::string name;
  std::string_view json;  // valid, and not too deep; or empty

  std::string client;                // of hello
  std::vector<std::string> modules;  // of supports: those added, in lower case and without versions
  std::string account;               // these are of the last four kinds
  std::string password;
  std::string new_password;
  std::string token;  // in place of a password, with the next two (see visit.hpp)
  std::string visit;
  std::uint64_t shown = 0;
};

// A malformed message is `ignored`.
[[nodiscard]] ClientMessage read_gmcp(std::string_view message);

// One whose body is a JSON string.
[[nodiscard]] std::string gmcp_message(std::string_view name, std::string_view text);

// Char.Login.Result: a success if there is no objection.
[[nodiscard]] std::string gmcp_login_result(std::string_view objection);

// These are for the browser's page. `earlier` is how many lines ran in the visit that the page last knew.
[[nodiscard]] std::string gmcp_forms(std::string_view title, bool admits_guests, std::string_view rules);
[[nodiscard]] std::string gmcp_open_form(std::string_view form, std::string_view name = {});
[[nodiscard]] std::string gmcp_account(std::string_view name, std::uint64_t character, bool is_guest,
                                       std::string_view new_token);
[[nodiscard]] std::string gmcp_visit(std::string_view id, std::uint64_t ran, std::uint64_t shown,
                                     std::optional<std::uint64_t> earlier);

}  // namespace ilk
