// Shares are counted in steps and the clock is driven by hand, so nothing here depends on real time.
#include <climits>

#include "support/catch.hpp"
#include "support/saved_game.hpp"

using ilk::time_a_second;
using ilk::testing::SavedGame;
using ilk::testing::TestWorld;

namespace {

using TimePoint = std::chrono::steady_clock::time_point;

const std::string yard = R"(
  atom creature, beacon
  atom rat is creature
  entity lamp is beacon
  field <beats creature>: int = 0
  field <chores creature>: int = 0
  field <flashes beacon>: int = 0
  field <rings>: int = 0
  <tick b:beacon>: b.flashes += 1
  <ring>: rings() += 1
  <toil turns:int>: for i in 1..turns do nil end
  <beats_and_chores>: [tally([c.beats for c in all(creature)]), tally([c.chores for c in all(creature)])]
)";

// As a server does: gives the clock a few slices, and no more.
void give_slices(ilk::Clock& clock, double seconds, int count) {
  clock.is_real = true;
  const auto target = static_cast<ilk::WorldTime>(seconds * time_a_second);
  while (count-- > 0 && !clock.run_until(target, TimePoint::min())) {
  }
}

void catch_up(ilk::Clock& clock, double seconds) { give_slices(clock, seconds, INT_MAX); }

std::string stopped(ilk::World& world) { return world.clock.report_stopped(); }

}  // namespace

TEST_CASE("a definition that keeps passing a limit is paused, and the others of its function go on") {
  const bool is_served = GENERATE(false, true);
  TestWorld ask(yard + "<tick c:creature>: c.beats += 1\n<tick rat>: while true do end");
  ask("for i in 1..300 do create(rat) end");
  ask.world.runtime.budget.limits.steps = 100'000;
  const auto go_to = [&](int second) {
    is_served ? catch_up(ask.world.clock, second) : void(ask("advance(1)"));
  };
  for (int second = 1; second <= 5; ++second) go_to(second);
  CHECK(ask("[lamp.flashes, min([r.beats for r in all(rat)])]") == "[5, 4]");
  CHECK(ask.reports.size() == 1);
  REQUIRE(ask.remarks.size() == 1);
  CHECK_HAS(ask.remarks[0], "paused <tick rat> at ", "w.ilk:14", "steps", "`resume tick`");
  CHECK_HAS(stopped(ask.world), "<tick rat> at ", "is paused: the limit of 100000 steps");

  CHECK(ask.world.clock.resume("ring") == "Nothing of `ring` is paused.");
  CHECK(ask.world.clock.resume("tick") == "Resumed 1 definition.");
  CHECK(stopped(ask.world).empty());
  go_to(6);
  CHECK(ask.remarks.size() == 2);

  ask("<tick r:rat>: r.chores += 1");
  CHECK(stopped(ask.world).empty());
  go_to(7);
  CHECK(ask("tally([r.chores for r in all(rat)])") == "[1: 300]");
}

TEST_CASE("a paused definition does not hand its entities to the next best") {
  TestWorld ask(yard + "<work c:creature>: c.beats += 1\n<work r:rat>: work(r)\n<period work>: 1");
  ask("for i in 1..5 do create(rat) end; create(creature)");
  ask("advance(4)");
  CHECK(ask("[c.beats for c in all(creature)]") == "[0, 0, 0, 0, 0, 4]");
  CHECK_HAS(stopped(ask.world), "<work rat>", "depth");
}

TEST_CASE("a limit that is passed now and then, or a mere error, pauses nothing") {
  TestWorld ask(yard + "<dive>: dive()\n<period dive>: 31\n<tick rat>: 1 / 0");
  ask("for i in 1..9 do create(rat) end; advance(200)");
  CHECK(stopped(ask.world).empty());
  CHECK(ask.reports.size() == 2);
}

TEST_CASE("a period that never gives an answer is paused like any other code") {
  TestWorld ask(yard + "<period ring>: while true do end");
  ask.world.runtime.budget.limits.steps = 10'000;
  CHECK(ask("advance(5); lamp.flashes") == "5");
  CHECK_HAS(stopped(ask.world), "<period ring>");
}

