#include "server/session/gmcp.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "functions/text/unicode.hpp"
#include "server/limits.hpp"

namespace ilk {
namespace {

bool is_message_name(std::string_view name) {
  constexpr std::size_t longest = 100;
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-'; };
  return !name.empty() && name.size() <= longest && std::ranges::all_of(name, fits);
}

std::optional<nlohmann::json> parse_message_body(std::string_view text) {
  if (text.empty()) return nlohmann::json();
  bool too_deep = false;
  const auto watch_depth = [&](int depth, auto, const auto&) {
    return !(too_deep |= depth > max_message_depth);
  };
  auto body = nlohmann::json::parse(text, watch_depth, false);
  if (too_deep || body.is_discarded() || text.find('\0') != std::string_view::npos) return std::nullopt;
  return body;
}

// Clients differ on the case of these keys.
std::string text_under(const nlohmann::json& body, std::string_view key) {
  for (const auto& item : body.items()) {
    if (item.value().is_string() && to_lower(item.key()) == key)
      return sanitize(item.value().get<std::string>());
  }
  return {};
}

}  // namespace

ClientMessage read_gmcp(std::string_view message) {
  using Kind = ClientMessage::Kind;
  const std::string_view name = message.substr(0, message.find_first_of(" \n"));
  ClientMessage read{.name = std::string(name), .json = trim(message.substr(name.size()))};
  const auto body = parse_message_body(read.json);
  if (!body || !is_message_name(name)) return {};
  const std::string key = to_lower(name);
  if (key == "core.hello") {
    read.kind = Kind::hello;
    read.client = text_under(*body, "client");
  } else if (key == "core.ping") {
    read.kind = Kind::ping;
  } else if (key == "core.supports.set" || key == "core.supports.add") {
    read.kind = Kind::supports;
    for (const auto& module : *body) {
      const std::string text = module.is_string() ? module.get<std::string>() : "";
      read.modules.push_back(to_lower(text.substr(0, text.find(' '))));
    }
  } else if (key == "char.login.credentials") {
    read.kind = Kind::credentials;
    read.account = text_under(*body, "account");
    read.account.resize(std::min(read.account.find(':'), read.account.size()));
    read.password = trim(text_under(*body, "password"));
    read.token = text_under(*body, "token");
  } else if (!key.starts_with("core.") && !key.starts_with("char.login")) {
    read.kind = Kind::for_world;
  }
  return read;
}

std::string gmcp_message(std::string_view name, std::string_view text) {
  return std::string(name) + ' ' + nlohmann::json(sanitize(text)).dump();
}

std::string gmcp_login_result(std::string_view objection) {
  nlohmann::json body{{"success", objection.empty()}};
  if (!objection.empty()) body["message"] = objection;
  return "Char.Login.Result " + body.dump();
}

std::string gmcp_resume_token(std::string_view account, std::string_view token) {
  return "Ilk.Session.Token " + nlohmann::json{{"account", account}, {"token", token}}.dump();
}

}  // namespace ilk
