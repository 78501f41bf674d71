// Systems give the same results in batches, and by the VM's quick ways with numbers, as in the plain mode.
#include <random>

#include "support/catch.hpp"
#include "support/saved_game.hpp"

using ilk::testing::SavedGame;
using ilk::testing::state_of;
using ilk::testing::TestWorld;

namespace {

const std::string swarm = R"(
  atom mote, hub, phase
  atom spark is mote
  atom waxing, waning is phase
  aspect fast, slow
  atom stir is hook
  atom drift, meet, worth, rank
  atom merit is rank
  field <n mote>: int = 1
  field <m mote>: int = 2
  field <x mote>: real = 0.5
  field <loose mote>
  field <lit mote>: bool = false
  field <stage mote>: phase = waxing
  field <pal mote>: mote
  field <tie mote phase>: int = 0
  field <tag mote>: text = "a"
  field <kit mote>: list = [1, 2]
  field <book mote>: map = ["a": 1]
  field <hits hub>: int = 0
  field <load hub>: real = 0
  field <tolls>: int = 0
  field <log>: list = []
  transient field <glee mote>: int = 0
  entity centre is hub
  <rank mote>: 3
  <worth e:mote>: e.n % 5
  <worth fast>: next() * 2
  <worth e:slow&mote>: max(next(), e.m % 7)
  <table>: [4, 2.5, 7]
  <rates>: [waxing: 2, 1: 3]
  <some i:int>: do
    let motes = all(mote)
    if len(motes) > 0 then motes[i % len(motes)] end
  end
  <populate count:int>: do
    for i in 1..count do create(mote, [n: i, x: i / 4.0]) end
    for i in 1..18 do attach(create(spark, [m: -i, loose: i]), fast) end
    for i in 0..count + 17 do some(i).pal = some(i * i) end
    for i in 0..19 do some(i * 3).kit = [n * 1.5 for n in 1..i % 4]; some(i * 2).book = ["b": i]; some(i).tag = "b" end
    centre.hits = 0; centre.load = 0; tolls() = 0
  end
  <portrait>: [[e.glee, e.rank, e.merit] for e in all(mote)]
)";

// Writes code over a mote `e`, most of which a batch can run.
class SystemAuthor {
 public:
  explicit SystemAuthor(unsigned seed) : random_(seed) {}

