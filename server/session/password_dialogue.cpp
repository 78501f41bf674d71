#include "server/session/password_dialogue.hpp"

#include <fmt/format.h>

#include "functions/text/unicode.hpp"
#include "server/accounts/names.hpp"
#include "server/log.hpp"
#include "server/net/event_loop.hpp"

namespace ilk {
namespace {

using HashVerdict = Passwords::Verdict;

// Gives whether the password was typed, and so can be asked for again.
bool refuse_password(Session& session, const Notice& objection) {
  const bool was_typed = !session.awaits_verdict;
  session.turn_down(objection);
  return was_typed;
}

}  // namespace

void PasswordDialogue::verify(Session& session, Account& account, std::string_view given, Then then) {
  if (given.empty()) return ask_for_current(session, account, std::move(then), false);
  const bool is_garbled = given.find(unreadable_letter) != std::string_view::npos;
  // These count even if the guesser has not waited for the answer.
  const auto note = [=, this, &account, address = session.address()](const Passwords::Result& result) {
    if (result.verdict == HashVerdict::good && result.hash == account.hash)
      audit_.conclude(account, is_garbled ? Account::Spelling::garbled : Account::Spelling::sound);
    if (result.verdict != HashVerdict::wrong) return;
    failures_.strike(address, std::chrono::steady_clock::now());
    log_.write(fmt::format("a wrong password for {}, from {}", account.name, address));
  };
  const auto answer = [=, this, &account](Session& asked, const Passwords::Result& result) {
    if (!is_garbled && result.verdict == HashVerdict::good && result.hash == account.hash) {
      if (!result.renewed.empty()) audit_.renew(account, result.renewed);
      return then(asked, std::string(account.hash));
    }
    const Notice objection = result.verdict == HashVerdict::no_memory ? Notice("server_password_busy")
                             : is_garbled                             ? Notice("server_password_garbled")
                                                                      : Notice("server_password_wrong");
    if (!refuse_password(asked, objection)) return;
    asked.say(Notice("server_password_retry"));
    ask_for_current(asked, account, then, true);
  };
  hash(session, failures_.book(session.address(), std::chrono::steady_clock::now()),
       {.password = std::string(given), .hash = account.hash, .done = note}, answer);
}

void PasswordDialogue::choose(Session& session, std::string name, std::string_view given, Duration delay,
                              Then then) {
  const Choice choice{std::move(name), delay, std::move(then)};
  if (given.empty()) {
    session.say(password_rules());
    return ask_for_new(session, choice, false);
  }
  const std::optional<Notice> objection = objection_to_password(given);
  if (!objection) return hash_new(session, choice, given);
  if (refuse_password(session, *objection)) ask_for_new(session, choice, true);
}

void PasswordDialogue::ask_for_current(Session& session, Account& account, Then then, bool is_retry) {
  const Notice question =
      session.character ? Notice("server_ask_current_password") : Notice("server_ask_password");
  session.ask({session.words_of(question), true, is_retry,
               [this, &account, then = std::move(then)](Session& asked, std::string_view password) {
                 verify(asked, account, password, then);
               }});
}

void PasswordDialogue::ask_for_new(Session& session, const Choice& choice, bool is_retry) {
  const auto start_again = [this, choice](Session& asked, const Notice& objection) {
    asked.say(asked.words_of(objection));
    asked.say(Notice("server_password_retry"));
    ask_for_new(asked, choice, true);
  };
  const auto confirm = [=, this](Session& asked, std::string_view first) {
    if (const auto objection = objection_to_password(first)) return start_again(asked, *objection);
    // So a password that has strayed onto the line for a name never makes an account.
    if (name_key(first) == name_key(choice.name))
      return start_again(asked, Notice("server_password_is_name"));
    asked.ask({asked.words_of(Notice("server_ask_password_again")), true, false,
               [=, this, password = std::string(first)](Session& sure, std::string_view second) {
                 if (second == password) return hash_new(sure, choice, password);
                 start_again(sure,
                             Notice("server_passwords_differ", min_password_length, max_password_length));
               },
               std::string(first)});
  };
  session.ask({session.words_of(Notice("server_ask_new_password")), true, is_retry, confirm});
}

void PasswordDialogue::hash_new(Session& session, const Choice& choice, std::string_view password) {
  hash(session, choice.delay, {.password = std::string(password)},
       [this, choice](Session& owner, const Passwords::Result& result) {
         if (result.verdict == HashVerdict::good) return choice.then(owner, result.hash);
         if (refuse_password(owner, Notice("server_password_busy"))) ask_for_new(owner, choice, true);
       });
}

// The job's own `done` is called even if the session has ended meanwhile, and `then` is not.
void PasswordDialogue::hash(Session& session, Duration delay, Passwords::Job job,
                            std::function<void(Session&, const Passwords::Result&)> then) {
  const std::weak_ptr<Session> weak = session.weak_from_this();
  const auto go_on = [weak, then = std::move(then)](const Passwords::Result& result) {
    const auto waiting = weak.lock();
    if (!waiting || waiting->ending()) return;
    waiting->resume();
    then(*waiting, result);
  };
  job.owner = weak;
  job.done = [this, go_on, first = std::move(job.done)](const Passwords::Result& result) {
    if (result.verdict == HashVerdict::no_memory) log_.write("error: there was no memory to hash a password");
    if (first) first(result);
    go_on(result);
  };
  session.suspend();
  loop_.after(delay, [this, go_on, job = std::move(job)] {
    if (!job.owner.expired() && !passwords_.submit(job)) go_on({HashVerdict::no_memory});
  });
}

}  // namespace ilk
