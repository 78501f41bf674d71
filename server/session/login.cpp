#include "server/session/login.hpp"

#include <fmt/format.h>

#include "functions/text/pieces.hpp"
#include "server/accounts/names.hpp"
#include "server/log.hpp"

namespace ilk {

using ErrandKind = Session::Errand::Kind;

bool Login::is_command(std::string_view line) {
  const std::string word = to_lower(take_first_word(line));
  return line.empty() ? word == "quit" || word == "guest" || word == "help"
                      : word == "connect" || word == "create";
}

void Login::explain(Session& session) const {
  session.say(Notice("server_login_help"));
  if (roster_.admits_guests()) session.say(Notice("server_guest_help"));
}

void Login::handle(Session& session, std::string_view line) {
  // Any web page can make a browser post to this port, and the request's body would be taken for commands.
  if (line.ends_with(" HTTP/1.1") || line.ends_with(" HTTP/1.0"))
    return session.end("This port speaks telnet, not HTTP.");
  const std::string_view first = take_first_word(line);
  const std::string word = to_lower(first);
  if (word.empty()) return;
  if (word == "quit") return session.end(Notice("server_goodbye"));
  if (word == "guest" || (word == "connect" && to_lower(line) == "guest")) {
    if (session.turn_down(roster_.enter_as_guest(session))) session.say(Notice("server_create_instead"));
  } else if ((word == "connect" || word == "create") && !line.empty()) {
    const std::string_view name = take_first_word(line);
    word == "connect" ? connect(session, name, line) : create(session, name, line);
  } else if (!line.empty() || word == "help" || word == "connect" || word == "create") {
    explain(session);
    if (word == "help" && line.ends_with("password")) session.say(Notice("server_password_help"));
  } else if (accounts_.find(first) != nullptr) {
    connect(session, first, {});
  } else {
    create(session, first, {});
  }
}

void Login::handle_request(Session& session, const ClientMessage& request) {
  using Kind = ClientMessage::Kind;
  const bool is_in_place = request.kind == Kind::new_password  ? session.account != nullptr
                           : request.kind == Kind::new_account ? session.account == nullptr
                                                               : !session.character;
  if (!is_in_place || (request.kind == Kind::credentials && request.account.empty())) return;
  session.question.reset();
  session.supports_login = true;
  // A client that knows only the name leaves the password to be typed.
  if (request.kind == Kind::credentials && request.password.empty() && request.token.empty())
    return connect(session, request.account, {});
  session.awaits_verdict = true;
  if (request.kind == Kind::guest) return void(session.turn_down(roster_.enter_as_guest(session)));
  if (request.kind == Kind::credentials && !request.token.empty()) return resume(session, request);
  if (request.password.empty() || (request.kind == Kind::new_password && request.new_password.empty()))
    return void(session.turn_down(password_rules()));
  if (request.kind == Kind::credentials) return connect(session, request.account, request.password);
  if (request.kind == Kind::new_account) return create(session, request.account, request.password);
  change_password(session, request.password, request.new_password);
}

void Login::create(Session& session, std::string_view typed_name, std::string_view password) {
  const std::string name = proper_name(typed_name);
  if (turn_down_name(session, name)) return;
  session.errand = {ErrandKind::create, name};
  if (password.empty()) session.say(Notice("server_name_new"));
  dialogue_.choose(
      session, name, password, new_accounts_.book(session.address(), std::chrono::steady_clock::now()),
      [this, name](Session& owner, const std::string& hash) { register_account(owner, name, hash); });
}

void Login::change_password(Session& session, std::string_view current, std::string_view chosen) {
  if (session.account == nullptr) return session.say(Notice("server_guest_password"));
  session.errand = {ErrandKind::give_password};
  dialogue_.verify(session, *session.account, current,
                   [this, chosen = std::string(chosen)](Session& verified, const std::string& old_hash) {
                     replace_password(verified, old_hash, chosen);
                   });
}

void Login::replace_password(Session& session, const std::string& old_hash, std::string_view chosen) {
  session.errand = {ErrandKind::replace_password, old_hash};
  const auto store = [this, old_hash](Session& owner, const std::string& hash) {
    if (owner.account->hash != old_hash) return void(owner.turn_down(Notice("server_password_overtaken")));
    set_hash(*owner.account, hash);
    owner.approve();
    owner.say(Notice("server_password_changed"));
  };
  dialogue_.choose(session, session.name, chosen, {}, store);
}

void Login::take_up_errand(Session& session) {
  const auto [kind, subject] = session.errand;
  switch (kind) {
    case ErrandKind::none: return;
    case ErrandKind::connect: return connect(session, subject, {});
    case ErrandKind::find_name: return ask_for_known_name(session);
    case ErrandKind::create: return create(session, subject, {});
    case ErrandKind::give_password: return change_password(session);
    case ErrandKind::replace_password:
      if (session.account != nullptr) replace_password(session, subject, {});
  }
}

bool Login::reset_password(Account& account, std::string_view password, const Session* author) {
  const auto then = std::make_shared<AfterReset>();
  const bool is_own = author != nullptr && author->account == &account;
  const auto store = [this, &account, then, is_own](const Passwords::Result& result) {
    const bool is_hashed = result.verdict == Passwords::Verdict::good;
    Session* playing = roster_.find(account.name);
    if (is_hashed && playing != nullptr && !is_own) playing->end(Notice("server_password_reset"));
    if (is_hashed) set_hash(account, result.hash);
    if (*then) (*then)(is_hashed ? "" : "there was no memory to hash the password; try again");
  };
  if (!dialogue_.passwords().submit(
          {.password = std::string(password), .owner = always_wanted_, .done = store})) {
    return false;
  }
  new_reset_ = then;
  return true;
}

void Login::after_reset(AfterReset then) {
  if (!new_reset_) return then({});
  *std::exchange(new_reset_, nullptr) = std::move(then);
}

void Login::connect(Session& session, std::string_view name, std::string_view password) {
  session.errand = {ErrandKind::connect, std::string(name)};
  if (Account* account = accounts_.find(name)) {
    return dialogue_.verify(session, *account, password, [this, account](Session& owner, const std::string&) {
      owner.turn_down(roster_.enter(owner, *account));
    });
  }
  if (session.awaits_verdict) return void(session.turn_down(Notice("server_name_unknown")));
  if (!password.empty()) return ask_for_known_name(session);
  // The password is on its way, by habit or by script, and must stay hidden.
  session.ask({session.words_of(Notice("server_ask_password")), true, true,
               [this](Session& asked, std::string_view) { ask_for_known_name(asked); }});
}

// One who meant to return is not to make an account by another slip.
void Login::ask_for_known_name(Session& session) {
  session.errand = {ErrandKind::find_name};
  session.say(Notice("server_name_retry"));
  session.ask({session.words_of(Notice("server_ask_name")), false, true,
               [this](Session& asked, std::string_view name) {
                 accounts_.find(name) != nullptr ? connect(asked, name, {}) : ask_for_known_name(asked);
               }});
}

// Guesses need no slowing: a token has 160 bits.
void Login::resume(Session& session, const ClientMessage& credentials) {
  const std::string digest = digest_of_token(credentials.token);
  Session* earlier = roster_.find_visit(digest);
  if (earlier != nullptr && earlier->ending()) {
    roster_.leave(*earlier);
  } else if (earlier != nullptr && session.has_forms()) {
    return roster_.hand_over(session, *earlier, credentials);
  }
  Account* account = accounts_.find(credentials.account);
  const bool is_valid = account != nullptr && same_secret(account->token_digest, digest);
  session.turn_down(is_valid ? roster_.enter(session, *account, &credentials)
                             : Notice("server_login_expired"));
}

bool Login::turn_down_name(Session& session, std::string_view name) const {
  return session.turn_down(accounts_.objection_to(name)) || session.turn_down(game_.objection_to_name(name));
}

void Login::register_account(Session& session, const std::string& name, const std::string& hash) {
  if (turn_down_name(session, name)) return;
  if (session.character && session.turn_down(roster_.rename_guest(session, name))) return;
  if (limits_new_accounts_) new_accounts_.strike(session.address(), std::chrono::steady_clock::now());
  log_.write(fmt::format("{} is a new account, from {}", name, session.address()));
  Account& account = accounts_.add({.name = name, .hash = hash, .spelling = Account::Spelling::sound});
  if (session.character) return roster_.keep_guest(session, account);
  session.turn_down(roster_.enter(session, account));
}

// Whoever had the old password may have a token too.
void Login::set_hash(Account& account, std::string hash) {
  account.hash = std::move(hash);
  account.spelling = Account::Spelling::sound;
  account.token_digest.clear();
  if (Session* playing = roster_.find(account.name); playing != nullptr && !playing->ending())
    roster_.renew_token(*playing);
  accounts_.save(account);
}

}  // namespace ilk
