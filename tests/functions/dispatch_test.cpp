#include "support/catch.hpp"
#include "support/test_world.hpp"

using ilk::testing::TestWorld;

TEST_CASE("next() walks a diamond once, in the order of the ancestry") {
  TestWorld ask(R"(
    atom thing
    atom weapon, tool is thing
    atom axe is weapon, tool
    <path any>: []
    <path thing>: [thing] + next()
    <path tool>: [tool] + next()
    <path weapon>: [weapon] + next()
  )");
  CHECK(ask("path(axe)") == "[weapon, tool, thing]");
  CHECK(ask("path(create(axe))") == "[weapon, tool, thing]");
  CHECK(ask("path(tool)") == "[tool, thing]");
}

TEST_CASE("the leftmost position that differs decides, the function's own first") {
  TestWorld ask(R"(
    atom general
    atom special is general
    atom family
    atom f is family
    <family special special special>: ["family"]
    <f general general general>: ["none"] + next()
    <f general general special>: ["third"] + next()
    <f general special general>: ["second"] + next()
    <f special general general>: ["first"] + next()
    <g:family any>: g
  )");
  CHECK(ask("f(special, special, special)") == R"(["first", "second", "third", "none", "family"])");
  CHECK(ask("[f(1), family(1)]") == "[f, family]");
  CHECK_HAS(ask("f(1, special, 2.5)"), "error: ", "f(1, special, 2.5)", "int, special, real");
}

TEST_CASE("plain values dispatch on their kinds") {
  TestWorld ask(R"(
    <sort_of any>: "other"
    <sort_of number>: "number"
    <sort_of real>: "real"
    <sort_of text>: "text"
    <sort_of bool>: "bool"
    <sort_of map>: "map"
    <sort_of nothing>: "nil"
    atom thing
    entity gone is thing
  )");
  CHECK(ask(R"([sort_of(x) for x in [1, 1.5, "", true, false, [:], nil, [], gone]])") ==
        R"(["number", "real", "text", "bool", "bool", "map", "nil", "other", "other"])");
  CHECK(ask("destroy(gone); sort_of(gone)") == R"("nil")");
  CHECK_HAS(ask("len(text)"), "error: ", "len(text)", "kind");
}

TEST_CASE("a conjunction beats what it extends, and else compares place by place") {
  TestWorld ask(R"(
    aspect a, b, c
    atom k
    entity e is k, a, b, c
    <order any>: []
    <order a>: ["a"] + next()
    <order b&c>: ["bc"] + next()
    <order c&a>: ["ac"] + next()
    <order a&b>: ["ab"] + next()
    <order e&c>: ["ec"] + next()
  )");
  CHECK(ask("order(e)") == R"(["ec", "ab", "ac", "a", "bc"])");
  CHECK(ask("detach(e, c); order(e)") == R"(["ab", "a"])");
}

TEST_CASE("a live definition, declaration or forget takes effect in code that has already run") {
  TestWorld ask("atom a\natom b is a\n<f a>: 1\n<g x:any>: f(x) * 10\n<only n:int>: n + 1\n<h>: only(1)");
  CHECK(ask("[g(b), h(), h()]") == "[10, 2, 2]");
  ask("<f a>: 2");
  ask("<only n:int>: n + 2");
  CHECK(ask("[g(b), h()]") == "[20, 3]");
  ask("<f b>: next() + 1");
  CHECK(ask("g(b)") == "30");
  ask("atom c\n<f c>: 7\natom d is c");
  CHECK(ask("g(d)") == "70");
  ask("forget <f c>\nextend c is b");
  CHECK(ask("g(d)") == "30");
  CHECK_HAS(ask("forget <f c>"), "error: ", "<f c>");
}

TEST_CASE("a console entry with a mistake declares and defines nothing") {
  TestWorld ask("atom a\n<f a>: 1");
  CHECK_HAS(ask("atom b is a\n<f a>: 2\nentity e is b\n<g b>: nonsense"), "error: ", "nonsense");
  CHECK(ask("[f(a), kinds(a), all(entity), named(\"b\"), named(\"g\")]") == "[1, [], [], nil, nil]");
  CHECK(ask("atom b is a").empty());
}

