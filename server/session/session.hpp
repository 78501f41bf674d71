// One visit, from the greeting to the goodbye, on any transport. A Session only queues: what its client
// sends waits for its turn (scheduler.hpp), and what it is told waits for the end of the turn.
//
// A session that has a Visit outlasts its client for a while, and may be given another.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/session/client.hpp"
#include "server/session/game.hpp"
#include "server/session/visit.hpp"

namespace ilk {

class Scheduler;

class Session final : public ClientListener, public std::enable_shared_from_this<Session> {
 public:
  // While there is one, it is the prompt, and the next line is its answer. An empty line gives up.
  struct Question {
    std::string text;
    bool secret = false;
    bool is_retry = false;  // then a login typed afresh is taken as that
    std::function<void(Session&, std::string_view)> answer;
    std::string to_repeat;  // the answer to the question before, if this asks for it again
  };
  // What its questions are for, so that the next program can put them again.
  struct Errand {
    enum class Kind : std::uint8_t { none, connect, find_name, create, give_password, replace_password };

    Kind kind = Kind::none;
    std::string subject;  // a name; or the hash of the password that was given, and is to be replaced
  };
  struct StateReading {
    TimePoint at;
    std::uint64_t changes = 0;
  };

  Session(Client& client, Scheduler& scheduler, Game& game);
  // To unpack. It hears nothing before `go_on`.
  Session(Scheduler& scheduler, Game& game) : client_(nullptr), scheduler_(scheduler), game_(game) {}
  void go_on(Client* client, Parcel& parcel);

  // As the world has it, but never blank: an empty objection would be none.
  [[nodiscard]] std::string words_of(const Notice& notice) const;

  void say(std::string_view line);
  // Unless the world makes it empty.
  void say(const Notice& notice);
  void renew_prompt();
  void send_message(std::string_view message);
  // Unless the last message of that name was the same.
  void send_if_changed(std::string_view message);
  void prompt(std::string_view text, bool secret);
  void ask(Question asked) { question = std::make_unique<Question>(std::move(asked)); }

  // The verdict on a login, or on a change to an account. These two give whether there was an objection.
  bool turn_down(std::string_view objection);
  bool turn_down(const std::optional<Notice>& objection) {
    return objection && turn_down(words_of(*objection));
  }
  void approve();

  // Drops its input, takes it out of the world in its next turn, and closes after its output.
  void end(std::string_view reason = {});
  void end(const Notice& reason) { end(words_of(reason)); }

  // Between these its lines wait, as for a password to be checked.
  void suspend() { suspended_ = true; }
  void resume();

  // Closes the connection at once, and leaves the session as it is.
  void dismiss_client(std::string_view reason);
  // The other session ends. What waited to be run or sent here is dropped.
  void take_client_of(Session& other);
  // Tells the page where the Visit stands, and sends again the lines after those that it has `seen`.
  void replay(std::uint64_t seen, std::optional<std::uint64_t> ran_earlier);

  [[nodiscard]] bool ending() const { return ending_; }
  [[nodiscard]] bool has_departed() const { return ended_; }
  [[nodiscard]] bool is_suspended() const { return suspended_; }
  [[nodiscard]] const std::string& address() const { return address_; }
  [[nodiscard]] Display display() const;
  [[nodiscard]] bool speaks_gmcp() const { return client_ != nullptr && client_->terminal().gmcp; }
  [[nodiscard]] bool has_forms() const { return client_ != nullptr && client_->terminal().has_forms; }
  // The far future while it has a client.
  [[nodiscard]] TimePoint cut_off_at() const { return cut_off_at_; }
  // Null once the connection is gone.
  [[nodiscard]] Client* client() const { return client_; }

  void typed(const std::optional<std::string>& line) override;
  void received(std::string_view message) override;
  void input_ended() override;
  void drained() override;
  void timed_out() override;
  void hung_up() override;
  // Sessions::readmit unpacks the rest of what this packs.
  void carry(Parcel& parcel) override;

  std::optional<Character> character;  // once in the world
  std::string name;
  Account* account = nullptr;  // a guest has none
  std::size_t guest_number = 0;
  Preferences preferences;
  std::unique_ptr<Question> question;
  Errand errand;
  std::string last_prompt;
  TimePoint last_active;
  std::unique_ptr<Visit> visit;
  std::optional<StateReading> state_read;  // nothing if it is due now
  bool supports_login = false;             // GMCP's Char.Login
  bool awaits_verdict = false;             // on a request that came as a message
  bool wants_things = false;               // GMCP's Ilk.Things
  bool may_return = false;                 // it was cut short, so its token still holds

 private:
  friend class Scheduler;

  // Gives whether it differs from the last of its name.
  bool note_sent(std::string_view message, bool must_remember);
  void let_go_of_client();
  void take_in(Mail mail);
  void put_out(Mail mail);
  [[nodiscard]] bool has_work() const;
  void pop_input();
  // Gives whether some output is still held.
  bool deliver(Ticket durable);

  Client* client_;
  Scheduler& scheduler_;
  Game& game_;
  std::string address_;
  Mailbox inbox_;
  Mailbox outbox_;
  std::size_t reply_bytes_ = 0;                            // of the outbox: those that answer its own input
  std::uint64_t stale_output_ = 0;                         // items that were meant for an earlier client
  std::vector<std::pair<std::size_t, std::size_t>> sent_;  // hashes: a name, and its last message
  TimePoint cut_off_at_ = TimePoint::max();
  bool is_replying_ = false;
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
  TimePoint written_at_;
  std::optional<TimePoint> gathers_until_;
  int slow_turns_ = 0;
  bool awaits_reply_ = true;
  bool queued_ = false;
  bool unsealed_ = false;
  bool unflushed_ = false;
  bool held_ = false;
  bool has_gathered_ = false;  // so it waits for nothing but the disk
};

}  // namespace ilk
