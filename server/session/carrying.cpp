// What of the session layer outlasts an upgrade. What does not is only ever a saving, such as the last GMCP
// messages, or a slowing, such as the count of wrong passwords.
#include <algorithm>

#include "server/accounts/names.hpp"
#include "server/parcel.hpp"
#include "server/session/sessions.hpp"

namespace ilk {
namespace {

void carry_visit(Parcel& parcel, Visit& visit) {
  parcel.carry("id", visit.id);
  parcel.carry("token_digest", visit.token_digest);
  parcel.carry("ran", visit.ran);
  parcel.carry("shown", visit.shown);
  parcel.carry("recent", visit.recent);
}

void carry_question(Parcel& parcel, Session::Question& question) {
  parcel.carry("text", question.text);
  parcel.carry("is_secret", question.secret);
  parcel.carry("is_retry", question.is_retry);
  parcel.carry("to_repeat", question.to_repeat);
}

}  // namespace

void Session::carry(Parcel& parcel) {
  parcel.carry("address", address_);
  parcel.carry("character", character);
  parcel.carry("name", name);
  parcel.carry("guest_number", guest_number);
  parcel.part("preferences", [this](Parcel& part) {
    part.carry("width", preferences.width);
    part.carry("colours", preferences.colours);
    part.carry("is_screen_reader", preferences.screen_reader);
    part.carry("is_utf8", preferences.utf8);
  });
  parcel.carry("errand", errand.kind);
  parcel.carry("errand_subject", errand.subject);
  parcel.carry("last_prompt", last_prompt);
  parcel.carry("last_active", last_active);
  parcel.carry("supports_login", supports_login);
  parcel.carry("wants_things", wants_things);
  parcel.carry("may_return", may_return);
  parcel.carry("inbox", inbox_);
  parcel.carry("outbox", outbox_);
  parcel.carry("reply_bytes", reply_bytes_);
  parcel.carry("stale_output", stale_output_);
  parcel.carry("cut_off_at", cut_off_at_);
  parcel.carry("is_input_paused", input_paused_);
  parcel.carry("input_ended", input_ended_);
  parcel.carry("is_output_cut", output_cut_);
  parcel.carry("is_ending", ending_);
  parcel.carry("has_departed", ended_);
  parcel.carry("owes_prompt", owes_prompt_);
  if (parcel.is_unpacking()) return;
  parcel.carried("has_account", account != nullptr);
  parcel.carry("lost_prompt", lost_prompt_);
  parcel.carry("is_suspended", suspended_);
  parcel.carry("awaits_verdict", awaits_verdict);
  if (visit) parcel.part("visit", [this](Parcel& part) { carry_visit(part, *visit); });
  if (question) parcel.part("question", [this](Parcel& part) { carry_question(part, *question); });
}

void Session::go_on(Client* client, Parcel& parcel) {
  client_ = client;
  lost_prompt_ = parcel.carried("lost_prompt", false);
  parcel.carry("awaits_verdict", awaits_verdict);
  parcel.part("visit", [this](Parcel& part) { carry_visit(part, *(visit = std::make_unique<Visit>())); });
  scheduler_.touch(*this);
  scheduler_.wake(*this);
}

std::shared_ptr<ClientListener> Sessions::readmit(Client* client, Parcel& parcel) {
  const auto session = std::make_shared<Session>(scheduler_, game_);
  session->carry(parcel);
  if (parcel.carried("has_account", false)) session->account = accounts_.find(session->name);
  parcel.part("question", [&](Parcel& part) { put_question_again(*session, part); });
  session->go_on(client, parcel);
  if (session->has_departed()) return session;
  all_.insert(session);
  if (session->character) roster_.take_back(*session);
  if (parcel.carried("is_suspended", false) && !session->ending()) {
    const bool is_typing = !session->awaits_verdict;
    session->turn_down(Notice("server_upgraded_in_check"));
    if (is_typing) login_.take_up_errand(*session);
    session->resume();
  }
  return session;
}

// The session has no client yet, so the player sees none of this.
void Sessions::put_question_again(Session& session, Parcel& parcel) {
  Session::Question asked;
  carry_question(parcel, asked);
  login_.take_up_errand(session);
  if (session.question && !asked.to_repeat.empty())
    std::exchange(session.question, nullptr)->answer(session, asked.to_repeat);
  // The new files may refuse the name. The next line is a password all the same, and must go nowhere else.
  asked.answer = session.question ? session.question->answer : [](Session& asker, std::string_view) {
    asker.turn_down(Notice("server_upgraded_in_question"));
  };
  session.ask(std::move(asked));
}

void Sessions::hold_logins(bool holds) {
  scheduler_.hold_logins(holds);
  for (const auto& session : all_) scheduler_.wake(*session);
}

bool Sessions::is_checking_passwords() const {
  return std::ranges::any_of(all_, [](const auto& session) { return session->is_suspended(); });
}

void Sessions::carry(Parcel& parcel) {
  parcel.carry("roster", roster_);
  parcel.carry("uptime", std::ranges::find(facts_, "UPTIME", &Facts::value_type::first)->second);
  if (parcel.is_unpacking())
    return parcel.unpack_each("cut_off", [this](Parcel& part) { readmit(nullptr, part); });
  std::vector<std::shared_ptr<Session>> cut_off(all_.begin(), all_.end());
  std::erase_if(cut_off, [](const auto& session) { return session->client() != nullptr; });
  parcel.pack_each("cut_off", cut_off, [](Parcel& part, const auto& session) { session->carry(part); });
}

void Roster::take_back(Session& session) {
  by_character_[*session.character] = by_name_[name_key(session.name)] = &session;
  if (session.visit) by_token_digest_[session.visit->token_digest] = &session;
}

void Roster::carry(Parcel& parcel) {
  const auto spare = parcel.carried("spare_guest_numbers",
                                    std::vector(spare_guest_numbers_.begin(), spare_guest_numbers_.end()));
  spare_guest_numbers_ = {spare.begin(), spare.end()};

  std::vector<std::pair<std::string, Account::LastVisit>> visits;
  for (const Account* account : accounts_.all()) {
    if (!account->last_visit.id.empty()) visits.emplace_back(account->name, account->last_visit);
  }
  parcel.carry_each("last_visits", visits, [this](Parcel& part, auto& one) {
    part.carry("account", one.first);
    part.carry("id", one.second.id);
    part.carry("ran", one.second.ran);
    if (Account* account = accounts_.find(one.first)) account->last_visit = one.second;
  });
}

}  // namespace ilk
