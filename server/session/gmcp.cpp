#include "server/session/gmcp.hpp"

#include <algorithm>
#include <array>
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

ClientMessage::Kind kind_of_message(std::string_view key) {
  using Kind = ClientMessage::Kind;
  constexpr auto kinds = std::to_array<std::pair<std::string_view, Kind>>({
      {"core.hello", Kind::hello},
      {"core.ping", Kind::ping},
      {"core.keepalive", Kind::keep_alive},
      {"core.supports.set", Kind::supports},
      {"core.supports.add", Kind::supports},
      {"ilk.verbs", Kind::verbs},
      {"ilk.complete", Kind::complete},
      {"char.login.credentials", Kind::credentials},
      {"ilk.login.create", Kind::new_account},
      {"ilk.login.password", Kind::new_password},
      {"ilk.login.guest", Kind::guest},
  });
  for (const auto& [name, kind] : kinds) {
    if (key == name) return kind;
  }
  const bool is_ours =
      key.starts_with("core.") || key.starts_with("char.login") || key.starts_with("ilk.login");
  return is_ours ? Kind::ignored : Kind::for_world;
}

void read_login(const nlohmann::json& body, ClientMessage& read) {
  read.account = trim(text_under(body, "account"));
  if (read.kind == ClientMessage::Kind::credentials)
    read.account.resize(std::min(read.account.find(':'), read.account.size()));
  read.password = trim(text_under(body, "password"));
  read.new_password = trim(text_under(body, "new"));
  read.token = text_under(body, "token");
  read.visit = text_under(body, "visit");
  if (body.contains("shown") && body["shown"].is_number_unsigned()) read.shown = body["shown"];
}

}  // namespace

ClientMessage read_gmcp(std::string_view message) {
  using Kind = ClientMessage::Kind;
  const std::string_view name = message.substr(0, message.find_first_of(" \n"));
  ClientMessage read{kind_of_message(to_lower(name)), std::string(name), trim(message.substr(name.size()))};
  const auto body = parse_message_body(read.json);
  if (!body || !is_message_name(name)) return {};
  if (read.kind == Kind::hello) read.client = text_under(*body, "client");
  if (read.kind >= Kind::credentials) read_login(*body, read);
  if (read.kind != Kind::supports) return read;
  for (const auto& module : *body) {
    const std::string text = module.is_string() ? module.get<std::string>() : "";
    read.modules.push_back(to_lower(text.substr(0, text.find(' '))));
  }
  return read;
}

std::string gmcp_message(std::string_view name, std::string_view text) {
  return std::string(name) + ' ' + nlohmann::json(sanitize(text)).dump();
}

std::string gmcp_login_result(std::string_view objection) {
  nlohmann::json body{{"success", objection.empty()}};
  if (!objection.empty()) body["message"] = sanitize(objection);
  return "Char.Login.Result " + body.dump();
}

std::string gmcp_forms(std::string_view title, bool admits_guests, std::string_view rules) {
  const nlohmann::json body{
      {"title", sanitize(title)}, {"guests", admits_guests}, {"rules", sanitize(rules)}};
  return "Ilk.Login.Forms " + body.dump();
}

std::string gmcp_open_form(std::string_view form, std::string_view name) {
  return "Ilk.Login.Open " + nlohmann::json{{"form", form}, {"account", name}}.dump();
}

std::string gmcp_account(std::string_view name, std::uint64_t character, bool is_guest,
                         std::string_view new_token) {
  nlohmann::json body{{"account", name}, {"character", character}, {"guest", is_guest}};
  if (!new_token.empty()) body["token"] = new_token;
  return "Ilk.Session.Account " + body.dump();
}

std::string gmcp_visit(std::string_view id, std::uint64_t ran, std::uint64_t shown,
                       std::optional<std::uint64_t> earlier) {
  nlohmann::json body{{"visit", id}, {"ran", ran}, {"shown", shown}};
  if (earlier) body["earlier"] = *earlier;
  return "Ilk.Session.Start " + body.dump();
}

}  // namespace ilk
