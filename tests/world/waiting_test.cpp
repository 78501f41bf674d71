#include "support/cases.hpp"

using ilk::testing::check_cases;
using ilk::testing::TestWorld;

namespace {

const std::string cloister = R"(
  atom person, ritual
  entity ann, bob is person
  field <gold person>: int = 0
  <later x:any>: do await pause(1); x end
)";

// Ann and Bob are playing.
class Cloister : public TestWorld {
 public:
  explicit Cloister(const std::string& source) : TestWorld(cloister + source) {
    INFO(errors);
    REQUIRE(errors.empty());
    world.connect(ann);
    world.connect(bob);
  }

  std::string type(std::uint64_t who, std::string_view line) {
    world.input(who, line);
    return std::exchange(sent, "");
  }
  std::string prompt(std::uint64_t who) { return world.prompt(who).as_string(); }

  static constexpr std::uint64_t ann = 1;
  static constexpr std::uint64_t bob = 2;
};

}  // namespace

TEST_CASE("an await may stand wherever a value may, and all around it lasts") {
  const auto [code, expected] = GENERATE(table<std::string, std::string>({
      {R"("a{1}{await later(2):03}{await later("c")}")", "a1002c"},
      {"[1, await later(2), [k: await later(3)], 4 + await later(1) * 2]", "[1, 2, [k: 3], 6]"},
      {"[x * await later(y) for x in 1..2 for y in [3, 4] if await later(y > 3)]", "[4, 8]"},
      {R"([k: await later(v) for k, v in ["a": 1, "b": 2]])", R"(["a": 1, "b": 2])"},
      {R"(do let t = ""; for c in "aé" do t = await later(c) + t end; t end)", "éa"},
      {"do let n = 0; while await later(n < 3) do n += await later(1) end; n end", "3"},
      {"do let a = 1; let b = 2; for i in 1..2 do b += a; await pause(0) end; b end", "4"},
      {"do let a = 1; a + await later(do a = 5; 2 end) end", "3"},
      {"do let m = [a: [0]]; m.a[await later(0)] += await later(2); m end", "[a: [2]]"},
      {"do let [a, b] = await later([1, 2]); await pause(1); (() -> a + b)() end", "3"},
      {"do let [f, n] = [later, 2]; max(await f(1), await apply(later, [3]), await n.later) end", "3"},
      {"if await later(false) then 1 elif nil or await later(true) then await later(2) end", "2"},
      {"do await apply(pause, [1]); await len([1]) end", "1"},
      {"do (await later(ann)).gold += 2; ann.gold end", "2"},
  }));
  CAPTURE(code);
  Cloister ask("<show>: print(" + code + ")");
  CHECK(ask("show()").empty());
  CHECK(ask("advance(20)") == expected);
  CHECK(ask("print(" + code + "); nil").empty());
  CHECK(ask("ann.gold = 0; advance(20)") == expected);
  CHECK(ask.reports.empty());
}

TEST_CASE("an assignment reads what it changes after the wait") {
  Cloister ask("<earn>: ann.gold += await later(1)");
  CHECK(ask("earn(); earn(); ann.gold = 10; advance(1); ann.gold") == "12");
}

TEST_CASE("await is refused where it could not work") {
  const auto errors = [](const std::string& source) { return TestWorld(cloister + source).errors; };
  CHECK_HAS(errors("<f>: pause(1)"), "6:6: error: `pause` waits, so it must be called as `await pause(…)`",
            "^");
  CHECK_HAS(errors("<f p:person>: p.next_line(\"?\")"), "`next_line` waits");
  CHECK_HAS(errors("<f>: try do await later(1) end"), "inside `try`");
  CHECK_HAS(errors("<f>: () -> await later(1)"), "a function value cannot `await`");
  CHECK_HAS(errors("<gold ann>: await later(1)"), "the field `gold`");
  CHECK_HAS(errors("<f x:any>: await x"), "stands before a call");
  CHECK_HAS(errors("<f>: await 3"), "as in `await pause(1)`");
  CHECK_HAS(Cloister("also <later any>: 1 + next()")("later(1)"), "write `await next(…)`");

  Cloister ask(
      "<hands_on>: later(1)\n<uses>: print(await hands_on())\n<text bob>: later(\"Bob\")\n"
      "<after_a_wait>: do await pause(1); later(1) end\n<uses_later>: print(await after_a_wait())");
  check_cases(ask, {{"1 + later(1)", "error: write `await later(…)`"},
                    {"[hands_on()]", "error: write `await later(…)`"},
                    {"uses()", "error: write `await later(…)`"},
                    {"sort([1], later)", "error: write `await later(…)`"},
                    {"\"{bob}\"", "error: write `await later(…)`"},
                    {"apply(pause, [1])", "error: must be called as `await pause(…)`"},
                    {"await pause(-1)", "error: a pause must be a number of seconds"},
                    {"await next_line(person)", "error: takes a player"},
                    {"hands_on(); true and later(1); try later(1); interrupt(later)", "3"},
                    {"uses_later(); advance(1)", ""}});
  CHECK_HAS(ask.reports.at(0), "write `await later(…)`");
}

