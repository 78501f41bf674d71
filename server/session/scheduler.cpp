#include "server/session/scheduler.hpp"

#include <algorithm>

#include "server/net/event_loop.hpp"

namespace ilk {
namespace {

constexpr std::chrono::milliseconds turn_slice{2};
constexpr std::chrono::milliseconds slow_command{5};
// Quick commands between the slow ones do not buy a way back at once.
constexpr int slow_turns = 10;
// A write costs far more than a line. So one who has just had a write, and awaits no reply, gets the next
// lines together, and so meanwhile does everyone else. It leaves a busy loop room below a tenth of a second.
constexpr std::chrono::milliseconds gathering_time{90};
// Each gathering runs from its own first line, but those that would end this close together share a waking.
constexpr std::chrono::milliseconds gathering_slack{25};
// A player who has been quiet may use up this much of the rate in one go.
constexpr std::chrono::seconds rate_burst{1};

}  // namespace

Scheduler::Scheduler(EventLoop& loop, Ledger& ledger, Handler& handler, unsigned command_rate)
    : loop_(loop),
      ledger_(ledger),
      handler_(handler),
      command_interval_(command_rate == 0 ? Duration() : Duration(std::chrono::seconds(1)) / command_rate) {}

void Scheduler::wake(Session& session) {
  if (session.queued_ || !may_serve(session)) return;
  session.queued_ = true;
  (session.slow_turns_ > 0 ? slow_ : ready_).push_back(session.shared_from_this());
  request_turn();
}

void Scheduler::touch(Session& session) {
  if (!std::exchange(session.unsealed_, true)) unsealed_.push_back(&session);
  if (!(session.gathers_until_ && can_wait(session)) && !std::exchange(session.unflushed_, true))
    unflushed_.push_back(session.shared_from_this());
  request_turn();
}

Ticket Scheduler::settle() {
  const Ticket ticket = ledger_.ticket();
  for (Session* session : unsealed_) {
    session->outbox_.seal(ticket);
    session->unsealed_ = false;
  }
  unsealed_.clear();
  return ticket;
}

void Scheduler::durable(Ticket ticket) {
  durable_ = std::max(durable_, ticket);
  for (const Held& session : held_) {
    session->held_ = false;
    touch(*session);
  }
  held_.clear();
}

void Scheduler::drop_held() {
  durable(durable_);
  const auto drop = [this](Session& session) {
    session.outbox_.release(durable_);
    session.outbox_.drop_held();
    session.reply_bytes_ = 0;
  };
  for (const auto& [until, session] : gathering_) drop(*session);
  for (const Held& session : unflushed_) drop(*session);
}

bool Scheduler::may_serve(const Session& session) const {
  return session.has_work() &&
         (!holds_logins_ || session.ending_ || (session.character && !session.question));
}

void Scheduler::request_turn() {
  if (!std::exchange(turn_posted_, true)) loop_.post([this] { turn(); });
}

void Scheduler::turn() {
  if (!unsealed_.empty()) settle();
  serve_for_a_slice(ready_);
  flush();
  if (!slow_.empty() && !slow_resting_) serve_slow();
  turn_posted_ = false;
  if (!ready_.empty() || (!slow_.empty() && !slow_resting_)) request_turn();
}

void Scheduler::serve_slow() {
  const TimePoint start = std::chrono::steady_clock::now();
  const Duration took = serve_for_a_slice(slow_) - start;
  flush();
  if (took < slow_command) return;
  // Lines that came meanwhile are read and answered in this rest, before the next slow command.
  slow_resting_ = true;
  loop_.after(took / 2, [this] {
    slow_resting_ = false;
    request_turn();
  });
}

TimePoint Scheduler::serve_for_a_slice(std::deque<Held>& queue) {
  TimePoint now = std::chrono::steady_clock::now();
  const TimePoint deadline = now + turn_slice;
  while (!queue.empty() && now < deadline) now = serve(queue, now);
  return now;
}

TimePoint Scheduler::serve(std::deque<Held>& queue, TimePoint now) {
  const Held session = std::move(queue.front());
  queue.pop_front();
  if (may_serve(*session)) {
    session->awaits_reply_ = true;
    if (session->inbox_.bytes() == 0) session->end();
    if (!session->ending_) {
      if (!within_rate(session, now)) return now;
      session->is_replying_ = true;
      run_input(*session);
      session->is_replying_ = false;
    }
    if (session->ending_) finish(*session);
    settle();
    if (std::exchange(session->gathers_until_, std::nullopt)) session->outbox_.hold_as_one();
  }
  const TimePoint end = std::chrono::steady_clock::now();
  session->slow_turns_ = end - now > slow_command ? slow_turns : std::max(0, session->slow_turns_ - 1);
  session->queued_ = false;
  wake(*session);
  return end;
}

// Each command puts the session's own clock forward. When that is too far ahead, the session sleeps.
bool Scheduler::within_rate(const Held& session, TimePoint now) {
  const TimePoint clock = std::max(session->rate_clock_, now) + command_interval_;
  if (clock <= now + rate_burst) {
    session->rate_clock_ = clock;
    return true;
  }
  loop_.after(clock - now - rate_burst, [this, session] {
    session->queued_ = false;
    wake(*session);
  });
  return false;
}

void Scheduler::run_input(Session& session) {
  if (session.owes_prompt_) prompt(session, true);
  const Mail mail = *session.inbox_.front();
  input_ = mail.text;
  session.pop_input();
  handler_.handle(session, {mail.kind, input_});
  if (mail.kind == Mail::Kind::message) return;
  ++commands_;
  prompt(session, true);
}

void Scheduler::finish(Session& session) {
  handler_.depart(session);
  session.outbox_.push({Mail::Kind::close});
  session.ended_ = true;
  touch(session);
}

void Scheduler::prompt(Session& session, bool fresh) {
  if (!session.ending_ && !session.suspended_) handler_.prompt(session, fresh);
  session.owes_prompt_ = session.lost_prompt_ = false;
}

void Scheduler::flush() {
  const TimePoint now = std::chrono::steady_clock::now();
  renew_prompts(now);
  if (!unsealed_.empty()) settle();
  for (const Held& session : unflushed_) {
    session->unflushed_ = false;
    if (may_gather(*session, now)) {
      gather(session, now);
      continue;
    }
    const std::uint64_t waiting = session->outbox_.count();
    const bool waits_for_disk = session->deliver(durable_);
    if (waits_for_disk) hold(session);
    if (session->outbox_.count() < waiting) session->written_at_ = now;
    session->has_gathered_ &= waits_for_disk && session->written_at_ != now;
    session->awaits_reply_ &= waits_for_disk;
    wake(*session);
  }
  unflushed_.clear();
}

// A costly prompt, times everyone who heard a shout, must not stall the loop. A prompt may also send text to
// others, whose own prompts could answer it for ever; so those who join the list now get none.
void Scheduler::renew_prompts(TimePoint now) {
  bool in_time = true;
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
  for (std::size_t i = 0, count = unflushed_.size(); i < count; ++i) {
    Session& session = *unflushed_[i];
    // A screen reader would read the prompt aloud after every line of the room's chatter.
    const bool wanted = session.owes_prompt_ || (session.lost_prompt_ && !session.display().screen_reader);
    if (!wanted || may_gather(session, now)) continue;
    prompt(session, in_time || session.owes_prompt_);
    in_time = in_time && std::chrono::steady_clock::now() < now + turn_slice;
  }
}

bool Scheduler::can_wait(const Session& session) {
  return !session.awaits_reply_ && !session.has_gathered_ && session.outbox_.bytes() < backed_up_output;
}

bool Scheduler::may_gather(const Session& session, TimePoint now) const {
  return can_wait(session) && (!gathering_.empty() || now < session.written_at_ + gathering_time);
}

void Scheduler::hold(const Held& session) {
  if (!std::exchange(session->held_, true)) held_.push_back(session);
}

void Scheduler::gather(const Held& session, TimePoint now) {
  if (session->gathers_until_) return;
  session->gathers_until_ = now + gathering_time;
  gathering_.emplace_back(now + gathering_time, session);
  if (gathering_.size() == 1) await_gathered(now);
}

void Scheduler::await_gathered(TimePoint now) {
  loop_.after(gathering_.front().first - now, [this] { end_gatherings(); });
}

void Scheduler::end_gatherings() {
  const TimePoint now = std::chrono::steady_clock::now();
  if (!unsealed_.empty()) settle();
  for (; !gathering_.empty(); gathering_.pop_front()) {
    const auto& [until, session] = gathering_.front();
    if (session->gathers_until_ != until) continue;  // a reply has ended it
    if (until > now + gathering_slack) break;
    session->gathers_until_.reset();
    session->has_gathered_ = true;
    session->outbox_.hold_as_one();
    touch(*session);
  }
  if (!gathering_.empty()) await_gathered(now);
  flush();
}

}  // namespace ilk
