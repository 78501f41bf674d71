// Random systems and loops give the same results in batches as in the plain mode.
#include <random>

#include "support/catch.hpp"
#include "support/saved_game.hpp"

using ilk::testing::SavedGame;
using ilk::testing::state_of;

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
class BatchAuthor {
 public:
  explicit BatchAuthor(unsigned seed) : random_(seed) {}

  std::string entry() {
    switch (below(16)) {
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
      case 7:
      case 8:
      case 9:
      case 10: return loop();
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

  // It is run twice, since a loop's first turns are made alone.
  std::string loop() {
    std::string text = join({"<survey>: do let motes = all(", who(), "); let total = ", pick({"0", "0.5"}),
                             "; let best = 0; let got = []; let seen = [:]; let grid = [[0, 0], [0, 0]]; ",
                             pick({"for e in motes do ", "for e in motes do ", "for e in reverse(motes) do ",
                                   "for e in [m.pal for m in motes] + motes do if not e then continue end; ",
                                   "for j in 0..len(motes) - 1 do let e = motes[j]; "})});
    for (int more = 1 + below(3); more > 0; --more) text += turn(1) + "; ";
    return text + "end; [total, best, got, seen, grid] end\n[survey(), survey()]";
  }

  std::string turn(int depth) {
    switch (below(depth > 0 ? 12 : 9)) {
      case 0:
      case 1: return join({"total", pick({" += ", " -= "}), below(2) == 0 ? whole(1) : number(1)});
      case 2:
        return join({"got += [", below(2) == 0 ? number(1) : pick({"e", "e.tag", "e.pal", "e.kit"}), "]"});
      case 3: return join({"seen[", below(2) == 0 ? whole(0) : pick({"e.pal", "e.tag"}), "] = ", whole(1)});
      case 4: return join({"grid[e.n % 2][", pick({"0", "e.m % 2"}), pick({"] += ", "] = "}), whole(0)});
      case 5: return join({"best = ", pick({"max(best, ", "min(best, ", "("}), number(1), ")"});
      case 6:
        return join({"if e.n % 47 == ", digits(47), " then ",
                     pick({"break", "continue", "return got", "e.x = total", "total += len(got)", "got = []",
                           "total += total", "total *= 2", "grid[e.n] = 1"}),
                     " end"});
      case 7: return statement(1);
      case 8:
        return pick({"total += 1; got += [total]", "got += [1]; total += len(got)",
                     "seen[e.n % 3] = e.m; e.glee = seen[0] or 0"});
      case 9: return join({"if ", test(1), " then ", turn(0), " end"});
      case 10: return join({"if ", test(1), " then ", turn(0), " else ", turn(0), " end"});
      default: return join({"for k in ", pick({"e.kit", "1..2"}), " do ", turn(0), " end"});
    }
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

}  // namespace

TEST_CASE("batches change no result and nothing that is saved") {
  const unsigned seed = GENERATE(range(1U, 25U));
  BatchAuthor author(seed);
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