TEST_CASE("a load warns where the value of a call that must wait is used at once") {
  const auto warnings = [](const std::string& code) {
    return TestWorld(cloister + "atom f\n<mixed int>: await later(1)\n<mixed text>: 1\n<f>: " + code)
        .warnings;
  };
  CHECK_HAS(warnings("do let x = later(1); x end"), "9:17: warning: `later` waits", "`await later(…)`");
  CHECK_HAS(warnings("later(later(1))"), "9:12: warning: `later` waits");
  CHECK(warnings("do later(1); try later(2); true and later(mixed(\"a\")); 1 + await later(3); later(4) end")
            .find("waits") == std::string::npos);
}

TEST_CASE("each definition of a hook and each call of a system waits by itself") {
  Cloister ask(R"(
    atom bell is hook
    <bell p:person>: do await pause(2); print("first {p}") end
    <bell p:person>: do print("second"); await pause(1); print("second {p}") end
    <stir p:person>: do await pause(1); p.gold += 1 end
  )");
  CHECK(ask("await bell(ann); print(\"on\")") == "second\non");
  CHECK(ask("advance(2)") == "second ann\nfirst ann");
  CHECK(ask("run_system(stir); after(1, stir, bob); advance(2); [ann.gold, bob.gold]") == "[1, 2]");
}

TEST_CASE("next() goes on after a wait, even if the definition has stopped applying") {
  Cloister ask(R"(
    aspect slow
    <speak p:slow n:int>: do await pause(1); "slowly " + await next(p, n + 1) end
    <speak p:person n:int>: do await pause(1); "{n} " + next() end
    <speak any any>: "end"
  )");
  ask("attach(ann, slow); attach(bob, slow)");
  ask("print(await speak(ann, 1))");
  ask("print(await speak(bob, 5))");
  CHECK(ask("detach(bob, slow); advance(2)") == "slowly 2 end\nslowly 6 end");
}

TEST_CASE("a call ends with its actor or an argument, and by interrupt") {
  Cloister ask(R"(
    atom chant, hum is ritual
    <chant p:any>: do await pause(1); print("chant") end
    <hum p:person>: await chant(p)
    <doomed p:person>: do await pause(1); destroy(p); print("last"); await pause(1); print("never") end
    <watch>: do let x = create(person); destroy(x); await pause(1); await chant(x) end
  )");
  check_cases(
      ask,
      {{"hum(ann); chant(ann); later(ann); chant(bob); waiting(ann)", "[hum, chant, later]"},
       {"[interrupt(ann, ritual), waiting(ann), interrupt(nil, any), waiting(nil)]", "[2, [later], 0, []]"},
       {"[try do interrupt(any); fail 1 end, waiting(bob), interrupt(any)]", "[false, [chant], 2]"},
       {"interrupt(ann)", "error: write interrupt(e, any)"},
       {"let x = create(person); hum(x); destroy(x); advance(5)", ""},
       {"doomed(create(person)); advance(5)", "last"},
       {"watch(); advance(5)", "chant"}});
  CHECK(ask.reports.empty());
}

TEST_CASE("a failure or an error ends a call, and undoes only its stretch") {
  Cloister ask(R"(
    atom slip, trip is verb
    <slip>: do actor.gold += 1; await later(1); actor.gold += 10; fail "It slips." end
    <trip>: do await later(1); send(actor, "lost")
      1 / 0 end
  )");
  ask.type(Cloister::ann, "slip then trip");
  CHECK(ask("waiting(ann)") == "[slip, trip]");
  CHECK(ask("advance(5); [ann.gold, waiting(ann)]") == "[1, []]");
  CHECK(ask.sent == "It slips.\nSomething went wrong, so nothing happened.\n");
  CHECK_HAS(ask.reports.at(0), "w.ilk:10: division by zero", "in <trip>");
}

