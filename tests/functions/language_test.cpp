#include <bitset>

#include "support/catch.hpp"
#include "support/test_world.hpp"

using ilk::testing::TestWorld;

namespace {

std::string times(int count, const std::string& piece) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

}  // namespace

TEST_CASE("a destroyed key keeps its entry, and still finds it") {
  TestWorld ask("entity a, b, c\nfield <m>");
  ask("m() = [(a): 10, (b): 20, ([c]): 30]; destroy(a); destroy(b); destroy(c)");
  CHECK(ask("[keys(m()), [m()[k] for k in m()], m()[nil]]") == "[[nil, nil, [nil]], [10, 20, 30], nil]");
  CHECK(ask("[values([:] + m()), [:] + m() == m(), values(without(m(), a))]") ==
        "[[10, 20, 30], true, [20, 30]]");
  CHECK(ask("m()[b] += 1; [values(m()), tally([a, b, nil])]") == "[[10, 21, 30], [(nil): 3]]");
}

TEST_CASE("assigned values are told from inherited ones") {
  TestWorld ask("atom x, y\nentity a, b, c\nfield <f any>: int = 1\nfield <g any any>\n<f c>: 2");
  ask("f(b) = 1; f(a) = nil; f(x) = 5; g(b, y) = 1; g(b, x) = 1; g(a, y) = 1");
  CHECK(ask("[is_assigned(f, e) for e in [a, b, c, x, y, 3]]") == "[true, true, false, true, false, false]");
  CHECK(ask("[assigned(f), assigned(g), assigned(x)]") == "[[[x], [a], [b]], [[a, y], [b, x], [b, y]], []]");
}

