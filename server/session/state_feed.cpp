#include "server/session/state_feed.hpp"

#include "server/net/event_loop.hpp"

namespace ilk {
namespace {

constexpr std::chrono::milliseconds least_state_gap{50};
constexpr std::chrono::milliseconds sweep_period{100};
constexpr std::chrono::milliseconds sweep_slice{1};
constexpr int rest_after_sweeping = 19;  // times as long as it took
// Transient fields and the time itself change without being counted.
constexpr std::chrono::seconds longest_state_gap{1};

bool takes_state(const Session& session) {
  return session.character && session.speaks_gmcp() && !session.ending();
}

}  // namespace

StateFeed::StateFeed(EventLoop& loop, Game& game, const All& sessions)
    : loop_(loop), game_(game), sessions_(sessions) {
  loop_.after(sweep_period, [this] { sweep(); });
}

void StateFeed::accompany(Session& session) {
  if (!takes_state(session)) return;
  const TimePoint now = std::chrono::steady_clock::now();
  if (may_be_stale(session, now)) refresh(session, now);
}

void StateFeed::refresh(Session& session, TimePoint now) {
  session.state_read = {now, game_.change_count()};
  for (const std::string& message : game_.state(*session.character, session.wants_things))
    session.send_if_changed(message);
}

bool StateFeed::may_be_stale(const Session& session, TimePoint now) {
  if (!session.state_read) return true;
  const bool has_changed = session.state_read->changes != game_.change_count();
  return now - session.state_read->at >= (has_changed ? least_state_gap : longest_state_gap);
}

void StateFeed::sweep() {
  const TimePoint start = std::chrono::steady_clock::now();
  if (unswept_.empty()) {
    for (const auto& session : sessions_) {
      if (takes_state(*session) && may_be_stale(*session, start)) unswept_.push_back(session);
    }
  }
  Duration took{};
  for (; !unswept_.empty() && took < sweep_slice; unswept_.pop_back()) {
    if (const auto session = unswept_.back().lock()) accompany(*session);
    took = std::chrono::steady_clock::now() - start;
  }
  const Duration rest =
      std::max<Duration>(took * rest_after_sweeping, unswept_.empty() ? sweep_period : took);
  loop_.after(rest, [this] { sweep(); });
}

}  // namespace ilk
