// Any history equals itself after saving and loading, after a reload, and after export and loading.
#include "support/busy_game.hpp"
#include "support/catch.hpp"
#include "support/random_play.hpp"

using namespace ilk;
using namespace ilk::testing;

TEST_CASE("a random history is the same after saving, crashing and reloading") {
  const unsigned seed = GENERATE(range(1U, 13U));
  RandomPlay play(seed);
  SavedGame game(history_world);
  game.save();
  std::string on_disk = history_state(game.world());
  std::string history;
  for (int step = 0; step < 150; ++step) {
    const std::string entry = play.entry(game.world());
    history += entry + "  // " + game(entry) + "\n";
    INFO("seed " << seed << "\n" << history);
    const std::string state = history_state(game.world());
    const std::size_t event = play.below(30);
    if (event < 8 && game.save_a_little()) on_disk = state;
    if (event == 8) {
      history += "// crash\n";
      game.start();
      REQUIRE(history_state(game.world()) == on_disk);
    } else if (event == 9 || event == 10) {
      history += event == 9 ? "// restart\n" : "// reload\n";
      event == 9 ? game.restart() : game.reload();
      if (event == 9) on_disk = state;
      REQUIRE(history_state(game.world()) == state);
      REQUIRE((game.live.plan.empty() || game.live.plan.starts_with("lets these finish")));
    }
  }
}

TEST_CASE("a random history is the same after export and loading, and goes on the same") {
  const unsigned seed = GENERATE(range(1U, 41U));
  RandomPlay play(seed);
  SavedGame game(history_world);
  std::string history;
  for (unsigned step = 0; step < 20 + seed * 3; ++step) {
    const std::string entry = play.entry(game.world());
    history += entry + "  // " + game(entry) + "\n";
  }
  const std::string json = game.exported();
  INFO("seed " << seed << "\n" << history << json);
  SavedGame copy(TestWorld::Files{{"world/w.json", json}});
  REQUIRE(history_state(copy.world()) == history_state(game.world()));
  copy.restart();
  for (const char* entry : {"advance(2)", "for e in all(entity) do unset(note, e); unset(weight, e) end",
                            "for e in all(wet) do try detach(e, wet) end"}) {
    REQUIRE(history_state(copy.world()) == history_state(game.world()));
    game(entry);
    copy(entry);
  }
  REQUIRE(history_state(copy.world()) == history_state(game.world()));
}

TEST_CASE(
    "what batches and commands keep changing is all saved, however the saver's rounds fall among them") {
  const unsigned seed = GENERATE(range(1U, 7U));
  BusyGame game(seed);
  game.save();
  for (int step = 0; step < 150; ++step) {
    game.below(2) == 0 ? game.pass_a_second() : void(game.do_a_deed());
    const std::size_t event = game.below(20);
    if (event == 0) game.reload();
    bool is_saved = false;
    for (std::size_t slices = event % 5; slices > 0 && !is_saved; --slices) is_saved = game.save_a_little();
    if (!is_saved) continue;
    INFO("seed " << seed << "\n" << game.story);
    REQUIRE(state_of(*restore_world(game.host, game.saved(), game.options()).world, {}) ==
            state_of(game.world(), {}));
  }
  CHECK(game.batched_calls > 5000);
}
