#include "server/session/session.hpp"

#include <algorithm>

#include "server/session/gmcp.hpp"
#include "server/session/scheduler.hpp"

namespace ilk {

Session::Session(Client& client, Scheduler& scheduler, Game& game)
    : client_(&client), scheduler_(scheduler), game_(game), address_(client.link().address()) {}

std::string Session::words_of(const Notice& notice) const {
  return notice.unless_blank(game_.words_of(notice, character));
}

void Session::say(const Notice& notice) {
  if (const std::string words = game_.words_of(notice, character); !words.empty()) say(words);
}

void Session::say(std::string_view line) {
  lost_prompt_ = true;
  if (visit) visit->note_shown(line);
  put_out({Mail::Kind::line, line});
}

void Session::renew_prompt() {
  if (client_ == nullptr || ended_) return;
  owes_prompt_ = true;
  scheduler_.touch(*this);
}

void Session::send_message(std::string_view message) {
  if (!speaks_gmcp()) return;
  note_sent(message, false);
  put_out({Mail::Kind::message, message});
}

void Session::send_if_changed(std::string_view message) {
  if (speaks_gmcp() && note_sent(message, true)) put_out({Mail::Kind::message, message});
}

bool Session::note_sent(std::string_view message, bool must_remember) {
  constexpr std::size_t names_worth_keeping = 32;
  const std::hash<std::string_view> hash;
  const std::pair sent{hash(message.substr(0, message.find(' '))), hash(message)};
  const auto last = std::ranges::find(sent_, sent.first, &decltype(sent)::first);
  if (last != sent_.end()) return std::exchange(*last, sent) != sent;
  if (must_remember || sent_.size() < names_worth_keeping) sent_.push_back(sent);
  return true;
}

// Mudlet stops reconnecting after a failed Char.Login.Result, so a slip in typing gets none.
bool Session::turn_down(std::string_view objection) {
  if (objection.empty()) return false;
  if (!awaits_verdict || !has_forms()) say(objection);
  if (std::exchange(awaits_verdict, false)) send_message(gmcp_login_result(objection));
  return true;
}

void Session::approve() {
  if (std::exchange(awaits_verdict, false)) send_message(gmcp_login_result({}));
}

void Session::prompt(std::string_view text, bool secret) {
  put_out({secret ? Mail::Kind::secret_prompt : Mail::Kind::prompt, text});
}

void Session::end(std::string_view reason) {
  if (std::exchange(ending_, true)) return;
  if (!reason.empty()) say(reason);
  send_message(gmcp_message("Core.Goodbye", reason.empty() ? "Goodbye." : reason));
  scheduler_.wake(*this);
}

void Session::resume() {
  suspended_ = false;
  owes_prompt_ = awaits_reply_ = true;
  scheduler_.touch(*this);
  scheduler_.wake(*this);
}

void Session::dismiss_client(std::string_view reason) {
  if (client_ == nullptr) return;
  client_->send_message(gmcp_message("Core.Goodbye", reason));
  let_go_of_client();
}

void Session::let_go_of_client() {
  client_->hand_to(nullptr);
  client_->close();
  hung_up();
}

// The old output stays in its place, so that what follows still waits behind it for the disk.
void Session::take_client_of(Session& other) {
  client_ = other.client_;
  client_->hand_to(shared_from_this());
  client_->link().set_deadline(std::nullopt);
  client_->link().pause_input(input_paused_ = false);
  address_ = other.address_;
  other.hung_up();
  cut_off_at_ = TimePoint::max();
  inbox_ = {};
  stale_output_ = outbox_.count();
  sent_.clear();
  state_read.reset();
  owes_prompt_ = awaits_reply_ = true;
}

void Session::replay(std::uint64_t seen, std::optional<std::uint64_t> ran_earlier) {
  Mailbox lines = visit->recent;
  while (lines.count() > visit->shown - std::min(seen, visit->shown)) lines.pop();
  send_message(gmcp_visit(visit->id, visit->ran, visit->shown - lines.count(), ran_earlier));
  for (; const auto line = lines.front(); lines.pop()) put_out(*line);
}

Display Session::display() const {
  return preferences.applied_to(client_ != nullptr ? client_->terminal().display : Display());
}

void Session::typed(const std::optional<std::string>& line) {
  take_in(line ? Mail{Mail::Kind::line, *line} : Mail{Mail::Kind::overlong_line});
}

void Session::received(std::string_view message) { take_in({Mail::Kind::message, message}); }

void Session::input_ended() {
  if (visit && !ending_) return let_go_of_client();
  input_ended_ = true;
  scheduler_.wake(*this);
}

void Session::drained() {
  scheduler_.wake(*this);
  if (outbox_.bytes() > 0) scheduler_.touch(*this);
}

void Session::timed_out() { end(Notice("server_login_timeout")); }

void Session::hung_up() {
  client_ = nullptr;
  cut_off_at_ = std::chrono::steady_clock::now();
  input_paused_ = false;
  visit ? scheduler_.wake(*this) : end();
}

void Session::take_in(Mail mail) {
  if (ending_) return;
  inbox_.push(mail);
  if (inbox_.bytes() > max_queued_input && !std::exchange(input_paused_, true))
    client_->link().pause_input(true);
  scheduler_.wake(*this);
}

void Session::put_out(Mail mail) {
  if (client_ == nullptr || ended_) return;
  const bool is_prompt = mail.kind == Mail::Kind::prompt || mail.kind == Mail::Kind::secret_prompt;
  // A reply has room of its own, whatever others send; and a prompt, so that a reply that was cut ends with
  // one.
  const std::size_t waiting = is_replying_ ? reply_bytes_ : outbox_.bytes() - reply_bytes_;
  if (waiting + mail.text.size() <= max_queued_output + (is_prompt ? max_line_bytes : 0)) {
    const std::size_t before = outbox_.bytes();
    outbox_.push(mail);
    if (is_replying_) reply_bytes_ += outbox_.bytes() - before;
  } else {
    sent_.clear();
    client_->link().drop_if_not_reading();
    // The world may be running now, so it is asked for the words later.
    if (!std::exchange(output_cut_, true)) outbox_.push({Mail::Kind::gap});
  }
  scheduler_.touch(*this);
}

bool Session::has_work() const {
  if (ending_) return !ended_;
  if (suspended_ || reply_bytes_ > backed_up_output) return false;
  if (client_ != nullptr && client_->link().backed_up()) return false;
  return inbox_.bytes() > 0 || input_ended_;
}

void Session::pop_input() {
  inbox_.pop();
  if (input_paused_ && inbox_.bytes() < max_queued_input / 2) {
    input_paused_ = false;
    client_->link().pause_input(false);
  }
}

bool Session::deliver(Ticket durable) {
  if (client_ == nullptr) return false;
  outbox_.release(durable);
  // What a slow client has no room for waits here, where the excess can be left out, until it has `drained`.
  if (client_->link().backed_up() && !ended_) return outbox_.is_held();
  const Display screen = display();
  for (; const auto mail = outbox_.front(); outbox_.pop()) {
    if (stale_output_ > 0) {
      --stale_output_;
      continue;
    }
    switch (mail->kind) {
      case Mail::Kind::line: client_->show(mail->text, screen); break;
      case Mail::Kind::message: client_->send_message(mail->text); break;
      case Mail::Kind::gap:
        client_->show(words_of(Notice("server_output_cut", max_queued_output / 1024)), screen);
        break;
      case Mail::Kind::close: client_->close(); break;
      default: client_->prompt(mail->text, mail->kind == Mail::Kind::secret_prompt, screen);
    }
  }
  client_->flush();
  reply_bytes_ = std::min(reply_bytes_, outbox_.bytes());
  output_cut_ &= outbox_.bytes() > 0;
  return outbox_.bytes() > 0;
}

}  // namespace ilk
