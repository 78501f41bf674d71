#include "server/session/sessions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "functions/text/pieces.hpp"
#include "server/accounts/names.hpp"
#include "server/log.hpp"
#include "server/net/event_loop.hpp"
#include "server/session/settings.hpp"

namespace ilk {
namespace {

void see_off(Session& session, const Notice& farewell) {
  if (session.ending()) return;
  if (session.has_forms()) session.send_message("Ilk.Session.Retry");
  session.may_return = true;
  session.end(farewell);
}

}  // namespace

Sessions::Sessions(EventLoop& loop, Game& game, Ledger& ledger, Log& log, const ServerLimits& limits)
    : game_(game),
      log_(log),
      limits_(limits),
      accounts_(ledger),
      roster_(game, accounts_, log, limits.guests),
      login_(loop, game, accounts_, roster_, log, limits.per_address != 0),
      scheduler_(loop, ledger, *this, limits.command_rate),
      state_feed_(loop, game, all_),
      facts_{{"UPTIME", std::to_string(std::time(nullptr))},
             {"CODEBASE", "ilk"},
             {"FAMILY", "Custom"},
             {"CHARSET", "UTF-8"}} {
  loop.every(std::chrono::seconds(1), [this] { end_those_cut_off(); });
}

std::shared_ptr<ClientListener> Sessions::admit(Client& client) {
  const auto session = *all_.insert(std::make_shared<Session>(client, scheduler_, game_)).first;
  if (farewell_) {
    see_off(*session, *farewell_);
  } else if (const std::string* reason = accounts_.ban_on(session->address())) {
    session->end(Notice("server_address_banned", *reason));
  } else {
    greet(*session);
  }
  return session;
}

void Sessions::greet(Session& session) {
  if (limits_.login_seconds != 0)
    session.client()->link().set_deadline(std::chrono::seconds(limits_.login_seconds));
  session.say(game_.greeting());
  if (session.has_forms()) {
    return session.send_message(
        gmcp_forms(game_.title(), roster_.admits_guests(), session.words_of(password_rules())));
  }
  session.say("");
  login_.explain(session);
}

void Sessions::end_those_cut_off() {
  const TimePoint now = std::chrono::steady_clock::now();
  for (const auto& session : all_) {
    if (session->ending() || session->client() != nullptr) continue;
    if (now - session->cut_off_at() <
        (session->account != nullptr ? limits_.player_wait : limits_.guest_wait))
      continue;
    session->may_return = true;
    session->end();
  }
}

void Sessions::log_deed(std::string_view deed) {
  log_.write(fmt::format("{} {}", author_ != nullptr ? author_->name : "the console", deed));
}

Lobby::Facts Sessions::facts() const {
  Facts facts{{"NAME", game_.title()}, {"PLAYERS", std::to_string(roster_.size())}};
  facts.insert(facts.end(), facts_.begin(), facts_.end());
  return facts;
}

void Sessions::stop(Notice reason) {
  farewell_ = std::move(reason);
  for (const auto& session : all_) see_off(*session, *farewell_);
}

void Sessions::handle(Session& session, Mail mail) {
  if (mail.kind == Mail::Kind::message) return handle_message(session, read_gmcp(mail.text));
  session.last_active = std::chrono::steady_clock::now();
  session.state_read.reset();
  if (mail.kind == Mail::Kind::line) {
    handle_line(session, mail.text);
  } else {
    session.say(Notice("server_line_too_long", max_line_bytes));
  }
  if (session.visit) session.send_message(fmt::format("Ilk.Session.Ran {}", ++session.visit->ran));
}

void Sessions::prompt(Session& session, bool fresh) {
  if (fresh) state_feed_.accompany(session);
  if (session.question) return session.prompt(session.question->text, session.question->secret);
  if (!session.character) return session.prompt(session.words_of(Notice("server_login_prompt")), false);
  if (fresh) {
    session.last_prompt.clear();
    game_.append_prompt(*session.character, session.last_prompt);
  }
  session.prompt(session.last_prompt, false);
}

void Sessions::depart(Session& session) {
  roster_.leave(session);
  all_.erase(session.shared_from_this());
}

void Sessions::handle_line(Session& session, std::string_view line) {
  const auto question = std::move(session.question);
  if (question && !(question->is_retry && Login::is_command(line)))
    return trim(line).empty() ? session.say(Notice("server_never_mind"))
                              : question->answer(session, trim(line));
  if (session.has_forms() && !session.character) return;
  if (handle_own_command(session, line)) return;
  session.character ? game_.input(*session.character, line) : login_.handle(session, line);
}

bool Sessions::handle_own_command(Session& session, std::string_view line) {
  const bool is_indented = line.starts_with(' ');
  const std::string_view first = take_first_word(line);
  if (!first.starts_with('@') && !first.starts_with('c') && !first.starts_with('C')) return false;
  const std::string command = to_lower(first);
  Account* account = session.account;
  if (command == "@password") {
    session.has_forms() && account != nullptr ? session.send_message(gmcp_open_form("password"))
                                              : login_.change_password(session);
  } else if (change_setting(session, command, line)) {
    if (account != nullptr && std::exchange(account->preferences, session.preferences) != session.preferences)
      accounts_.save(*account);
  } else if (command == "@" && account != nullptr && account->role == "admin") {
    administer(session, line);
  } else if (session.character && !is_indented && is_stray_login(session, command, line)) {
    handle_stray_login(session, command, line);
  } else {
    return false;
  }
  return true;
}

void Sessions::handle_stray_login(Session& session, std::string_view command, std::string_view rest) {
  const std::string_view name = take_first_word(rest);
  const bool keeps_guest = session.account == nullptr && command == "create";
  // On the page a password goes only into a form, which also shows what was taken for the name.
  if (session.has_forms())
    session.send_message(gmcp_open_form(keeps_guest ? "keep" : "", keeps_guest ? name : ""));
  if (!keeps_guest) {
    session.say(session.account != nullptr ? Notice("server_already_connected")
                                           : Notice("server_guest_login"));
    session.say(Notice("server_not_a_login"));
  } else if (!session.has_forms()) {
    name.empty() ? session.say(Notice("server_guest_keep_help")) : login_.create(session, name, rest);
  }
}

// A login's password must not reach the world. Yet the world may have a verb of that name, and then only a
// line that names the player's own account, or a guest's likely one, is taken for a login.
bool Sessions::is_stray_login(const Session& session, std::string_view command, std::string_view rest) {
  if (command != "connect" && command != "create") return false;
  if (session.account == nullptr && command == "create" && !game_.has_verb(*session.character, command))
    return true;
  const std::string_view name = take_first_word(rest);
  if (!has_length_of_password(rest)) return false;
  const Account* named = accounts_.find(name);
  if (named != nullptr && (session.account == nullptr || session.account == named)) return true;
  return !objection_to_name(proper_name(name)) && !game_.has_verb(*session.character, command);
}

// An entry that was not understood did nothing, and may be a botched `password NAME NEW`.
void Sessions::administer(Session& session, std::string_view entry) {
  author_ = &session;
  const Game::Administered done = game_.administer(entry);
  author_ = nullptr;
  log_.write(fmt::format("{} typed: @ {}", session.name,
                         !done.was_understood                      ? "(an entry that was refused)"
                         : to_lower(entry).starts_with("password") ? "password"
                                                                   : entry));
  std::string printed = done.printed;
  printed.erase(printed.find_last_not_of('\n') + 1);
  session.errand = {};
  session.suspend();
  if (done.is_put_off) return;
  login_.after_reset(
      [weak = session.weak_from_this(), printed = std::move(printed)](const std::string& error) {
        const auto admin = weak.lock();
        if (!admin) return;
        if (!printed.empty()) admin->say(error.empty() ? printed : "error: " + error);
        admin->resume();
      });
}

void Sessions::handle_message(Session& session, const ClientMessage& message) {
  const auto lists = [&](std::string_view module) { return std::ranges::count(message.modules, module) > 0; };
  switch (message.kind) {
    case ClientMessage::Kind::ignored: return;
    case ClientMessage::Kind::ping: return session.send_message("Core.Ping");
    case ClientMessage::Kind::keep_alive: session.last_active = std::chrono::steady_clock::now(); return;
    case ClientMessage::Kind::hello:
      if (!message.client.empty() && session.client() != nullptr)
        session.client()->terminal().name = client_name(message.client);
      return;
    case ClientMessage::Kind::supports:
      session.wants_things |= lists("ilk.things");
      if (lists("char.login") && !std::exchange(session.supports_login, true) && !session.character) {
        session.send_message(R"(Char.Login.Default {"type":["password-credentials"]})");
      }
      return;
    case ClientMessage::Kind::verbs:
      if (session.character) session.send_message(game_.verbs(*session.character, message.json));
      return;
    case ClientMessage::Kind::complete:
      if (session.character) session.send_message(game_.completions(*session.character, message.json));
      return;
    case ClientMessage::Kind::for_world:
      if (session.character) game_.receive(*session.character, message.name, message.json);
      return;
    default: return login_.handle_request(session, message);
  }
}

}  // namespace ilk
