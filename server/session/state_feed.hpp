// Keeps each GMCP client's gauges, room and panels true. Reads leave no trace, so nothing says whose state a
// transaction has changed: it is worked out again, and the Session sends what differs.
//
// That is done with each reply, with other output at most twenty times a second, and for everyone else in a
// sweep that takes a small share of the time however many they are.
#pragma once

#include <memory>
#include <unordered_set>
#include <vector>

#include "server/session/game.hpp"
#include "server/session/session.hpp"

namespace ilk {

class EventLoop;

class StateFeed {
 public:
  using All = std::unordered_set<std::shared_ptr<Session>>;

  StateFeed(EventLoop& loop, Game& game, const All& sessions);

  // For a session that is about to be sent its output.
  void accompany(Session& session);

 private:
  void refresh(Session& session, TimePoint now);
  [[nodiscard]] bool may_be_stale(const Session& session, TimePoint now);
  void sweep();

  EventLoop& loop_;
  Game& game_;
  const All& sessions_;
  std::vector<std::weak_ptr<Session>> unswept_;
};

}  // namespace ilk
