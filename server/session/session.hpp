// One visit, from the greeting to the goodbye, on any transport. A Session only queues: what its client
// sends waits for its turn (scheduler.hpp), and what it is told waits for the end of the turn.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "server/accounts/accounts.hpp"
#include "server/session/client.hpp"
#include "server/session/mailbox.hpp"

namespace ilk {

class Scheduler;

class Session final : public ClientListener, public std::enable_shared_from_this<Session> {
 public:
  // While there is one, it is the prompt, and the next line is its answer.
  struct Question {
    std::string text;
    bool secret = false;
    std::function<void(Session&, std::string_view)> answer;
  };

  Session(Client& client, Scheduler& scheduler);

  void say(std::string_view line);
  void send_message(std::string_view message);
  void prompt(std::string_view text, bool secret);
  // Drops its input, takes it out of the world in its next turn, and closes after its output.
  void end(std::string_view reason = {});

  // Between these its lines wait, as for a password to be checked.
  void suspend() { suspended_ = true; }
  void resume();

  [[nodiscard]] bool ending() const { return ending_; }
  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] Display display() const;
  [[nodiscard]] bool speaks_gmcp() const { return client_ != nullptr && client_->terminal().gmcp; }
  // Null once the connection is gone.
  [[nodiscard]] Client* client() const { return client_; }

  void typed(const std::optional<std::string>& line) override;
  void received(std::string_view message) override;
  void input_ended() override;
  void drained() override;
  void timed_out() override;
  void hung_up() override;

  std::optional<Character> character;  // once in the world
  std::string name;
  Account* account = nullptr;  // a guest has none
  std::size_t guest_number = 0;
  Preferences preferences;
  std::unique_ptr<Question> question;
  std::string last_prompt;
  TimePoint last_active;
  bool supports_login = false;   // GMCP's Char.Login
  bool supports_resume = false;  // and our own Ilk.Session

 private:
  friend class Scheduler;

  void take_in(Mail mail);
  void put_out(Mail mail);
  [[nodiscard]] bool has_work() const;
  void pop_input();
  // Gives whether some output is still held.
  bool deliver(Ticket durable);

  Client* client_;
  Scheduler& scheduler_;
  std::string address_;
  Mailbox inbox_;
  Mailbox outbox_;
  bool suspended_ = false;
  bool input_paused_ = false;
  bool input_ended_ = false;
  bool output_cut_ = false;
  bool ending_ = false;
  bool ended_ = false;
  bool owes_prompt_ = true;   // after a reply
  bool lost_prompt_ = false;  // after other output

  // The Scheduler's notes, and which of its lists hold this session.
  TimePoint rate_clock_;
  TimePoint flushed_at_;
  int slow_turns_ = 0;
  bool awaits_reply_ = true;
  bool queued_ = false;
  bool unsealed_ = false;
  bool unflushed_ = false;
  bool held_ = false;
};

}  // namespace ilk
