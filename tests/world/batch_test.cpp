// What batches of calls and of turns take on, and what they must leave as it would be one by one.
#include <random>

#include "support/catch.hpp"
#include "support/saved_game.hpp"

using ilk::testing::TestWorld;

namespace {

// How many of the calls and turns that an entry makes are made in batches.
std::uint64_t batched_by(TestWorld& ask, const std::string& entry) {
  const std::uint64_t before = ask.world.runtime.vm.batched_calls;
  CHECK(ask(entry).empty());
  return ask.world.runtime.vm.batched_calls - before;
}

const std::string balls = R"(
  atom ball
  field <y ball>: int = 0
  field <lead ball>: ball
  field <sum_of>: real = 0
  <fill count:int>: for i in 1..count do create(ball, [y: i]) end
)";

}  // namespace

TEST_CASE("a batch multiplies and divides ints of any size as one call does") {
  const std::string op = GENERATE("*", "/", "%");
  const std::string near = GENERATE("0", "1073741824", "2147483648", "(-2147483648)", "4294967296");
  const std::string by = GENERATE("7", "(-7)", "1073741824", "(b.y - 700)", "(1073741725 + b.y)");
  TestWorld ask(balls + fmt::format(R"(
    field <got ball>: int = 0
    <worked b:ball>: ({} + b.y - 100) {} {}
    <work b:ball>: if b.y % 5 != 0 then b.got = worked(b) end)",
                                    near, op, by));
  ask("fill(200); for b in all(ball) do b.got = 1 end");
  CAPTURE(op, near, by);
  CHECK(batched_by(ask, "run_system(work)") == 200);
  CHECK(ask("[b.y for b in all(ball) if b.got != (if b.y % 5 != 0 then worked(b) else 1 end)]") == "[]");
}

TEST_CASE("a fault in a lane that has gone another way stops nothing") {
  TestWorld ask(balls + "<halve b:ball>: if b.y % 10 != 0 then b.y = int(100.0 / (b.y % 10)) end");
  ask("fill(600)");
  CHECK(batched_by(ask, "run_system(halve)") == 600);
  CHECK(ask("[b.y for b in slice(all(ball), 7, 11)]") == "[12, 11, 10, 100]");
}

TEST_CASE("a call that fails among a batch is undone alone, and the others are kept") {
  TestWorld ask(balls + "<tick b:ball>: do b.y += 1000; b.y += 1 / (b.y - 1300) end");
  ask("fill(600)");
  CHECK(batched_by(ask, "advance(1)") > 500);
  CHECK(ask("[b.y for b in all(ball) if b.y < 900]") == "[300]");
  REQUIRE(ask.reports.size() == 1);
  CHECK_HAS(ask.reports[0], "division by zero", "w.ilk:7");
}

TEST_CASE("a call sees what the calls before it wrote to other entities") {
  TestWorld ask(balls + "<chase b:ball>: if b.lead then b.y = b.lead.y end");
  ask("fill(600); let bs = all(ball); for i in 1..599 do bs[i].lead = bs[i - 1] end; run_system(chase)");
  CHECK(ask("tally([b.y for b in all(ball)])") == "[1: 600]");
}

TEST_CASE("a total is added up in the order of the calls") {
  TestWorld ask(balls + "<add b:ball>: if b.y % 2 == 0 then sum_of() += 1e16 / b.y else sum_of() += 0.7 end");
  ask("fill(600); sum_of() = 0; for b in all(ball) do add(b) end; let one_by_one = sum_of(); sum_of() = 0");
  CHECK(batched_by(ask, "run_system(add)") == 600);
  CHECK(ask("sum_of() == one_by_one") == "true");
}

TEST_CASE("a total that turns real, or overflows, does so at the right call") {
  TestWorld ask(balls + R"(
    field <loose>
    <add b:ball>: loose() += if b.y == 300 then 0.5 else 1 end
    <tick ball>: loose() += 1)");
  CHECK(ask("fill(600); loose() = 0; run_system(add); loose()") == "599.5");
  CHECK(ask("loose() = 9223372036854775807 - 599; advance(1); loose()") == "9223372036854775807");
  CHECK(ask.reports.size() == 1);
}

TEST_CASE("pairs keep their values as others come and go") {
  TestWorld ask("field <cell int int>: int = 0");
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::map<std::pair<std::int64_t, std::int64_t>, int> cells;
  const auto some = [&] { return std::array{0, -3, 1 << 20}[random() % 3] + std::int64_t(random() % 6) - 3; };
  for (int i = 1; i <= 3000; ++i) {
    const std::pair at{some(), some()};
    const int before = std::exchange(cells[at], random() % 2 == 0 ? i : 0);
    REQUIRE(ask(fmt::format("cell({}, {})", at.first, at.second)) == std::to_string(before));
    ask(cells[at] != 0 ? fmt::format("cell({}, {}) = {}", at.first, at.second, i)
                       : fmt::format("unset(cell, {}, {})", at.first, at.second));
  }
}