TEST_CASE("a slow definition holds up neither the clock, timers, nor other definitions on its own entities") {
  TestWorld ask(yard + "<tick c:creature>: c.beats += 1\n<tick r:rat>: do toil(1000000); r.chores += 1 end");
  ask("for i in 1..1000 do create(rat) end; after(1.5, ring); after(2.5, ring)");
  for (int second = 1; second <= 3; ++second) {
    give_slices(ask.world.clock, second, 15);
    CHECK(ask("[now(), lamp.flashes, rings()]") == fmt::format("[{0}.0, {0}, {1}]", second, second - 1));
    CHECK(ask("tally([r.beats for r in all(rat)])") == fmt::format("[{}: 1000]", second));
  }
  const int chores = std::stoi(ask("sum([r.chores for r in all(rat)])"));
  CHECK(chores > 20);
  CHECK(chores < 60);
  CHECK(stopped(ask.world).empty());

  ask.world.clock.scheduler.finish_systems();
  CHECK(ask("sum([r.chores for r in all(rat)])") == std::to_string(chores));
}

TEST_CASE("many slow definitions hold up a healthy one for about two calls each, and only once") {
  std::string code = yard;
  for (int i = 0; i < 10; ++i)
    code += fmt::format("atom k{0} is rat\n<tick r:k{0}>: do toil(1000000); r.chores += 1 end\n", i);
  TestWorld ask(code + "<tick c:creature>: c.beats += 1\nentity last is creature");
  ask("for k in kinds(rat) do for i in 1..500 do create(k) end end");
  while (ask("last.beats") == "0") give_slices(ask.world.clock, 1, 1);
  const int chores = std::stoi(ask("sum([r.chores for r in all(rat)])"));
  CHECK(chores < 27);
  while (ask("last.beats") == "1") give_slices(ask.world.clock, 2, 1);
  CHECK(ask("sum([r.chores for r in all(rat)])") == std::to_string(chores));
}

TEST_CASE("a long system that keeps its period keeps each call whole, and visits everyone once") {
  TestWorld ask(yard + R"(
    <tick r:rat>: do toil(20000); r.chores += 1 end
    <tick c:creature>: do c.beats += 1; if c.name == "odd" then fail "" end end
  )");
  ask(R"(for i in 1..300 do create(rat, [name: if i % 3 == 0 then "odd" end]); create(creature) end)");
  int slices = 0;
  for (; ask("lamp.flashes") == "0" || ask("all(creature)[-1].beats") == "0"; ++slices)
    give_slices(ask.world.clock, 1, 1);
  CHECK(slices < 150);
  CHECK(ask.world.clock.scheduler.has_work());
  catch_up(ask.world.clock, 1);
  CHECK(ask("beats_and_chores()") == "[[1: 500, 0: 100], [1: 200, 0: 400]]");
}

TEST_CASE("a system over pairs is split without losing or repeating a call") {
  TestWorld ask(yard + R"(
    <meet a:creature creature>: a.beats += 1
    <meet a:rat rat>: do toil(10000); a.chores += 1 end
    <period meet>: 10
  )");
  ask("for i in 1..25 do create(rat); create(creature) end");
  catch_up(ask.world.clock, 10);
  CHECK(ask("beats_and_chores()") == "[[25: 25, 50: 25], [25: 25, 0: 25]]");
}

TEST_CASE("a reload first finishes a run that is only long") {
  TestWorld ask(yard + "<tick c:creature>: c.beats += 1");
  ask("for i in 1..20000 do create(rat) end");
  give_slices(ask.world.clock, 1, 3);
  REQUIRE(ask("all(rat)[-1].beats") == "0");
  ask.world.clock.scheduler.finish_systems();
  CHECK(ask("tally([r.beats for r in all(rat)])") == "[1: 20000]");
}

TEST_CASE("one definition's timers hold up no others, and keep their own order") {
  TestWorld ask(yard + "field <done>: list = []\n<grind n:int>: do toil(300000); done() += [n] end");
  ask("for i in 1..40 do after(1, grind, i) end; after(1, ring); after(1.5, ring)");
  give_slices(ask.world.clock, 2, 60);
  CHECK(ask("[rings(), lamp.flashes, len(done()) < 35]") == "[2, 1, true]");
  CHECK(ask("due(grind, 40)") == "0.0");
  ask("cancel(grind, 39)");
  catch_up(ask.world.clock, 2);
  CHECK(ask("done() == [i for i in 1..40 if i != 39]") == "true");
}

