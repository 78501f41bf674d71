// A mistake in a world must not leave a player who logs in nowhere.
#include "support/catch.hpp"
#include "support/test_world.hpp"

using ilk::testing::TestWorld;

namespace {

// Ann has been in the cellar, and has quit.
struct Cellar {
  Cellar() {
    ask.world.connect(ann);
    ask("move(all(player)[0], cellar)");
    ask.world.input(ann, "quit");
    ask.world.disconnect(ann);
    REQUIRE(where().empty());
  }

  std::string where() { return ask("all(player)[0].location"); }

  TestWorld ask{"use stock\nentity hall is room\nentity cellar is room"};
  std::uint64_t ann = ask.world.create_character("Ann")->number;
};

}  // namespace

TEST_CASE_METHOD(Cellar, "an error in the first look does not undo the arrival") {
  ask("<description r:cellar>: 1 / len(r.contents(item))");
  ask.world.connect(ann);
  CHECK_HAS(ask.reports.at(0), "zero");
  CHECK(where() == "cellar");
}

TEST_CASE_METHOD(Cellar, "after an error in `connected`, the player's first line brings them in") {
  ask("<connected p:entity>: 1 / len(p.contents)");
  ask.world.connect(ann);
  CHECK_HAS(ask.reports.at(0), "zero");
  ask.sent.clear();
  ask.world.input(ann, "look");
  CHECK_HAS(ask.sent, "ellar");
  CHECK(where() == "cellar");
}