TEST_CASE("questions take lines and prompts in turn, and stand after a failure") {
  Cloister ask(R"(
    atom enrol, wave, quit is verb
    <wave>: send(actor, "wave")
    <quit>: send(actor, "bye")
    <count p:person>: int(await next_line(p, "n? ", "Count!")) or fail "Digits."
    <enrol>: do let n = await count(actor); actor.gold = 10 / n; if n > 5 then fail "Too many." end end
    <quiz p:person topic:text>: send(p, topic + await next_line(p, topic, "On {topic}"))
    <connected ann>: quiz(ann, "z")
  )");
  constexpr auto ann = Cloister::ann;
  CHECK(ask.prompt(ann) == "z");
  ask.sent = "";
  ask.world.disconnect(ann);
  ask.world.connect(ann);
  CHECK(ask.type(ann, "") == "On z\nz\n");
  CHECK(ask.prompt(ann) == "> ");

  CHECK(ask.type(ann, "wave then enrol then wave") == "wave\nCount!\n");
  CHECK(ask.type(Cloister::bob, "enrol") == "Count!\n");
  ask(R"(quiz(ann, "a"); quiz(ann, "a"); quiz(ann, "b"); command(ann, "wave then wave"))");
  CHECK(ask.type(ann, "wave") == "wave\nwave\nDigits.\n");
  CHECK(ask.type(ann, "QUIT") == "bye\n");
  CHECK_HAS(ask.type(ann, "@what"), "I don't know");
  CHECK(ask.prompt(ann) == "n? ");
  CHECK(ask.type(ann, "9") == "Too many.\nOn a\n");
  CHECK(ask.type(ann, "1") == "a1\nOn b\n");
  CHECK(ask("[interrupt(ann, quiz), ann.gold]") == "[1, 0]");
  CHECK(ask.type(ann, "wave") == "wave\n");
  CHECK_HAS(ask.type(Cloister::bob, "0"), "Something went wrong");
  CHECK(ask("waiting(bob)") == "[]");

  CHECK(ask("for i in 1..100 do quiz(bob, \"{i}\") end").empty());
  CHECK_HAS(ask("quiz(bob, \"x\")"), "limit of 100 questions");
}

TEST_CASE("a question is its player's to interrupt, though the call has no such argument") {
  Cloister ask("<poll>: print(await next_line(ann))");
  CHECK(ask("poll(); [waiting(ann), waiting(bob), interrupt(ann, any), waiting(ann)]") ==
        "[[poll], [], 1, []]");
}

TEST_CASE("calls await one another only so deep, unless each ends in its await") {
  Cloister ask(R"(
    <deep n:int>: if n == 1 then await pause(1) else [await deep(n - 1)] end
    <again n:int>: do await pause(1); if n == 0 then "done" else await again(n - 1) end end
  )");
  CHECK(ask("deep(50)").empty());
  CHECK_HAS(ask("deep(51)"), "limit of depth 50");
  ask("print(await again(500))");
  CHECK(ask("advance(600)") == "done");
}

TEST_CASE("a timer may call a function value") {
  Cloister ask("<reward n:int>: p -> p.gold += n");
  check_cases(
      ask,
      {{"after(1, reward(1), ann); after(2, reward(2), ann); after(3, reward(4), ann); due(reward(2), ann)",
        "2.0"},
       {"cancel(reward(2), ann); after(1, () -> later(1)); advance(5); ann.gold", "5"},
       {"after(1, reward(1))", "error: takes 1 argument"}});
  CHECK(ask.reports.empty());
}

TEST_CASE("a world may have the new words for its own") {
  TestWorld ask(R"(
    atom await, also, function, pause, waiting, format, matches, real_time is verb
    aspect interrupt
    entity log is interrupt
    field <copy interrupt>: int = 3
    <pause also:int>: do let await = also; await + also end
    <await n:int>: n
    <next_line>: "{await(pause(1)):02}"
  )");
  check_cases(ask,
              {{"[next_line(), log.copy, log is interrupt, function is verb]", R"(["02", 3, true, true])"}});
}
