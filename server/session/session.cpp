#include "server/session/session.hpp"

#include <fmt/format.h>

#include "server/session/gmcp.hpp"
#include "server/session/scheduler.hpp"

namespace ilk {

Session::Session(Client& client, Scheduler& scheduler)
    : client_(&client), scheduler_(scheduler), address_(client.link().address()) {}

void Session::say(std::string_view line) {
  lost_prompt_ = true;
  put_out({Mail::Kind::line, line});
}

void Session::send_message(std::string_view message) {
  if (speaks_gmcp()) put_out({Mail::Kind::message, message});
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

Display Session::display() const {
  return preferences.applied_to(client_ != nullptr ? client_->terminal().display : Display());
}

void Session::typed(const std::optional<std::string>& line) {
  take_in(line ? Mail{Mail::Kind::line, *line} : Mail{Mail::Kind::overlong_line});
}

void Session::received(std::string_view message) { take_in({Mail::Kind::message, message}); }

void Session::input_ended() {
  input_ended_ = true;
  scheduler_.wake(*this);
}

void Session::drained() { scheduler_.wake(*this); }

void Session::timed_out() { end("You took too long to log in. Goodbye."); }

void Session::hung_up() {
  client_ = nullptr;
  end();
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
  // A prompt has room of its own, so that a reply that was cut still ends with one.
  if (outbox_.bytes() + mail.text.size() <= max_queued_output + (is_prompt ? max_line_bytes : 0)) {
    outbox_.push(mail);
  } else if (!std::exchange(output_cut_, true)) {
    outbox_.push({Mail::Kind::line, fmt::format("(Some output is left out: the limit is {} KB at once.)",
                                                max_queued_output / 1024)});
  }
  scheduler_.touch(*this);
}

bool Session::has_work() const {
  if (ending_) return !ended_;
  if (suspended_ || client_->link().backed_up() || outbox_.bytes() > backed_up_output) return false;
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
  const Display screen = display();
  for (; const auto mail = outbox_.front(); outbox_.pop()) {
    switch (mail->kind) {
      case Mail::Kind::line: client_->show(mail->text, screen); break;
      case Mail::Kind::message: client_->send_message(mail->text); break;
      case Mail::Kind::close: client_->close(); break;
      default: client_->prompt(mail->text, mail->kind == Mail::Kind::secret_prompt, screen);
    }
  }
  client_->flush();
  output_cut_ &= outbox_.bytes() > 0;
  return outbox_.bytes() > 0;
}

}  // namespace ilk
