// Players take turns. In one turn of the loop each ready session runs one line, round and round for a couple
// of milliseconds; then everyone who was told anything gets it in one write, and the network is read again.
//
//   wake -> ready (or slow) -> serve -> settle -> flush -> the client
//                                                   `-> held for the disk, or gathering more
//
// A session whose command ran long goes to a second queue, from which one is served between turns. So however
// many runaway commands are waiting, another player waits for one at most.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "server/session/session.hpp"

namespace ilk {

class EventLoop;

class Scheduler {
 public:
  class Handler {
   public:
    virtual ~Handler() = default;
    virtual void handle(Session& session, Mail mail) = 0;
    // Unless it is to be `fresh`, the last prompt will do.
    virtual void prompt(Session& session, bool fresh) = 0;
    virtual void depart(Session& session) = 0;
  };

  Scheduler(EventLoop& loop, Ledger& ledger, Handler& handler, unsigned command_rate);

  // The session may have work to do.
  void wake(Session& session);
  // It has output.
  void touch(Session& session);

  // Ends a piece of work: its output will wait for its changes to be saved. Gives their ticket, or 0.
  Ticket settle();
  void durable(Ticket ticket);
  // No more tickets will become durable, so what waits for one is never sent.
  void drop_held();

  // Meanwhile the lines of those who are at the login or at a question wait. Wake each session afterwards.
  void hold_logins(bool holds) { holds_logins_ = holds; }

  // Whether every session has had its turn and its output.
  [[nodiscard]] bool idle() const {
    return !turn_posted_ && held_.empty() && gathering_.empty() && slow_.empty();
  }
  [[nodiscard]] std::uint64_t commands() const { return commands_; }

 private:
  using Held = std::shared_ptr<Session>;

  [[nodiscard]] bool may_serve(const Session& session) const;
  void request_turn();
  void turn();
  void serve_slow();
  // These take sessions from the front of the queue, and give the time afterwards.
  TimePoint serve_for_a_slice(std::deque<Held>& queue);
  TimePoint serve(std::deque<Held>& queue, TimePoint now);
  bool within_rate(const Held& session, TimePoint now);
  void run_input(Session& session);
  void finish(Session& session);
  void prompt(Session& session, bool fresh);
  void flush();
  void renew_prompts(TimePoint now);
  [[nodiscard]] static bool can_wait(const Session& session);
  [[nodiscard]] bool may_gather(const Session& session, TimePoint now) const;
  void hold(const Held& session);
  void gather(const Held& session, TimePoint now);
  void await_gathered(TimePoint now);
  void end_gatherings();

  EventLoop& loop_;
  Ledger& ledger_;
  Handler& handler_;
  Duration command_interval_;
  std::deque<Held> ready_;
  std::deque<Held> slow_;
  std::vector<Session*> unsealed_;  // all of which are also unflushed or gathering
  std::vector<Held> unflushed_;
  std::vector<Held> held_;
  std::deque<std::pair<TimePoint, Held>> gathering_;  // until then; a timer is set while there are any
  std::string input_;
  Ticket durable_ = 0;
  std::uint64_t commands_ = 0;
  bool turn_posted_ = false;
  bool slow_resting_ = false;
  bool holds_logins_ = false;
};

}  // namespace ilk