  std::string entry() {
    switch (below(12)) {
      case 0: return join({"let e = some(", digits(99), "); ", block(2)});
      case 1:
        return pick({"attach(some(3), slow)", "for i in 20..39 do attach(some(i), slow) end",
                     "destroy(some(7))", "create(mote)"});
      case 2:
        return join({"<", pick({"tick", "stir"}), " e:", who(), ">: do ", block(2),
                     " end\nadvance(2); run_system(stir)"});
      case 3: return "try do advance(2); run_system(drift); run_system(stir); fail \"no\" end";
      case 4:
        return join({"<meet a:hub e:mote>: do a.", pick({"hits += ", "load -= "}), whole(1), "; ", block(1),
                     " end\nrun_system(meet)"});
      case 5:
        return join({"<meet a:spark e:spark>: if a != e and a.m < ", whole(1), " then ",
                     pick({"a.n += 1", "a.x += e.x", "e.m += a.m % 3", "a.glee += 1; e.glee += 2"}),
                     " end\nrun_system(meet)"});
      case 6: return join({"<tick e:", who(), ">: do ", block(2), " end\nadvance(3)"});
      default: return join({"<drift e:", who(), ">: do ", block(2), " end\nrun_system(drift)"});
    }
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string digits(int limit) { return std::to_string(below(limit)); }
  std::string pick(std::initializer_list<const char*> words) {
    return words.begin()[below(static_cast<int>(words.size()))];
  }
  std::string who() { return pick({"mote", "mote", "mote", "spark", "mote&fast"}); }

  // The parts are made one after another, since the order of a call's arguments is the compiler's.
  static std::string join(std::initializer_list<std::string> parts) {
    std::string text;
    for (const std::string& part : parts) text += part;
    return text;
  }

  std::string whole(int depth) {
    switch (below(depth > 0 ? 10 : 4)) {
      case 0: return pick({"0", "1", "3", "(-2)", "17"});
      case 1:
      case 2: return pick({"e.n", "e.m", "e.glee", "e.rank", "e.worth"});
      case 3:
        return pick({"(e.pal.m or 0)", "e.merit", "tolls() % 3", "tie(e, e.stage)", "centre.hits % 4",
                     "(rates()[e.stage] or 0)", "(e.book[\"a\"] or e.book[e.tag] or 2)", "len(table())"});
      case 4: return join({"(", whole(depth - 1), pick({" + ", " - ", " * "}), whole(depth - 1), ") % 50"});
      case 5:
        return join(
            {"(", whole(depth - 1), pick({" / 3", " % 4", " * 5", " - 1", " / (-2)", " % (e.n - 30)"}), ")"});
      case 6: return join({pick({"min(", "max("}), whole(depth - 1), ", ", whole(depth - 1), ")"});
      case 7: return join({pick({"int(", "floor(", "ceil(", "round("}), number(depth - 1), ")"});
      case 8: return join({pick({"abs(", "-(", "clamp(2, -1, "}), whole(depth - 1), ")"});
      default: return join({"(if ", test(depth - 1), " then ", whole(depth - 1), " else 2 end)"});
    }
  }

  std::string number(int depth) {
    switch (below(depth > 0 ? 8 : 3)) {
      case 0: return pick({"e.x", "e.x", "0.0", "1.5", "(e.pal.x or 1)", "table()[e.n % 3]"});
      case 1: return "e.x";
      case 2: return whole(depth);
      case 3:
      case 4:
        return join({"(", number(depth - 1), pick({" + ", " - ", " * 0.5 - ", " / 3 + ", " % 2.5 + "}),
                     number(depth - 1), ")"});
      case 5:
        if (below(3) == 0) return pick({"clamp(e.x, 1, 4.5)", "clamp(e.x, 1.0, 4.5)"});
        return join({pick({"min(", "max("}), number(depth - 1), ", ", number(depth - 1), ")"});
      case 6: return join({pick({"abs(", "-(", "real(", "sin(", "cos("}), number(depth - 1), ")"});
      default: return join({"sqrt(", pick({"e.x", "abs(e.x)", "abs(e.m)"}), ")"});
    }
  }

  std::string test(int depth) {
    switch (below(depth > 0 ? 5 : 4)) {
      case 0: return join({whole(depth), pick({" < ", " <= ", " == ", " != ", " > "}), whole(0)});
      case 1: return join({number(depth), pick({" < ", " >= ", " == "}), number(0)});
      case 2:
        return pick({"e.lit", "e.stage == waxing", "e is fast", "e.pal is spark", "e.pal", "e.pal == e",
                     "e.loose == nil", "e.tag == \"b\"", "e.kit == e.pal.kit", "e.loose == \"a\""});
      case 3: return join({"e.n % 20 == ", digits(20)});
      default: return join({"(", test(depth - 1), pick({" and ", " or not "}), test(0), ")"});
    }
  }

  std::string block(int depth) {
    std::string text = statement(depth);
    for (int more = below(3); more > 0; --more) text += "; " + statement(depth);
    return text;
  }

  // What a batch cannot do, or what goes wrong.
  std::string mishap() {
    return pick({"log() += [e.n]", "print(e.m)", "fail \"no\"", "destroy(e.pal)", "attach(e, slow)",
                 "create(spark)", "e.m = e.m * 4611686018427387904 % 9", "e.x = e.x * 1e308 * 4 % 2",
                 "e.n = 2.5", "e.stage = e", "e.loose = \"a\"", "unset(n, e)", "tie(e, e.stage) += 1",
                 "tie(e, waxing) = e.m", "(e.pal or e).m += 1",
                 "tolls() += 9223372036854775807; tolls() = 0"});
  }

  std::string statement(int depth) {
    switch (below(depth > 0 ? 13 : 8)) {
      case 0:
      case 1: return join({"e.", pick({"n", "m", "glee", "rank"}), pick({" = ", " += ", " -= "}), whole(2)});
      case 2: return join({"e.x", pick({" = ", " += ", " -= "}), number(2)});
      case 3: return pick({"e.n += 1", "e.m -= 2", "e.x *= 0.5", "e.x -= 0", "e.m = e.m % 9", "e.x = 3"});
      case 4:
        return join({"e.loose = ", below(2) == 0 ? number(1) : pick({"nil", "e.pal", "e.stage", "e.lit"})});
      case 5:
        return below(2) == 0
                   ? "e.lit = " + test(1)
                   : pick({"e.tag = \"b\"", "e.tag = e.pal.tag", "e.kit = table()", "e.loose = e.tag",
                           "e.stage = waning", "e.stage = waxing", "e.pal = e.pal.pal"});
      case 6: return join({pick({"tolls() += ", "centre.hits -= ", "centre.load += 0.1 * "}), whole(1)});
      case 7: return join({"if e.n % 23 == ", digits(23), " then ", mishap(), " end"});
      case 8:
      case 9: return join({"if ", test(1), " then ", block(depth - 1), " else ", block(depth - 1), " end"});
      case 10:
        return join({"for i in 1..", pick({"2", "e.m % 3"}), " do e.glee += i; ", block(depth - 1), " end"});
      case 11:
        if (below(2) == 0)
          return join({"for k in ", pick({"e.kit", "table()"}), " do e.x += k; ", block(depth - 1), " end"});
        return "do let k = e.n % 4; while k > 0 do k -= 1; e.x += k end end";
      default: return join({"do let held = ", number(1), "; ", block(depth - 1), "; e.x = held end"});
    }
  }

  std::mt19937 random_;
};

// What the lines give, print and report.
std::string seen_of(SavedGame& game, std::string_view lines) {
  std::string seen;
  while (!lines.empty()) {
    const std::string line(lines.substr(0, lines.find('\n')));
    lines.remove_prefix(std::min(lines.size(), line.size() + 1));
    seen += game(line) + "\n";
  }
  return seen + std::exchange(game.host.printed, "") + std::to_string(game.host.reports.size());
}

// How many of the calls that an entry makes are made in batches.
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

TEST_CASE("batches change no result and nothing that is saved") {
  const unsigned seed = GENERATE(range(1U, 21U));
  SystemAuthor author(seed);
  // One entity's own definitions take whole functions off the dispatch tables.
  const std::string world =
      swarm +
      (seed % 3 == 0 ? "entity odd is mote with m: 5 end\n<worth odd>: 9\n<drift odd>: print(1)" : "");
  SavedGame quick(world);
  SavedGame plain(world);
  plain.world().runtime.vm.make_plain();
  // Only in a long row does a path that has lost some lanes still work on all of them.
  const std::string populate = seed % 2 == 0 ? "populate(40)" : "populate(130)";
  REQUIRE(seen_of(quick, populate) == seen_of(plain, populate));
  constexpr int entries = 20;
  int errors = 0;
  for (int i = 0; i < entries; ++i) {
    const std::string entry = author.entry() + "\nportrait()";
    CAPTURE(seed, i, entry);
    const std::string seen = seen_of(quick, entry);
    REQUIRE(seen == seen_of(plain, entry));
    errors += seen.find("error") != std::string::npos ? 1 : 0;
    REQUIRE(state_of(quick.world(), {"rank", "merit"}) == state_of(plain.world(), {"rank", "merit"}));
    quick.save();
    plain.save();
  }
  CHECK(errors <= entries / 2);
  CHECK(quick.world().runtime.vm.batched_calls > 100);
  quick.restart();
  plain.restart();
  CHECK(state_of(quick.world(), {"rank", "merit"}) == state_of(plain.world(), {"rank", "merit"}));
}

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
