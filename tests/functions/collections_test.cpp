#include "support/cases.hpp"

using ilk::testing::check_cases;
using ilk::testing::TestWorld;

TEST_CASE("lists and maps are taken apart by let, for and comprehensions") {
  TestWorld ask;
  check_cases(ask, {{"let [a, [b, c]] = [1, [2, 3]]; [c, b, a]", "[3, 2, 1]"},
                    {"let [a, b] = [b, a]; [a, b]", "[2, 1]"},
                    {"let [x, y] = [1]", "error: expected a list of 2"},
                    {"let [x] = \"a\"", "error: expected a list of 1"},
                    {"let x, y = [1, 2]", "error: write `let [a, b] = …`"},
                    {"let n = 0; for k, v in [1: 2, 3: 4] do n += k * v end; n", "14"},
                    {"[x + y for x, y in [[1, 2], [3, 4]]]", "[3, 7]"},
                    {"[x * y + v for [x, y], v in [([2, 3]): 1]]", "[7]"},
                    {"[x for x, y in 1..2]", "error: expected a list of 2"},
                    {"[k: k * k for k in 1..3 if k != 2]", "[1: 1, 3: 9]"},
                    {"[k: 1 for k in []]", "[:]"},
                    {"[[i, j] for i in 1..3 if i > 1 for j in i..3 if j > 2]", "[[2, 3], [3, 3]]"},
                    {"[i: [j for j in 1..i] for i in 1..2]", "[1: [1], 2: [1, 2]]"}});
}

TEST_CASE("a dot reads a map's entry, and never a definition that is not for maps") {
  TestWorld ask(
      "atom good\natom ore is good\n<heft map>: 7\n<mood any>: 1\n<ore_in m:map>: m.ore\n"
      "<title_of x:any>: x.name\nentity bob with name: \"Bob\" end");
  check_cases(ask,
              {{R"([[name: "Bob"].name, [name: "Bob"].text, [a: 1].mood, [a: 1].source])",
                R"(["Bob", nil, nil, nil])"},
               {"[[a: 1].len, [len: 5].len, [a: 1].heft, [a: 1].keys, [a: 1].mood()]", "[1, 5, 7, [a], 1]"},
               {"[ore_in(tally([ore, ore])), [bob: 2].bob]", "[2, 2]"},
               {R"([title_of(bob), title_of([name: "x"]), title_of(3)])", R"(["Bob", "x", nil])"}});
}

TEST_CASE("a dot assigns a map's entry, wherever the map is kept") {
  TestWorld ask(R"(
atom thing
entity box is thing
field <hp thing>: int = 1
field <stats thing>: map = [hp: 1, tags: [], inner: [n: 0]]
field <friend thing>
field <calls>: int = 0
<counted x:any>: do calls() += 1; x end
<grown m:map>: do m.hp += 1; m end
<hurt x:any>: do x.hp -= 1; x end
<renamed>: do let m = [location: 1]; m.location = 2; m end
<stuck x:any>: x.tags = 1
)");
  check_cases(
      ask,
      {{"let m = [hp: 1, tags: []]; let old = m; m.hp = 5; m.hp += 2; m.hp *= 2; m.tags += [1]; [m, old]",
        "[[hp: 14, tags: [1]], [hp: 1, tags: []]]"},
       {"let more = 3; m.hp -= more; m.tags[0] = 9; m.name = \"x\"; m", R"([hp: 11, tags: [9], name: "x"])"},
       {"[grown(old), hurt(old), old, hurt(box).hp]",
        "[[hp: 2, tags: []], [hp: 0, tags: []], [hp: 1, tags: []], 0]"},
       {"box.stats.hp += 1; box.stats.inner.n = 4; box.stats.tags += [7]; box.stats",
        "[hp: 2, tags: [7], inner: [n: 4]]"},
       {"[try do box.stats.inner.n = 5; fail 1 end, box.stats.inner.n]", "[false, 4]"},
       {"let xs = [old, box]; for i in 0..1 do xs[counted(i)].hp = 8 end; [xs[0].hp, box.hp, calls()]",
        "[8, 8, 2]"},
       {"m.friend = box; m.friend.hp = 3; box.friend = old; box.friend.hp = 4; [box.hp, box.friend.hp]",
        "[3, 4]"},
       {"renamed()", "[location: 2]"},
       {"stuck(box)", "error: `tags` names no field"},
       {"box.tags = 1", "error: unknown function `tags`"},
       {"[hp: 1].hp = 2", "error: cannot assign"}});
  CHECK(ask("let big = [tags: []]; for i in 1..100000 do big.tags += [i] end; len(big.tags)") == "100000");
  CHECK(ask("for i in 1..50000 do box.stats[i] = 0; box.stats.hp += 1 end; box.stats.hp") == "50002");
}

