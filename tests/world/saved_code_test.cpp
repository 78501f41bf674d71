#include "support/catch.hpp"
#include "support/saved_game.hpp"

using namespace ilk;
using namespace ilk::testing;

namespace {

const std::string belfry = R"(
atom bell
entity tom is bell
field <rung bell>: int = 0
field <rule>
)";

const std::string toll = R"(<toll b:bell n:int>: for i in 1..n do
  await pause(1)
  b.rung += 1
end
)";

}  // namespace

TEST_CASE("a call finishes on the code that it began with, and a load says so") {
  SavedGame game(belfry + toll);
  game("toll(tom, 4); advance(1)");
  CHECK(game.edit("// moved down\n" + belfry + toll).empty());
  CHECK_HAS(game.edit(belfry + "<toll b:bell>: b.rung += 100"), "finish on the code that they began with",
            "toll(tom, 4)");
  CHECK(game("advance(1); toll(tom); tom.rung") == "102");
  game.restart();
  CHECK(game("advance(1); tom.rung") == "103");
  CHECK(SavedGame(TestWorld::Files{{"world/w.json", game.exported()}})("advance(9); tom.rung") == "104");
  CHECK(game("advance(9); tom.rung") == "104");
}

TEST_CASE("code is saved once, however many values hold it") {
  SavedGame game(belfry + toll);
  game("for i in 1..50 do toll(create(bell), 2); after(1, () -> i) end");
  game.save();
  CHECK(game.saved().code.size() == 2);
}

TEST_CASE("a function with waiting calls is not dropped unless it is retired") {
  SavedGame game(belfry + "atom toll\n" + toll);
  game("toll(tom, 4)");
  CHECK_HAS(game.edit(belfry), "the waiting call toll(tom, 4)", "retire toll");
  CHECK_HAS(game.edit(belfry + "atom toll"), "the waiting call toll(tom, 4)", "retire toll");
  game.edit(belfry + "retire toll");
  CHECK(game("[waiting(tom), advance(9), tom.rung]") == "[[], nil, 0]");
}

TEST_CASE("saved code follows a rename") {
  SavedGame game(belfry + toll);
  game("toll(tom, 2); rule() = () -> tom.rung");
  game.edit(R"(
    atom gong
    entity ben is gong
    field <struck gong>: int = 0
    field <rule>
    <strike gong int>: nil
    rename bell to gong, tom to ben, rung to struck, toll to strike
  )");
  game.restart();
  CHECK(game("[waiting(ben), advance(9), rule()()]") == "[[strike], nil, 2]");
}

TEST_CASE("a call goes on until it reaches a name that has gone, and is then logged") {
  const std::string peal =
      "<peal>: do\n await pause(1)\n tom.rung = [loose: 1].loose\n await pause(1)\n echo(gone)\nend\n";
  SavedGame game(belfry + peal + "atom gone\n<echo any>: nil");
  game("peal()");
  game.edit(belfry + "<peal>: nil");
  CHECK(game("advance(9); tom.rung") == "1");
  REQUIRE(game.host.reports.size() == 1);
  CHECK_HAS(game.host.reports[0], "w.ilk:10: this code was saved when there was a `echo`", "in <peal>");
}

TEST_CASE("keys that only an assignment makes are saved, and known to saved code") {
  SavedGame game(
      belfry +
      "<note>: do let m = [:]; m.first = 1; rule() = m; await pause(1); m.second = 2; rule() = m end");
  game("note()");
  game.edit(belfry + "<note>: nil");
  game.restart();
  CHECK(game("rule()") == "[first: 1]");
  CHECK(game("advance(1); rule()") == "[first: 1, second: 2]");
}

TEST_CASE("a question outlasts a restart and an export, and is not asked twice") {
  SavedGame game(belfry + R"(<connected b:bell>: b.rung = int(await next_line(b, "n? ", "Count!")))");
  game.world().connect(1);
  game.restart();
  SavedGame exported(TestWorld::Files{{"world/w.json", game.exported()}});
  for (SavedGame* each : {&game, &exported}) {
    each->host.sent = "";
    each->world().connect(1);
    CHECK(each->host.sent == "Count!\n");
    CHECK(each->world().prompt(1).as_string() == "n? ");
    each->world().input(1, "7");
    CHECK((*each)("[tom.rung, waiting(tom)]") == "[7, []]");
  }
}

TEST_CASE("a copy keeps its original's lines through edits, and after that is destroyed") {
  SavedGame game(belfry + "extend tom with name: \"Tom {self.rung}\" end");
  game("rule() = copy(tom); rule().rung = 2; destroy(tom)");
  game.restart();
  CHECK(game("rule().name") == R"("Tom 2")");
  CHECK(SavedGame(TestWorld::Files{{"world/w.json", game.exported()}})("rule().name") == R"("Tom 2")");
  game.edit(belfry + "extend tom with name: \"Old Tom {self.rung}\" end");
  CHECK(game("rule().name") == R"("Old Tom 2")");
}

TEST_CASE("a copy keeps what the console defined of its original, once that is destroyed") {
  SavedGame game(belfry);
  game("entity ben is bell with rung: 7 end");
  game("create(bell)");
  game("<rung #3>: 9");
  game("rule() = [copy(ben), copy(#3)]; destroy(ben); destroy(#3)");
  const std::string rung = "[b.rung for b in rule()]";
  for (int restarts = 0; restarts < 2; ++restarts) {
    game.restart();
    CHECK(game(rung) == "[7, 9]");
  }
  CHECK(SavedGame(TestWorld::Files{{"world/w.json", game.exported()}})(rung) == "[7, 9]");
}

// The values of a frame are saved by their order, so this export must go on as it does now in every release.
TEST_CASE("frames are laid out as they always were") {
  const std::string sample =
      (std::stringstream() << std::ifstream(ILK_SOURCE_DIR "/tests/world/stores/waiting.json").rdbuf()).str();
  SavedGame game(TestWorld::Files{{"world/w.json", sample}});
  CHECK(game("advance(99); results()") ==
        R"([5, "next!", 5, 42, [1: ["aa", "bb"], 2: ["cc", "dd"]], [tom, 11, "a5b", 9]])");
  CHECK(game.host.reports.empty());
}

TEST_CASE("a closure that was damaged in an export is an error when it runs") {
  SavedGame game(belfry + toll);
  game("toll(tom, 2)");
  const std::string json = game.exported();
  const auto [from, to] = GENERATE(
      table<std::string, std::string>({{"routine(1, 1)", "routine(1, 7)"},
                                       {"tom, 2, 1, 2", "tom, 2, 1"},
                                       {"tom, 2, 1, 2", "tom, 2, nil, 2"},
                                       {"\"<toll b:bell n:int>: for", "\"<toll b:bell n:int>: try for"},
                                       {"\"<toll b:bell n:int>: for", "\"(("}}));
  CAPTURE(from, to, json);
  REQUIRE(json.find(from) != std::string::npos);
  SavedGame damaged(
      TestWorld::Files{{"world/w.json", std::string(json).replace(json.find(from), from.size(), to)}});
  CHECK(damaged("advance(9); tom.rung") == "0");
  CHECK_HAS(damaged.host.reports.at(0), "was saved in a form that can no longer run");
}