TEST_CASE("an assigned value is a definition of that very tuple") {
  TestWorld ask(R"(
    atom attribute, creature, place
    atom strength, speed is attribute
    atom way is word
    atom north, south is way
    entity bob is creature
    <attribute creature>: 1
    <speed creature>: next() + 100
    field <road creature way>: place
  )");
  CHECK(ask("attribute(bob) = 5; [bob.strength, bob.speed]") == "[5, 105]");
  CHECK(ask("bob.strength = 6; [bob.strength, bob.attribute]") == "[6, 5]");
  CHECK(ask("unset(attribute, bob); bob.speed") == "101");
  CHECK(ask("road(bob, way) = place; road(bob, north) = nil; [road(bob, north), road(bob, south)]") ==
        "[nil, place]");
  CHECK(ask("strength(creature) = 9; create(creature).strength") == "9");
  CHECK_HAS(ask("road(bob, 3) = nil"), "error: ", "takes way, which 3 is not");
}

TEST_CASE("a value stored for a kind reaches what has asked before, and what comes to be of that kind") {
  TestWorld ask(
      "atom room, way, secret\natom north, south is way\nentity hall is room\nfield <toll room any>: int");
  CHECK(ask("toll(hall, north) = 1; [toll(hall, south), toll(hall, 7), toll(hall, int)]") ==
        "[nil, nil, nil]");
  CHECK(ask("toll(hall, secret) = 2; [toll(hall, south)]") == "[nil]");
  ask("extend south is secret");
  CHECK(ask("toll(hall, south)") == "2");
  CHECK(ask("toll(hall, int) = 3; [toll(hall, int), toll(hall, 7)]") == "[3, 3]");
}

TEST_CASE("only the console assigns to a kind") {
  TestWorld ask("atom lamp\natom shine is verb\n<rename x:any>: do x.name = \"new\" end");
  ask("after(1, rename, lamp); after(1, rename, shine)");
  ask("advance(1)");
  CHECK(ask("[lamp.name, shine.name]") == R"([nil, "new"])");
  REQUIRE(ask.reports.size() == 1);
  CHECK_HAS(ask.reports[0], "w.ilk:3", "lamp is a kind");
}

TEST_CASE("next() with other arguments must still fit") {
  TestWorld ask(
      "<f n:number>: n\n<f n:int>: next(if n > 0 then n / 2.0 else \"no\" end)\n<last any>: [next()]");
  CHECK(ask("f(3)") == "1.5");
  CHECK_HAS(ask("f(0)"), "error: ", "<f number>", "\"no\"");
  CHECK(ask("last(1)") == "[nil]");
}

TEST_CASE("the world's definition comes first, then that of the later use") {
  TestWorld ask(
      {{"one/p.ilk", "<f>: [1]\n<g>: 1\n<dots>: repeat(\".\", 2)"},
       {"two/p.ilk", "<f>: [2] + next()\n<g>: 2"},
       {"world/w.ilk",
        "use one, two\n<f>: [3] + next()\nforget <g>\n<g>: [next()]\natom repeat is verb\n<repeat>: 0"}});
  REQUIRE(ask.errors.empty());
  CHECK(ask("[f(), g(), dots(), repeat()]") == R"([[3, 2, 1], [nil], "..", 0])");
}

TEST_CASE("an aspect defines a field only for those that also own it") {
  TestWorld ask(
      "atom lamp, stone\naspect wet\nfield <fuel lamp>: int = 3\n<fuel wet>: 0\nentity l is lamp, "
      "wet\nentity s is stone, wet");
  CHECK(ask("[l.fuel, s.fuel]") == "[0, nil]");
  CHECK(ask("l.fuel = 8; l.fuel") == "8");
}

TEST_CASE("a function with more combinations than its rows hold still answers each") {
  std::string world = "atom base\n<pair any any>: 0\n";
  for (int i = 1; i <= 1500; ++i) world += fmt::format("atom k{0} is base\n<pair k{0} k{0}>: {0}\n", i);
  TestWorld ask(world);
  ask("let ks = kinds(base)");
  CHECK(ask("sum([pair(k, ks[-1]) + pair(k, k) + pair(k, k) for k in ks + reverse(ks)])") == "4506000");
}
