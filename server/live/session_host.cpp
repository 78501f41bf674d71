#include "server/live/session_host.hpp"

#include <array>

#include "server/live/client_queries.hpp"
#include "server/log.hpp"
#include "server/session/sessions.hpp"

namespace ilk {

void SessionHost::attach(Sessions& sessions) {
  sessions_ = &sessions;
  accounts_ = &sessions.accounts();
}

void SessionHost::send(std::uint64_t player, const std::string& text) {
  if (Session* session = session_of(player)) session->say(text);
}

void SessionHost::send_gmcp(std::uint64_t player, const std::string& name, const Value& value) {
  Session* session = session_of(player);
  if (session != nullptr && session->speaks_gmcp()) session->send_message(gmcp_text(name, value));
}

void SessionHost::renew_prompt(std::uint64_t player) {
  if (Session* session = session_of(player)) session->renew_prompt();
}

void SessionHost::close(std::uint64_t player) {
  if (Session* session = session_of(player)) session->end();
}

void SessionHost::print(std::string_view text) {
  if (is_elsewhere()) return;
  if (!caught_) return log_.write(text);
  if (caught_->size() < max_queued_output / 2) caught_->append(text) += '\n';
}

std::string SessionHost::catch_prints(const std::function<void()>& work) {
  caught_.emplace();
  work();
  return *std::exchange(caught_, std::nullopt);
}

void SessionHost::report(const ErrorReport& error) {
  if (is_elsewhere()) return;
  log_.write("error: " + error.summary + '\n' + error.trace);
  report_again(error);
}

void SessionHost::report_again(const ErrorReport& error) {
  if (!is_elsewhere() && on_report) on_report(error);
}

void SessionHost::remark(const std::string& text) {
  if (!is_elsewhere()) log_.write(text);
}

void SessionHost::alert(const std::string& text) {
  remark(text);
  if (sessions() == nullptr) return;
  for (const auto& session : sessions()->all()) {
    if (session->character && role(*session->character) == "admin") session->say("The server has " + text);
  }
}

std::string_view SessionHost::role(std::uint64_t player) {
  return accounts() != nullptr ? accounts()->role_of(player) : "";
}

ClientInfo SessionHost::client(std::uint64_t player) {
  constexpr std::array colour_counts{0, 16, 256, 1 << 24};
  const Session* session = session_of(player);
  if (session == nullptr || session->client() == nullptr) return {};
  const Display display = session->display();
  return {.width = display.width,
          .height = display.height,
          .colours = colour_counts.at(static_cast<std::size_t>(display.colours)),
          .screen_reader = display.screen_reader,
          .gmcp = session->speaks_gmcp(),
          .program = session->client()->terminal().name};
}

std::optional<std::uint64_t> SessionHost::character(std::string_view name) {
  if (const Account* account = accounts() != nullptr ? accounts()->find(name) : nullptr)
    return account->character;
  const Session* guest = sessions() != nullptr ? sessions()->roster().find(name) : nullptr;
  return guest != nullptr ? guest->character : std::nullopt;
}

std::string SessionHost::name_of(std::uint64_t player) {
  if (const Account* account = accounts() != nullptr ? accounts()->owner_of(player) : nullptr)
    return account->name;
  const Session* guest = session_of(player);
  return guest != nullptr ? guest->name : "";
}

Session* SessionHost::session_of(std::uint64_t player) const {
  return sessions() != nullptr ? sessions()->roster().find(player) : nullptr;
}

}  // namespace ilk