TEST_CASE("assigning with a dot makes a new key, where a map can be seen") {
  TestWorld ask(R"(
atom thing
entity box is thing
field <stats thing>: map = [:]
field <counts thing>: [any: int]
field <friend thing>: thing
<luck_of x:any>: x.luck
<fresh>: do let m = [:]; m.luck = 3; m end
<marked n:map>: do n.mark = 1; n end
)");
  REQUIRE(ask.errors.empty());
  check_cases(ask, {{"[luck_of(fresh()), marked([:])]", "[3, [mark: 1]]"},
                    {"box.stats.inner = [:]; box.stats.inner.depth = 2; box.stats", "[inner: [depth: 2]]"},
                    {"box.counts = [:]; counts(box).visits = 1; box.counts", "[visits: 1]"},
                    {"let kept = fresh()", ""},
                    {"kept.later = 4; kept", "[luck: 3, later: 4]"},
                    {"kept.lukc += 1", "error: unknown function `lukc`"},
                    {"let other = box; other.friend.stast = 1", "error: unknown function `stast`"}});
}

TEST_CASE("tuples are keyed by ints and texts") {
  TestWorld ask(R"(
atom place, thing
atom cave is place
entity ann, bob is thing
field <terrain int int>: text = "plain"
field <note thing text>: int
field <price text>: int = 0
field <depth place int>: int = 0
)");
  check_cases(
      ask,
      {{R"(terrain(3, 4) = "wood"; terrain(-1, 0) += "s"; [terrain(3, 4), terrain(4, 3), terrain(-1, 0)])",
        R"(["wood", "plain", "plains"])"},
       {R"(price("a" + "b") += 2; price("ab") += 1; [price("ab"), price("Ab"), "ab".price])", "[3, 0, 3]"},
       {R"([try do terrain(3, 4) = "x"; terrain(9, 9) = "y"; fail 1 end, terrain(3, 4), terrain(9, 9)])",
        R"([false, "wood", "plain"])"},
       {R"(let who = "ann"; who.name = "Ann")", "error: is not an entity or an atom"},
       {"unset(terrain, 3, 4); assigned(terrain)", "[[-1, 0]]"},
       {R"(for i in 1..9 do note(ann, "{i}") = i; note(bob, "{i}") = 0 end; destroy(bob); [note(ann, "7"), len(assigned(note))])",
        "[7, 9]"},
       {"depth(place, 1) = 5; depth(cave, int) = 2; [depth(cave, 1), depth(place, 1), depth(place, 2)]",
        "[2, 5, 0]"},
       {"depth(place, int) = 1; unset(depth, cave, int); [depth(cave, 1), depth(cave, 2)]", "[5, 1]"},
       {R"(terrain(1, "x") = "y")", "error: takes int"},
       {"name(2.5) = \"x\"", "error: is not an entity, an atom, an int or a text"}});
}

TEST_CASE("check warns of a field that a pattern's kind can never own") {
  const std::string kinds =
      "atom room, creature, call\natom troll is creature\naspect rich\nfield <gold creature>: int\nfield "
      "<gems rich>: int\n";
  CHECK_HAS(TestWorld(kinds + "<call r:room>: r.gold").warnings,
            "6:18: warning: the field `gold` belongs to creature, which no room is");
  CHECK(TestWorld(kinds + "<call r:room t:troll a:any>: [r.gems, t.gold, a.gold]").warnings.empty());
  CHECK(TestWorld(kinds + "atom mimic is room, creature\n<call r:room>: r.gold").warnings.empty());
}

