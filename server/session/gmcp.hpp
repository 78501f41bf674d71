// The GMCP messages that the server itself reads and writes. All others are the world's.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ilk {

struct ClientMessage {
  enum class Kind { for_world, ignored, hello, ping, supports, credentials };

  Kind kind = Kind::ignored;
  std::string name;
  std::string_view json;  // valid, and not too deep; or empty

  std::string client;                // of hello
  std::vector<std::string> modules;  // of supports: those added, in lower case and without versions
  std::string account;               // of credentials, with one of the next two
  std::string password;
  std::string token;
};

// A malformed message is `ignored`.
[[nodiscard]] ClientMessage read_gmcp(std::string_view message);

// One whose body is a JSON string.
[[nodiscard]] std::string gmcp_message(std::string_view name, std::string_view text);

// Char.Login.Result: a success if there is no objection.
[[nodiscard]] std::string gmcp_login_result(std::string_view objection);
[[nodiscard]] std::string gmcp_resume_token(std::string_view account, std::string_view token);

}  // namespace ilk