TEST_CASE("a built-in with an instruction of its own still gives way to a world's definition") {
  TestWorld ask(R"(<sum_up>: [len([1]), len("ab"), max(1, 2), abs(-2), "{3}"])");
  CHECK(ask("sum_up(); sum_up()") == R"([1, 2, 2, 2, "3"])");
  for (const char* definition : {"<len list>: 9", "<max int int>: 8", "<abs int>: 7", "<text int>: \"x\""})
    ask(definition);
  CHECK(ask("sum_up(); sum_up()") == R"([9, 2, 8, 7, "x"])");
}

TEST_CASE("a batch goes over lists, looks up texts and gives out a text") {
  TestWorld ask(balls + R"(
    field <parts ball>: list = []
    field <state ball>: text = "new"
    <weights>: ["new": 1, "old": 10]
    <age b:ball>: do
      for part in b.parts do b.y += part * weights()[b.state] end
      if b.y % 2 == 0 then b.state = "old" end
    end)");
  ask(R"(fill(600); for b in all(ball) do b.parts = [1 for i in 1..b.y % 3]; b.state = "new" end)");
  CHECK(batched_by(ask, "run_system(age); run_system(age)") == 1200);
  CHECK(ask("[[b.y, b.state] for b in slice(all(ball), 0, 3)]") ==
        R"([[12, "old"], [24, "old"], [3, "new"]])");
}

TEST_CASE("batches pay steps, and an endless loop among them meets the limit") {
  TestWorld ask(balls + "<lift b:ball>: b.y += 1\n<spin b:ball>: while b.y == 200 do end");
  ask("fill(600)");
  ask.world.runtime.budget.limits.steps = 20'000;
  CHECK_HAS(ask("for i in 1..20 do run_system(lift) end"), "limit");
  CHECK_HAS(ask("run_system(spin)"), "limit");
  CHECK(ask("sum([b.y for b in all(ball)])") == "180300");
}

TEST_CASE("a pair's value is not mistaken for that of an entity which had its record") {
  TestWorld ask("atom node\nfield <link node node>: int = 0\nentity a is node");
  CHECK(ask("try do link(a, create(node)) = 1; fail \"\" end; let b = create(node); link(a, b)") == "0");
  CHECK(ask("link(a, b) = 2; destroy(b); let c = create(node); [link(a, c), a.link(b)]") == "[0, nil]");
}

TEST_CASE("a loop's turns are made in batches, with its totals, lists and maps kept in order") {
  TestWorld ask(balls + R"(
    <survey>: do
      let total = 0
      let odd = []
      let by_rest = [:]
      for b in all(ball) do
        b.y *= 3
        if b.y % 2 == 0 then total -= 1e16 / b.y else total += 0.7; odd += [b.y] end
        by_rest[b.y % 7] = b.y
      end
      [total, odd, by_rest]
    end)");
  ask("fill(600)");
  CHECK(batched_by(ask, "let quickly = survey()") > 500);
  ask.world.runtime.vm.make_plain();
  CHECK(ask("for b in all(ball) do b.y /= 3 end; survey() == quickly") == "true");
}

TEST_CASE("a turn sees what the turns before it did to the locals") {
  TestWorld ask("");
  CHECK(ask("do let n = 0; let xs = []; for i in 1..600 do n += 2; xs += [n - i] end; sum(xs) end") ==
        "180300");
  CHECK(ask("do let xs = [0]; for i in 1..600 do xs += [xs[i - 1] + 1] end; xs[-1] end") == "600");
  CHECK(batched_by(ask, R"(
    let records = do
      let best = 0
      let count = 0
      for i in 1..9000 do
        if i / 1000 * sqrt(4.0) > best then best = i / 1000 * 2; count += 1 end
      end
      [best, count]
    end)") > 4000);
  CHECK(ask("records") == "[18, 9]");
}

TEST_CASE("a loop in batches is left at the right turn") {
  TestWorld ask(R"(
    <until n:int>: do
      let total = 0
      for i in 1..1000 do
        if i * i == n then break end
        if i * i == -n then return -total end
        if i % 2 == 0 then continue end
        total += 1
      end
      total
    end)");
  CHECK(ask("[until(250000), until(-490000), until(2)]") == "[250, -350, 500]");
  CHECK(
      ask("do let n = 0; for i in 9223372036854775807 - 99..9223372036854775807 do n += i % 2 end; n end") ==
      "50");
}

TEST_CASE("an error in a deferred change names its own line") {
  TestWorld ask(R"(<fill_in>: do
    let xs = [0 for i in 1..400]
    for i in 0..500 do
      let twice = i * 2 + i % 3 * 4
      xs[i] = twice
    end
  end)");
  CHECK_HAS(ask("fill_in()"), "w.ilk:5: the index 400 is out of range");
}

TEST_CASE("a loop in batches meets the limit of steps") {
  TestWorld ask("");
  ask.world.runtime.budget.limits.steps = 20'000;
  CHECK_HAS(ask("for i in 1..9223372036854775807 do let n = i * 2 + 1 end"), "limit");
}
