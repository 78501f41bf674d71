#include "server/session/crowd.hpp"

#include "support/catch.hpp"

using namespace std::chrono_literals;

namespace {

const ilk::TimePoint start = ilk::TimePoint() + 1h;

// After a second in which each of so many players has typed at that pace.
ilk::Crowd typing(int players, ilk::Duration gap) {
  ilk::Crowd crowd;
  for (ilk::TimePoint now = start; now < start + 1s; now += gap / players) crowd.note_line(now, now - gap);
  return crowd;
}

}  // namespace

TEST_CASE("only many players at a human pace are made to wait for each other") {
  CHECK(typing(150, 1s).is_at_ease(start + 1s));
  CHECK_FALSE(typing(100, 1s).is_at_ease(start + 1s));
  CHECK_FALSE(typing(1, 5ms).is_at_ease(start + 1s));
  CHECK_FALSE(typing(1000, 10ms).is_at_ease(start + 1s));
}

TEST_CASE("a crowd that has fallen silent is no longer waited for") {
  ilk::Crowd crowd = typing(800, 1s);
  CHECK_FALSE(crowd.is_at_ease(start + 2s));
  crowd.note_line(start + 2s, start);
  CHECK_FALSE(crowd.is_at_ease(start + 2s));
}
