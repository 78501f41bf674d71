#include "support/cases.hpp"

using ilk::testing::check_cases;
using ilk::testing::TestWorld;

TEST_CASE("attached and detached run what starts and stops applying, whatever the cause") {
  TestWorld ask(R"(
    aspect hot, wet
    aspect burning is hot
    atom stone
    atom ember is hot
    <attached hot>: print("+hot")
    <detached hot>: print("-hot")
    <attached hot&wet>: print("+steam")
    <detached hot&wet>: print("-steam")
    <created entity>: print("created")
    <destroyed entity>: print("destroyed")
  )");
  CHECK(ask("let e = create(ember)") == "+hot\ncreated");
  CHECK(ask("attach(e, wet); attach(e, burning)") == "+steam");
  CHECK(ask("detach(e, burning)").empty());
  CHECK(ask("become(e, stone)") == "-steam\n-hot");
  CHECK(ask("attach(e, burning); detach(e, hot); e is burning") == "+steam\n+hot\n-steam\n-hot\nfalse");
  CHECK(ask("extend stone is hot") == "+steam\n+hot");
  CHECK(ask("destroy(e)") == "destroyed\n-steam\n-hot");
}

TEST_CASE("a hook skips what has stopped applying, and runs repeats in file order") {
  TestWorld ask(R"(
    aspect a, b, c
    atom k
    atom poke is hook
    <poke a>: 5
    <poke e:a>: do print("a"); detach(e, b) end
    <poke a>: do print("a again"); return 1 end
    <poke b>: print("b")
    <poke e:c>: do print("c"); destroy(e) end
    <poke k>: print("k")
    entity one is k, a, b, c
  )");
  CHECK(ask("[poke(one), one]") == "a\na again\nc\n[nil, nil]");
}

TEST_CASE("hooks may destroy, detach and attach what they are running for") {
  TestWorld ask(R"(
    aspect fuse, wet, sticky
    atom bomb
    <detached e:fuse>: do print("-fuse"); destroy(e) end
    <destroyed e:bomb>: do print("bang"); destroy(e) end
    <detached e:sticky>: do print("-sticky"); detach(e, sticky); attach(e, wet) end
    <detached sticky&wet>: print("-both")
    atom dud
    <attached e:dud>: destroy(e)
    <created dud>: print("never")
  )");
  CHECK(ask("let e = create(bomb); attach(e, fuse); detach(e, fuse); [e]") == "-fuse\nbang\n[nil]");
  CHECK(ask("let e = create(bomb); attach(e, sticky); detach(e, sticky); aspects_of(e)") == "-sticky\n[wet]");
  CHECK(ask("[create(dud)]") == "[nil]");
}

TEST_CASE("an entity loses the values and definitions of the fields that it stops owning") {
  TestWorld ask(R"(
    aspect lit
    atom lamp, colour
    field <glow lit>: int = 1
    field <shade lit colour>: int = 0
    entity l is lamp, lit with
      glow: 5
      name: "lamp"
    end
  )");
  ask("shade(l, colour) = 3");
  CHECK(ask("[try do detach(l, lit); fail \"no\" end, l.glow, shade(l, colour)]") == "[false, 5, 3]");
  CHECK(ask("detach(l, lit); attach(l, lit); [l.glow, shade(l, colour), l.name]") == R"([1, 0, "lamp"])");
}

TEST_CASE("a reference to a destroyed entity is nil for ever") {
  TestWorld ask("atom k\nfield <friend k>: k\nfield <likes k k>: bool\nentity keeper is k");
  ask("let e = create(k); keeper.friend = e; likes(keeper, e) = true; let held = [e, [(e): 1]]");
  ask("destroy(e)");
  ask("let others = [create(k) for i in 1..5]");
  CHECK(ask("[e == nil, not e, e is k, e.friend, keeper.friend, held[0], contains(others, e)]") ==
        "[true, true, false, nil, nil, nil, false]");
  CHECK(ask("[x for x in others if likes(keeper, x)]") == "[]");
  CHECK(ask("let undone = nil; try do undone = create(k); fail \"no\" end; create(k); [undone]") == "[nil]");
}

TEST_CASE("a system sees the full product, skips the destroyed and does not visit the new") {
  TestWorld ask(R"(
    atom k, other
    aspect a, b
    field <seen>: list = []
    field <n k>: int = 0
    <pairs x:a y:k>: seen() += [[x.n, y.n]]
    <pairs x:a y:b>: next()
    <triples a a a>: seen() += [0]
    <churn e:k>: do
      seen() += [e.n]
      for x in all(k) do if x != e then destroy(x) end end
      create(k)
    end
    entity special is other
    <only special>: seen() += [special]
    <visits f:any>: do seen() = []; run_system(f); seen() end
  )");
  ask("let es = [create(k, [n: i]) for i in 1..3]; attach(es[0], a); attach(es[1], a); attach(es[1], b); "
      "create(other)");
  CHECK(ask("sort(visits(pairs))") == "[[1, 1], [1, 2], [1, 3], [2, 1], [2, 2], [2, 3]]");
  CHECK(ask("len(visits(triples))") == "8");
  CHECK(ask("visits(only)") == "[special]");
  CHECK(ask("len(visits(churn))") == "1");
}