TEST_CASE("expressions give the values that the manual says") {
  TestWorld ask("atom a, b");
  const std::vector<std::pair<std::string, std::string>> cases{
      {"[7 / -2, 7 % -2, -7.5 % 2, 2 - -3, - 2 * 3, -(1 + 1)]", "[-4, -1, 0.5, 5, -6, -2]"},
      {"[-9223372036854775808 % -1, 1e3, 0.1 + 0.2, 1e100]", "[0, 1000.0, 0.30000000000000004, 1e+100]"},
      {"[1 < 1.5, 2.5 > 2, 2 >= 2.0, \"a\" < \"b\", [1, 2] < [1, 3], 1 != 1.0, 2.0 == 2]",
       "[true, true, true, true, true, false, true]"},
      {R"([join([1, 2, 3], ", ", " or "), join([1], ", ", " or "), join([], ", ", " or ")])",
       R"(["1, 2 or 3", "1", ""])"},
      {"9007199254740993 == 9007199254740992.0", "false"},
      {"[not 1 == 2, nil and 1 / 0, false or nil, 1 is int and 1 is not text, a is a, nil is nothing]",
       "[true, nil, nil, true, true, true]"},
      {"[1..3, 3..1, 1 + 1..2 * 2]", "[[1, 2, 3], [], [2, 3, 4]]"},
      {"[[a: 1, b: 2] == [b: 2, a: 1], [1: \"x\"][1.0], [a: 1] + [a: 2, (1 + 1): 3], [:], [(nil): 1, ([1]): "
       "2]]",
       "[true, \"x\", [a: 2, 2: 3], [:], [(nil): 1, ([1]): 2]]"},
      {"[undeclared: 1][undeclared]", "1"},
      {R"("{"{1 + 1}" + "!"} {[1, "x"]} {a} {nil} {2.0}")", R"("2! [1, \"x\"] a nil 2.0")"},
      {"\"one\n    two\\n\"", R"("one two\n")"},
      {R"(["héllo"[1], "héllo"[-1], len("<red>ab</red>"), "<b>x</b>"[0], "\<b> <item>"])",
       R"(["é", "o", 2, "x", "\<b> <item>"])"},
      {R"(upper("<red>é</red><#00ff88>x</#00ff88>"))", R"("<red>É</red><#00ff88>X</#00ff88>")"},
      {"[if false then 1 end, if nil then 1 elif 0 then 2 else 3 end, do end, for i in [] do end]",
       "[nil, 2, nil, nil]"},
      {"[c for c in \"añb\"] + [k for k in [a: 1, b: 2]]", R"(["a", "ñ", "b", a, b])"},
      {"do let n = 0; for i in 1..9 do if i == 2 then continue end; if i == 5 then break end; n += i; i = 0 "
       "end; n end",
       "8"},
      {"do let n = 0; for i in 9223372036854775806..9223372036854775807 do n += 1 end; n end", "2"},
      {"do let x = 1; let y = x + do x = 5; 1 end; x = nil or x; [x, y] end", "[5, 2]"},
      {"do let x = 1; do let x = x + 1 end; x = [x, x]; x end", "[1, 1]"},
      {"do let m = [a: [1, [2]]]; let old = m; m[a][1] += [3]; m[b] = 1; m[b] -= 2; [m, old] end",
       "[[a: [1, [2, 3]], b: -1], [a: [1, [2]]]]"},
      {"do let xs = [1]; xs += xs; xs += [xs]; xs[0] = xs; xs end", "[[1, 1, [1, 1]], 1, [1, 1]]"},
      {"do let xs = [1, 2]; for x in xs do xs += [x] end; xs end", "[1, 2, 1, 2]"},
      {"1 +\n 2 + [\n 3,\n do\n 4\n 5\n end\n][1] // five", "8"},
      {"IF TRUE THEN A ELSE B END", "a"},
      {"[sort([3, 1.5, 2]), sort([\"bb\", \"c\", \"aa\"], len), min(2, 1, 3), max([]), sum([1, 2.5])]",
       R"([[1.5, 2, 3], ["c", "bb", "aa"], 1, nil, 3.5])"},
      {R"([int(-2.7), int(" 12 "), int("1x"), real("nan"), round(2.5), pow(2, 62), abs(-3)])",
       "[-2, 12, nil, nil, 3, 4611686018427387904, 3]"},
      {R"([split(" a  b "), split("a,,b", ","), slice("héllo", 1, -1), slice([1, 2], -5, 9), index_of("héllo", "l")])",
       R"([["a", "b"], ["a", "", "b"], "éll", [1, 2], 2])"},
      {R"([tally([a, b, a]), unique([1, 1.0, 2]), without([a: 1, b: 2], a), replace("aXa", "a", "bb"), pad_left("日本", 5)])",
       R"([[a: 2, b: 1], [1, 2], [b: 2], "bbXbb", " 日本"])"},
      {R"(do let t = "<b>añ</b>b€"; [t[i] for i in [3, 2, 0, 1, 3, -1, 1]] + [slice(t, 1, 3), slice(t, 2, 2)] end)",
       R"(["€", "b", "a", "ñ", "€", "€", "ñ", "ñ</b>b", ""])"},
      {R"(do let t = repeat("é", 100000); len([i for i in 0..99999 if t[i] == "é"]) end)", "100000"},
      {"len([" + times(1000, "len([]), ") + "])", "1000"},
      {"len(\"" + times(1000, "{1}") + "\")", "1000"},
  };
  for (const auto& [entry, value] : cases) {
    CAPTURE(entry);
    CHECK(ask(entry) == value);
  }
}

TEST_CASE("a mistake at run time names its cause") {
  TestWorld ask;
  CHECK_HAS(ask("-9223372036854775808 / -1"), "error: ", "overflow");
  CHECK_HAS(ask("1e308 * 10"), "error: ", "overflow");
  CHECK_HAS(ask("1.0 % 0"), "error: ", "zero");
  CHECK_HAS(ask("nil - 1"), "error: ", "`-`", "nil", "int 1");
  CHECK_HAS(ask("1 < \"a\""), "error: ", "int", "text");
  CHECK_HAS(ask("[1][-2]"), "error: ", "-2", "length is 1");
  CHECK_HAS(ask("for x in 5 do end"), "error: ", "`for`", "int 5");
  CHECK_HAS(ask("1 is 2"), "error: ", "`is`");
  CHECK_HAS(ask("let f = 3; f()"), "error: ", "cannot call the int 3");
  CHECK_HAS(ask("random(2, 1)"), "error: ", "2 and 1");
  CHECK_HAS(ask("apply(len, list)"), "error: ", "apply");
}

TEST_CASE("try undoes the world's changes, but not locals, and catches no error") {
  TestWorld ask(R"(
    field <count>: int = 0
    <bump_then_fail>: do count() += 1; fail "No {count()}." end
    <leaves_early>: do
      for i in 1..3 do try if i == 1 then continue else break end end
      try return 7
    end
    <keyed n:int>: bump_then_fail()
  )");
  CHECK(ask("let x = 0; [try do x = 1; bump_then_fail() end, x, count(), failure]") ==
        R"([false, 1, 0, "No 1."])");
  CHECK(ask("[try do count() += 1; try bump_then_fail(); count() += 1 end, count()]") == "[true, 2]");
  CHECK(ask("[try sort([1, 2], keyed), count()]") == "[false, 2]");
  CHECK(ask("leaves_early(); fail \"outside\"") == "error: outside");
  CHECK_HAS(ask("try 1 / 0"), "error: ", "zero");
}

TEST_CASE("a parameter may be assigned, and next() still gets the original") {
  TestWorld ask("<f n:number>: n\n<f n:int>: do n += 1; [n, next()] end");
  CHECK(ask("f(1)") == "[2, 1]");
}

TEST_CASE("a with block serves each atom that it follows") {
  TestWorld ask("atom a, b, c with\n  name: upper(identifier(self))\nend");
  CHECK(ask("[a.name, b.name, c.name]") == R"(["A", "B", "C"])");
}

TEST_CASE("console variables last, unless the entry fails") {
  TestWorld ask;
  ask("let xs = [1]");
  ask("xs += [2]; 1 / 0");
  ask("let y = 1; fail \"no\"");
  CHECK(ask("xs += [3]; xs") == "[1, 3]");
  CHECK_HAS(ask("y"), "error: unknown name `y`");
}

TEST_CASE("each limit holds, and lets through what is below it") {
  TestWorld ask(R"(
    <down n:int>: if n == 0 then 0 else 1 + down(n - 1) end
    <through_builtin n:int>: if n > 0 then sort([n - 1], through_builtin) else 0 end
    <nested n:int>: do let x = 0; for i in 1..n do x = [x] end; len(x) end
    atom thing
    field <next_to thing>: thing
  )");
  CHECK(ask("down(999)") == "999");
  CHECK_HAS(ask("down(1000)"), "error: ", "depth 1000");
  CHECK(ask("through_builtin(400)") == "[399]");
  CHECK_HAS(ask("through_builtin(100000)"), "error: ", "depth 1000");
  CHECK(ask("let n = 0; for i in 1..1000000 do n += 1 end; n") == "1000000");
  CHECK_HAS(ask("while true do end"), "error: ", "10000000 steps");
  CHECK(ask("nested(99)") == "1");
  CHECK_HAS(ask("nested(101)"), "error: ", "depth 100");
  CHECK(ask("len(repeat(\"x\", 1000000))") == "1000000");
  for (const char* runaway :
       {"let t = \"x\"; while true do t += t end", "let x = [1]; while true do x = [x, x] end",
        "repeat(\"xx\", 9223372036854775807)", "len(0..9223372036854775807)",
        "while true do create(thing) end", "let e = create(thing); while true do e.next_to = e end"}) {
    CAPTURE(runaway);
    CHECK_HAS(ask(runaway), "error: ", "limit of");
  }
  // Each is one call of a built-in, repeated too few times to pass the limit unless it pays for its work.
  for (const char* costly : {R"(let t = repeat("<b>", 100000); for i in 1..1000 do reverse(t) end)",
                             R"(let t = repeat(" ", 100000); for i in 1..1000 do int(t) end)",
                             R"(let t = repeat("a", 100000); for i in 1..1000 do contains(t, "b") end)",
                             "for i in 1..100000 do pow(1, 9223372036854775807) end"}) {
    CAPTURE(costly);
    CHECK_HAS(ask(costly), "error: ", "steps");
  }
  CHECK(ask(times(150, "(") + "1" + times(150, ")")) == "1");
  CHECK_HAS(ask(times(100'000, "(")), "error: ", "200 deep");
  CHECK_HAS(ask(times(100'000, "not ")), "error: ", "200 deep");
  CHECK(ask("1" + times(900, " + 1")) == "901");
  CHECK_HAS(ask("1" + times(100'000, " + 1")), "error: ", "1000 operators");
  CHECK_HAS(ask("do " + times(600, "let x = 1; ") + "end"), "error: ", "500 values");
}

// With a copy at each turn, any of these would pass the limit of memory a hundred times over.
TEST_CASE("a list, map or text that nothing else holds grows in place") {
  TestWorld ask(
      "atom bag\nentity b is bag\nfield <notes bag>: [int] = []\nfield <index>: map = [:]\n<size xs:list>: "
      "len(xs)");
  CHECK(ask("do let xs = []; for i in 1..50000 do xs += [size(xs)]; xs[0] = xs[-1] end; xs[0] end") ==
        "49999");
  CHECK(ask("do let t = \"\"; for i in 1..50000 do t += \"ab\"; t = t + \"c\" end; len(t) end") == "150000");
  CHECK(ask("for i in 1..50000 do b.notes += [len(b.notes)]; index()[i] = b.notes[-1] end; len(index())") ==
        "50000");
  CHECK(ask("for i in 1..20000 do try do b.notes[0] = i; b.notes += [i]; index()[-i] = 1; fail \"no\" end "
            "end; [b.notes[0], len(b.notes), len(index())]") == "[0, 50000, 50000]");
  CHECK_HAS(ask("b.notes += [\"x\"]"), "error: ", "notes", "[int]");
  CHECK_HAS(ask("b.notes[0] = 1.5"), "error: ", "notes", "[int]");
}

TEST_CASE("a heavy value is paid for by each saved place that is given it, once") {
  TestWorld ask("atom k\nfield <saga k>: text\ntransient field <memo k>: text");
  ask("let es = [create(k, [saga: \"\"]) for i in 1..1000]; let t = repeat(\"x\", 1000000)");
  CHECK_HAS(ask("for e in es do e.saga = t end"), "error: ", "steps");
  CHECK(ask("for e in es do e.memo = t; es[0].saga = t end; len(es[0].saga)") == "1000000");
}

TEST_CASE("an entry is unfinished only while more lines could help") {
  TestWorld ask;
  for (const char* entry :
       {"do", "[1,", "1 +", "\"a", "\"{1", "<f any>:", "atom a with", "if 1 then 2 else"}) {
    CAPTURE(entry);
    CHECK(ask.entries.is_unfinished(entry));
  }
  for (const char* entry : {"1", "1 1", "end", "do ) end", "", "// do"}) {
    CAPTURE(entry);
    CHECK_FALSE(ask.entries.is_unfinished(entry));
  }
}

TEST_CASE("ints that differ only in their high bits fall into different buckets") {
  for (unsigned shift = 0; shift <= 52; ++shift) {
    std::bitset<1024> buckets;
    for (std::uint64_t i = 0; i < buckets.size(); ++i)
      buckets.set(ilk::Value(i << shift).hash() % buckets.size());
    CAPTURE(shift);
    CHECK(buckets.count() > buckets.size() / 2);
  }
}