TEST_CASE("a paused definition's timers are all kept, and run when there is new code") {
  SavedGame game(yard + "<gnaw c:creature>: c.beats += 1\n<gnaw r:rat>: gnaw(r)");
  game("for i in 1..10 do after(1, gnaw, create(rat)) end; after(2, gnaw, create(creature))");
  game("advance(5)");
  CHECK_HAS(stopped(game.world()), "<gnaw rat>", "with 10 of its timers due");
  CHECK(game("beats_and_chores()") == "[[0: 10, 1: 1], [0: 11]]");
  game.restart();
  game.edit(yard + "<gnaw r:rat>: r.chores += 1");
  CHECK(game("advance(0); tally([r.chores for r in all(rat)])") == "[1: 10]");
  CHECK(stopped(game.world()).empty());
}

TEST_CASE("a timer that doubles stops at its limit, stays there after a restart, and can be cancelled") {
  SavedGame game(yard + "<breed>: do after(0, breed); after(0, breed) end");
  game("after(0, breed); advance(2)");
  const std::size_t count = game.world().clock.timers.count();
  CHECK(count >= 100'001);
  CHECK(count <= 100'003);
  CHECK(game("lamp.flashes") == "2");
  CHECK_HAS(game.host.reports.at(0), "`breed` has reached the limit of 100000 timers");
  CHECK_HAS(stopped(game.world()), "<breed>");
  game.restart();
  game("advance(1)");
  CHECK(game.world().clock.timers.count() == count);
  CHECK(game("after(1, ring); cancel(breed); due(breed)").empty());
  CHECK(game.world().clock.timers.count() == 1);
}

TEST_CASE("a function may have a timer for each entity, and its quota more") {
  TestWorld ask(yard);
  ask.world.runtime.state.quota.limits.timers = 5;
  CHECK(ask("create(rat); for i in 1..7 do after(1, ring) end").empty());
  CHECK_HAS(ask("after(1, ring)"), "error: ", "limit of 5 timers");
  CHECK(ask("cancel(ring); after(1, ring)").empty());
}

TEST_CASE("a system that doubles its entities is stopped while there is still room for players") {
  TestWorld ask(yard + "<tick rat>: create(rat)");
  ask.world.runtime.state.quota.limits.entities = 1000;
  CHECK(ask("create(rat); advance(20); [len(all(entity)), lamp.flashes]") == "[900, 20]");
  CHECK_HAS(stopped(ask.world), "<tick rat>", "limit of 900 entities");
  CHECK(ask("for i in 1..100 do create(creature) end").empty());
  CHECK_HAS(ask("create(creature)"), "error: ", "limit of 1000 entities");
  ask("destroy(lamp)");
  CHECK(ask("create(creature); nil").empty());
}

TEST_CASE("past the limit of memory nothing can grow, but all else works") {
  TestWorld ask(yard + "field <pile creature>: list = []\nfield <bond creature creature>");
  ask("let r = create(rat, [name: \"Templeton\", pile: [1, 2]])");
  ask.world.runtime.state.quota.limits.megabytes = 1;
  CHECK_HAS(ask("for i in 1..100 do create(rat, [name: repeat(\"x\", 100000)]) end"),
            "error: ", "1 MB of memory");
  for (const char* growth : {"create(rat)", "r.name = repeat(\"x\", 500)", "r.pile += [3]",
                             "r.pile[0] = \"text\"", "bond(r, r) = 1", "after(1, ring)"}) {
    CAPTURE(growth);
    CHECK_HAS(ask(growth), "error: ", "1 MB of memory");
  }
  CHECK(ask("r.beats += 1; r.name = \"Tim\"; r.pile[0] = 5; r.pile = []; destroy(r); len(repeat(\"x\", "
            "9000))") == "9000");
}

TEST_CASE("equal errors in timers are reported once, and a failure that no one sees is remarked on once") {
  TestWorld ask(yard +
                "<slip n:int>: 1 / 0\n<balk int>: fail \"No such die.\"\n<tick rat>: fail "
                "\"Stuck.\"\n<shrug>: fail \"\"");
  ask("for i in 1..500 do after(1, slip, i); after(1, balk, i); create(rat) end; after(1, shrug); "
      "advance(3)");
  CHECK(ask.reports.size() == 1);
  REQUIRE(ask.remarks.size() == 2);
  CHECK_HAS(ask.remarks[0], "w.ilk:14", "`balk` failed", "No such die.");
  CHECK_HAS(ask.remarks[1], "w.ilk:15", "`tick` failed", "Stuck.");
  CHECK(stopped(ask.world).empty());
}

TEST_CASE("a failure is remarked on when its player has gone") {
  TestWorld ask(yard + "<disconnected beacon>: fail \"Stay.\"");
  const std::uint64_t lamp = ilk::Value(&ask.world.runtime.atom("lamp")).number();
  ask.world.connect(lamp);
  ask.world.disconnect(lamp);
  CHECK_HAS(ask.remarks.at(0), "w.ilk:13", "Stay.");
}

TEST_CASE("a repeating timer that an error ended outlasts a restart, and can be resumed") {
  SavedGame game(yard + R"(
    <forage r:rat>: do r.chores += 10 / r.beats; forage_later(r) end
    <forage_later r:rat>: after(1, forage, r)
  )");
  game("for i in 1..4 do forage_later(create(rat)) end; advance(3)");
  game.restart();
  CHECK_HAS(stopped(game.world()), "repeating timer forage(#", "and 3 more", "`resume forage`");
  CHECK(game("due(forage, all(rat)[0])").empty());

  game(
      "let rats = all(rat); for r in rats do r.beats = 10 end; destroy(rats[0]); cancel(forage, rats[1]); "
      "forage_later(rats[2])");
  CHECK_HAS(stopped(game.world()), "An error ended the repeating timer forage(#");
  CHECK(game.world().clock.resume("") == "Resumed 1 timer.");
  CHECK(game("advance(3); [r.chores for r in all(rat)]") == "[0, 3, 3]");
  CHECK(stopped(game.world()).empty());
}

TEST_CASE("timers of function values have a quota for each, and can be resumed if they repeat") {
  TestWorld ask(yard + R"(
    <breed>: for i in 1..2 do after(0, () -> breed()) end
    <chime n:int>: do print(n / rings()); after(1, () -> chime(n)) end
  )");
  ask.world.runtime.state.quota.limits.timers = 20;
  ask("breed(); advance(1)");
  CHECK_HAS(stopped(ask.world), "w.ilk:14 is paused");
  ask("rings() = 1; chime(6); rings() = 0; after(1, () -> 1 / rings()); advance(2); rings() = 2");
  CHECK_HAS(stopped(ask.world), "An error ended the repeating timer", "chime");
  CHECK(ask.world.clock.resume("function") == "Resumed 1 definition and 1 timer.");
  CHECK(ask("advance(1.5)") == "3\n3");
}

TEST_CASE("waiting calls that keep passing a limit are paused, and go on afterwards") {
  TestWorld ask(yard + "<nap r:rat>: do await pause(1); while rings() == 0 do end; r.chores += 1 end");
  ask.world.runtime.budget.limits.steps = 50'000;
  ask("for i in 1..10 do nap(create(rat)) end; advance(2)");
  CHECK_HAS(stopped(ask.world), "<nap", "with 10 of its timers due");
  ask("rings() = 1");
  CHECK(ask.world.clock.resume("nap") == "Resumed 1 definition.");
  CHECK(ask("advance(0); tally([r.chores for r in all(rat)])") == "[1: 10]");
}

TEST_CASE("a long advance is undone whole, and its journal does not grow with the time") {
  TestWorld ask(yard + "<tick c:creature>: c.beats += 1");
  ask("for i in 1..100 do create(rat) end");
  std::size_t journal_size = 0;
  ask.world.runtime.print = [&](std::string_view) { journal_size = ask.world.runtime.journal.size(); };
  CHECK(ask("advance(500); print(1); fail \"no\"") == "error: no");
  CHECK(journal_size < 110);
  CHECK(ask("[now(), all(rat)[0].beats]") == "[0.0, 0]");
}

TEST_CASE("a world's own advance is undone like any other code") {
  TestWorld ask(yard + "<advance n:int>: do rings() += 1; next(); fail \"no\" end");
  CHECK(ask("advance(5)") == "error: no");
  CHECK(ask("[now(), rings(), lamp.flashes]") == "[0.0, 0, 0]");
}