TEST_CASE("a system notices what its own calls do to the entities still to come") {
  TestWorld ask(R"(
    atom k
    aspect cold
    field <n k>: int = 0
    field <seen>: list = []
    field <meddling>
    <note e:k>: do
      seen() += [e.n]
      if e.n == 4 then meddling()(all(k)) end
    end
    <note cold&k>: do seen() += ["cold"] end
    <chill es:list>: attach(es[5], cold)
    <cull es:list>: do destroy(es[4]); create(k, [n: 9]) end
    <answer es:list>: do es[4].note = 0 end
    <visits f:any>: do
      for e in all(k) do destroy(e) end
      for i in 1..6 do create(k, [n: i]) end
      seen() = []; meddling() = f; run_system(note); seen()
    end
  )");
  CHECK(ask("visits(chill)") == R"([1, 2, 3, 4, 5, "cold"])");
  CHECK(ask("visits(cull)") == "[1, 2, 3, 4, 6]");
  CHECK(ask("visits(answer)") == "[1, 2, 3, 4, 6]");
}

TEST_CASE("a system's cost follows its matches") {
  TestWorld ask("atom k\naspect rare\n<count e:rare&k>: print(\"seen\")");
  ask("for i in 1..50000 do create(k) end; attach(create(k), rare)");
  const auto result = ask.entries.run("run_system(count); all(rare)");
  CHECK(ask.printed == "seen\n");
  CHECK(result.outcome.steps < 500);
}

TEST_CASE("destroyed entities and unused shapes cost nothing lasting") {
  std::string aspects = "a0";
  for (int i = 1; i < 20; ++i) aspects += ", a" + std::to_string(i);
  TestWorld ask("atom k\nfield <n k>: int = 0\naspect mixin\naspect " + aspects +
                " is mixin\n<f k>: 1\n<f a3>: 2");
  for (int round = 0; round < 60; ++round) {
    REQUIRE(ask(R"(for i in 1..40 do
      let e = create(k, [n: i])
      for a in kinds(mixin) do if chance(50) then attach(e, a) end end
      if f(e) != (if e is a3 then 2 else 1 end) or e.n != i then fail "wrong" end
      destroy(e)
    end)")
                .empty());
  }
  CHECK(ask.world.runtime.entities.index_limit() == 40);
  CHECK(ask.world.runtime.shapes.id_limit() < 2'000);
}

TEST_CASE("a runaway maker of shapes meets the limit of memory") {
  std::string aspects = "a0";
  for (int i = 1; i < 40; ++i) aspects += ", a" + std::to_string(i);
  TestWorld ask("atom k\naspect mixin\naspect " + aspects + " is mixin");
  CHECK_HAS(ask("let e = create(k); while true do let a = choose(kinds(mixin)); if e is a then detach(e, a) "
                "else attach(e, a) end end"),
            "memory limit");
  CHECK(ask.world.runtime.shapes.entity_shape_count() == 0);
}

TEST_CASE("values on each entity make no shapes") {
  TestWorld ask("atom k\naspect a\nfield <n k>: int");
  ask("for i in 1..10000 do attach(create(k, [n: i]), a, [name: \"{i}\"]) end");
  CHECK(ask.world.runtime.shapes.entity_shape_count() == 2);
}

TEST_CASE("a copy has the kinds, aspects, values and lines of its original, and outlasts it") {
  TestWorld ask(R"(
    atom tile, way, glow
    atom north is way
    aspect hot
    field <heat hot>: int = 0
    field <road tile way>
    field <mark tile int>: int
    field <born>: int = 0
    entity forge is tile, hot with
      name: "heat {self.heat}"
      heat: 1
      road north: forge
      glow: print(number_of(self))
    end
    <created tile>: born() += 1
    <attached e:hot>: print("hot {e.heat}")
  )");
  REQUIRE(ask.errors.empty());
  ask("mark(forge, 3) = 4; move(create(tile), forge); after(5, glow, forge); born() = 0");
  CHECK(ask("let a = copy(forge); a.heat += 1; let b = copy(a); [forge.name, a.name, b.name, born()]") ==
        "hot 1\nhot 2\n[\"heat 1\", \"heat 2\", \"heat 2\", 0]");
  CHECK(ask("[a.road(north), mark(b, 3), a.contents, a.location, due(glow, a), a == forge]") ==
        "[forge, 4, [], nil, nil, false]");
  CHECK(ask("run_system(glow)") == "1\n3\n4");
  CHECK(ask("detach(forge, hot); unset(heat, a); detach(b, hot); [forge.heat, a.heat, b.heat]") ==
        "[nil, 1, nil]");
  CHECK(ask("destroy(forge); a.name") == "\"heat 1\"");
  CHECK(ask("create(tile); run_system(glow); a.name") == "3\n4\n\"heat 1\"");
  ask("<name #3>: \"own\"");
  CHECK(ask("[a.name, b.name]") == "[\"own\", \"heat nil\"]");
}

TEST_CASE("`all` follows each change of its members, and each undoing of one") {
  TestWorld ask("atom rat, cat\naspect wet\nentity a is rat\nentity b is rat\nentity c is cat");
  check_cases(ask, {{"[all(rat), all(wet), all(rat)]", "[[a, b], [], [a, b]]"},
                    {"attach(a, wet); [all(rat), all(wet)]", "[[a, b], [a]]"},
                    {"try do destroy(b); all(rat); fail \"\" end; all(rat)", "[a, b]"},
                    {"try do create(rat); all(rat); fail \"\" end; all(rat)", "[a, b]"},
                    {"let rats = all(rat); rats[0] = c; all(rat)", "[a, b]"},
                    {"become(b, cat); become(c, rat); all(rat)", "[a, c]"},
                    {"extend cat is rat", ""},
                    {"all(rat)", "[a, b, c]"}});
}