TEST_CASE("a map's type holds its keys and its values, and tells JSON which strings are names") {
  const std::string fields = R"(
atom good, recipe
atom ore, coal is good
field <needs recipe>: [good: int] = [:]
field <odds recipe>: [int: [real]] = [:]
)";
  const auto with_json = [&](const std::string& json) {
    return TestWorld::Files{{"world/a.ilk", fields}, {"world/b.json", json}};
  };
  TestWorld ask(with_json(R"({"fields": {"<swaps>": {"type": {"text": "good"}, "default": {"ore": "coal"}}},
    "entities": {"ingot": {"is": "recipe", "needs": {"Ore": 2.0}, "odds": {"-3": [1]}}}})"));
  check_cases(ask, {{"[ingot.needs, ingot.odds, swaps(), field_type(odds)]",
                     R"([[ore: 2], [-3: [1.0]], ["ore": coal], [int: [real]]])"},
                    {"ingot.needs[coal] = 1; ingot.needs.ore += 1; ingot.odds[-3] += [2]; ingot.odds[-3][0] "
                     "= 5; [ingot.needs, ingot.odds]",
                     "[[ore: 3, coal: 1], [-3: [5.0, 2.0]]]"},
                    {"ingot.needs[ingot] = 1", "error: has the type [good: int]"},
                    {"ingot.needs.ore *= 0.5", "error: has the type [good: int]"},
                    {"ingot.needs += [coal: \"x\"]", "error: has the type [good: int]"},
                    {"ingot.odds[-3][0] = \"x\"", "error: has the type [int: [real]]"},
                    {"ingot.needs = [ore]", "error: has the type [good: int]"}});
  CHECK_HAS(TestWorld(with_json(R"({"entities": {"x": {"is": "recipe", "needs": {"coall": 1}}}})")).errors,
            "b.json:1:47: error: unknown name `coall`; did you mean `coal`?");
}

TEST_CASE("each `also` runs before the earlier ones, and the plain definition last") {
  TestWorld ask(
      TestWorld::Files{{"world/a.ilk", "atom lines\nalso <lines any>: next() + [2]"},
                       {"world/b.ilk", "<lines any>: [1]"},
                       {"world/c.json", R"({"functions": {"also <lines any>": {"code": "next() + [3]"}}})"}});
  check_cases(ask, {{"lines(0)", "[1, 2, 3]"},
                    {"also <lines any>: next() + [4]", ""},
                    {"<lines any>: [0]", ""},
                    {"lines(0)", "[0, 2, 3, 4]"},
                    {"forget <lines any>", ""},
                    {"let also = 1; lines(also)", "[0, 2, 3]"}});
  CHECK_HAS(TestWorld("<f>: 1\n<f>: 2").errors, "put `also` before this one");
}

TEST_CASE("a field that is declared twice suggests an aspect") {
  CHECK_HAS(TestWorld("atom a, b\nfield <gold a>: int\nfield <gold b>: int").errors, "`aspect has_gold`",
            "`extend a, b is has_gold`");
}

TEST_CASE("a list that is cut or joined where it lies is never another holder's") {
  TestWorld ask("field <kept>: list = [1, 2, 3]");
  check_cases(
      ask, {{"do let a = [i for i in 1..4]; let b = a; a = slice(a, 1); a = slice(a, 0, -1); [a, b] end",
             "[[2, 3], [1, 2, 3, 4]]"},
            {"do let a = kept(); a = slice(a, 1); a += [7, 8]; [a, kept()] end", "[[2, 3, 7, 8], [1, 2, 3]]"},
            {"do let a = [i for i in 1..3]; let b = slice(a, 1); a += [a, b]; a end",
             "[1, 2, 3, [1, 2, 3], [2, 3]]"},
            {"do let a = [i for i in 1..3]; for i in a do a = slice(a, 1); a += [i, 0] end; a end",
             "[1, 0, 2, 0, 3, 0]"},
            {"do let a = \"x\"; a += [len(a), 2] end", "error: `+` cannot take"}});
}

TEST_CASE("a list serves as a stack at a cost that does not grow with it") {
  TestWorld ask;
  ask.world.runtime.budget.limits.steps = 2'000'000;
  CHECK(ask(R"(do
    let stack = [i for i in 1..20000]
    let total = 0
    while len(stack) > 0 do total += stack[-1]; stack = slice(stack, 0, -1) end
    total
  end)") == "200010000");
}

TEST_CASE("an element that changes again and again is journaled once") {
  TestWorld ask("field <grid>: list = []");
  ask("grid() = [[0 for column in 1..1000] for row in 1..3]");
  ask.world.runtime.budget.limits.bytes = 200'000;
  CHECK(ask("try do for i in 1..50000 do grid()[i % 3][i % 1000] += 1 end; fail \"\" end") == "false");
  CHECK(ask("for i in 1..50000 do grid()[i % 3][i % 1000] += 1 end; sum([sum(row) for row in grid()])") ==
        "50000");
}

TEST_CASE("sorting keeps equal keys in their order, whatever their kind") {
  TestWorld ask;
  check_cases(ask, {{"sort([5, 2, 4, 3, 1], n -> -(n % 2))", "[5, 3, 1, 2, 4]"},
                    {"sort([5, 2, 4, 3, 1], n -> n % 2 * 0.5)", "[2, 4, 5, 3, 1]"},
                    {"sort([2.5, 2, 2.0, 1])", "[1, 2, 2.0, 2.5]"}});
}
