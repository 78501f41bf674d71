#include "server/session/login.hpp"

#include <fmt/format.h>

#include "server/accounts/names.hpp"
#include "server/log.hpp"
#include "server/net/event_loop.hpp"
#include "server/words.hpp"

namespace ilk {
namespace {

using HashVerdict = Passwords::Verdict;

constexpr const char* too_busy = "The server is too busy to check a password. Try again in a moment.";

// Gives whether there was an objection.
bool turn_down(Session& session, std::string_view objection) {
  if (objection.empty()) return false;
  session.say(objection);
  if (session.supports_login && !session.character) session.send_message(gmcp_login_result(objection));
  return true;
}

// Asks only if none was `given`. An empty answer gives up.
void with_secret(Session& session, std::string_view given, std::string question,
                 std::function<void(Session&, std::string_view)> then) {
  if (!given.empty()) return then(session, given);
  const auto answer = [then = std::move(then)](Session& asked, std::string_view secret) {
    trim(secret).empty() ? asked.say("Never mind.") : then(asked, trim(secret));
  };
  session.question =
      std::make_unique<Session::Question>(Session::Question{std::move(question), true, answer});
}

}  // namespace

void Login::explain(Session& session) const {
  session.say("Type your name, or one of these:");
  session.say("  connect NAME PASSWORD   to return");
  session.say("  create NAME PASSWORD    to begin");
  if (roster_.admits_guests()) session.say("  guest                   to look around");
}

void Login::handle(Session& session, std::string_view line) {
  // Any web page can make a browser post to this port, and the request's body would be taken for commands.
  if (line.ends_with(" HTTP/1.1") || line.ends_with(" HTTP/1.0"))
    return session.end("This port speaks telnet, not HTTP.");
  const std::string_view first = take_first_word(line);
  const std::string word = to_lower(first);
  if (word.empty()) return;
  if (word == "quit") return session.end("Goodbye.");
  if (word == "guest" || (word == "connect" && to_lower(line) == "guest")) {
    turn_down(session, roster_.enter_as_guest(session));
  } else if ((word == "connect" || word == "create") && !line.empty()) {
    const std::string_view name = take_first_word(line);
    word == "connect" ? connect(session, name, line) : create(session, name, line);
  } else if (!line.empty() || word == "help" || word == "connect" || word == "create") {
    explain(session);
  } else if (accounts_.find(first) != nullptr) {
    connect(session, first, {});
  } else {
    create(session, first, {});
  }
}

void Login::handle_credentials(Session& session, const ClientMessage& credentials) {
  if (credentials.account.empty()) return;
  session.question.reset();
  if (credentials.token.empty()) return connect(session, credentials.account, credentials.password);
  Account* account = accounts_.find(credentials.account);
  // Guesses need no slowing: a token has 160 bits.
  const bool valid = account != nullptr && same_secret(account->resume_token, credentials.token);
  turn_down(session, valid ? roster_.enter(session, *account) : "Please log in again.");
}

void Login::change_password(Session& session) {
  if (session.account == nullptr) return session.say("Only a player with an account has a password.");
  const auto replace = [this](Session& verified, const std::string& old_hash) {
    choose_password(verified, {}, {}, [this, old_hash](Session& owner, const std::string& hash) {
      if (owner.account->hash != old_hash) return owner.say("An admin has reset your password meanwhile.");
      set_hash(*owner.account, hash);
      owner.say("Your password is changed.");
    });
  };
  with_secret(session, {}, "Current password: ", [this, replace](Session& asked, std::string_view password) {
    verify(asked, *asked.account, password, replace);
  });
}

bool Login::reset_password(Account& account, std::string_view password) {
  const auto then = std::make_shared<AfterReset>();
  const auto store = [this, &account, then](const Passwords::Result& result) {
    const bool is_hashed = result.verdict == HashVerdict::good;
    if (is_hashed) set_hash(account, result.hash);
    if (*then) (*then)(is_hashed ? "" : "there was no memory to hash the password; try again");
  };
  if (!passwords_.submit({.password = std::string(password), .owner = always_wanted_, .done = store}))
    return false;
  new_reset_ = then;
  return true;
}

void Login::after_reset(AfterReset then) {
  if (!new_reset_) return then({});
  *std::exchange(new_reset_, nullptr) = std::move(then);
}

void Login::connect(Session& session, std::string_view name, std::string_view password) {
  Account* account = accounts_.find(name);
  if (turn_down(session,
                account == nullptr ? "No one has that name. To take it, type: create NAME PASSWORD" : ""))
    return;
  with_secret(session, password, "Password: ", [this, account](Session& asked, std::string_view secret) {
    verify(asked, *account, secret, [this, account](Session& owner, const std::string&) {
      turn_down(owner, roster_.enter(owner, *account));
    });
  });
}

void Login::create(Session& session, std::string_view typed_name, std::string_view password) {
  const std::string name = proper_name(typed_name);
  if (turn_down(session, accounts_.objection_to(name))) return;
  if (password.empty())
    session.say("That is a new name. To take it choose a password, or press Enter to go back.");
  choose_password(
      session, password, new_accounts_.book(session.address(), std::chrono::steady_clock::now()),
      [this, name](Session& owner, const std::string& hash) { register_account(owner, name, hash); });
}

void Login::register_account(Session& session, const std::string& name, const std::string& hash) {
  if (turn_down(session, accounts_.objection_to(name))) return;
  if (limits_new_accounts_) new_accounts_.strike(session.address(), std::chrono::steady_clock::now());
  log_.write(fmt::format("{} is a new account, from {}", name, session.address()));
  turn_down(session, roster_.enter(session, accounts_.add({.name = name, .hash = hash})));
}

void Login::set_hash(Account& account, std::string hash) {
  account.hash = std::move(hash);
  account.resume_token.clear();
  accounts_.save(account);
}

void Login::verify(Session& session, Account& account, std::string_view password, Then then) {
  const Duration delay = failures_.book(session.address(), std::chrono::steady_clock::now());
  // The strike counts even if the guesser has not waited for the answer.
  const auto count_failure = [this, &account, address = session.address()](const Passwords::Result& result) {
    if (result.verdict != HashVerdict::wrong) return;
    failures_.strike(address, std::chrono::steady_clock::now());
    log_.write(fmt::format("a wrong password for {}, from {}", account.name, address));
  };
  hash(session, delay, {.password = std::string(password), .hash = account.hash, .done = count_failure},
       [&account, then = std::move(then)](Session& asked, const Passwords::Result& result) {
         if (result.verdict == HashVerdict::good && result.hash == account.hash)
           return then(asked, result.hash);
         turn_down(asked, result.verdict == HashVerdict::no_memory ? too_busy : "Wrong password.");
         // Or the next try would be typed in plain view, and taken for a new name.
         if (!asked.character) asked.say("To try again, start with your name.");
       });
}

void Login::choose_password(Session& session, std::string_view given, Duration delay, Then then) {
  const auto hashed = [then = std::move(then)](Session& owner, const Passwords::Result& result) {
    if (!turn_down(owner, result.verdict == HashVerdict::good ? "" : too_busy)) then(owner, result.hash);
  };
  with_secret(session, given,
              "New password: ", [=, this, unseen = given.empty()](Session& asked, std::string_view first) {
                if (turn_down(asked, objection_to_password(first))) return;
                with_secret(asked, unseen ? "" : first, "Repeat the password: ",
                            [=, this, password = std::string(first)](Session& sure, std::string_view second) {
                              if (!turn_down(sure, second == password ? "" : "The two passwords differ."))
                                hash(sure, delay, {.password = password}, hashed);
                            });
              });
}

// The job's own `done` is called even if the session has ended meanwhile, and `then` is not.
void Login::hash(Session& session, Duration delay, Passwords::Job job,
                 std::function<void(Session&, const Passwords::Result&)> then) {
  const std::weak_ptr<Session> weak = session.weak_from_this();
  job.owner = weak;
  job.done = [this, weak, first = std::move(job.done),
              then = std::move(then)](const Passwords::Result& result) {
    if (result.verdict == HashVerdict::no_memory) log_.write("error: there was no memory to hash a password");
    if (first) first(result);
    const auto waiting = weak.lock();
    if (!waiting || waiting->ending()) return;
    then(*waiting, result);
    waiting->resume();
  };
  session.suspend();
  loop_.after(delay, [this, weak, job = std::move(job)] {
    const auto waiting = weak.lock();
    if (waiting && !passwords_.submit(job)) {
      turn_down(*waiting, too_busy);
      waiting->resume();
    }
  });
}

}  // namespace ilk
