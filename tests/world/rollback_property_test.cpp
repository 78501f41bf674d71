// Any run of changes followed by `fail` leaves the world identical, down to the order in which a system
// visits.
#include "support/catch.hpp"
#include "support/test_world.hpp"

using ilk::testing::TestWorld;

namespace {

constexpr const char* restless_world = R"(
  atom thing
  atom box, rock is thing
  aspect mixin
  aspect hot, wet is mixin
  aspect boiling is hot
  field <count thing>: int = 0
  field <heat hot>: real = 1
  field <notes box>: list = []
  field <labels thing>: map = [:]
  field <friend thing>: thing
  field <bond wet thing>: int = 0
  field <total>: int = 0
  field <cell int text>: list = []
  field <score thing int>: int = 0
  field <rule thing>: function
  transient field <story>: text = ""
  entity first is box, hot with
    heat: 9
  end

  <attached e:hot&wet>: e.count += 100
  <detached e:hot>: total() += 1
  <destroyed e:box>: for x in e.contents do x.count -= 1 end
  <moved x:rock any to:box>: to.notes += [x]
  <tick e:boiling>: do e.heat += 0.5; if chance(20) then fail "sputter" end end
  <ring e:thing n:int>: e.count += n
  <brood e:thing n:int>: for i in 1..n do await pause(1); e.count += i; if chance(10) then fail "" end end
  <quiz e:thing n:int>: e.count += int(await next_line(e, "{n}"))
  <visit e:thing>: print(number_of(e))

  <holds outer:thing x:any>: x != nil and (x == outer or holds(outer, x.location))

  <change depth:int>: do
    let e = choose(all(thing)) or create(box)
    let other = choose(all(thing))
    let n = random(0, 28)
    if n < 3 then create(choose([box, rock]), [count: n, location: other])
    elif n == 3 then destroy(e)
    elif n < 6 then attach(e, choose(kinds(mixin)))
    elif n == 6 then detach(e, choose(kinds(mixin)))
    elif n == 7 then become(e, choose([box, rock]))
    elif n < 10 then move(e, if holds(e, other) then nil else other end)
    elif n == 10 then e.count += 1; e.friend = other; story() += "."
    elif n == 11 and e is box then e.notes += [n]; e.notes[0] = random(1, 9)
    elif n == 12 then e.labels[random(1, 12)] = other; e.labels += [(random(1, 12)): 0]
    elif n == 28 then e.labels[1] = e.labels[2] or [0]; e.labels[2] = [0]; e.labels[2][0] += 1
    elif n == 13 and e is wet then bond(e, other) += 1
    elif n == 14 then unset(choose([count, labels, heat]), e)
    elif n < 17 then after(random(1, 4), ring, e, random(1, 2))
    elif n == 17 then cancel(ring, e, 1)
    elif n == 18 then advance(1)
    elif n == 19 then cell(random(1, 3), choose(["a", "b"])) += [other]; score(e, random(1, 3)) += 1
    elif n == 20 then unset(cell, random(1, 3), "a"); e.labels.tag = n
    elif n == 21 then e.rule = x -> [x, other, depth]; after(2, () -> total() += depth)
    elif n < 24 then brood(e, random(1, 3))
    elif n == 24 then quiz(e, random(1, 2))
    elif n == 25 then interrupt(e, choose([brood, quiz]))
    elif n == 26 then copy(e)
    elif depth < 3 then try do changes(depth + 1); if chance(50) then fail "inner" end end
    end
  end
  <changes depth:int>: for i in 1..random(1, 25) do change(depth) end

  <portrait>: do
    run_system(visit)
    [now(), total(), story(), all(hot), all(wet), all(box),
     [apply(cell, key) for key in assigned(cell)], [[key, apply(score, key)] for key in assigned(score)],
     [[waiting(e), e.rule] for e in all(thing)],
     [[ancestry(e), e.count, e.heat, e.notes, e.labels, e.friend, e.location, e.contents, due(ring, e, 1), due(ring, e, 2),
       [e.bond(x) for x in all(thing)]] for e in all(thing)]]
  end
)";

}  // namespace

TEST_CASE("a failure restores shapes, values, places, timers, waiting calls and indexes exactly") {
  const int seed = GENERATE(range(1, 13));
  CAPTURE(seed);
  TestWorld ask(restless_world);
  REQUIRE(ask.errors.empty());
  ask.world.runtime.random.seed(seed);
  ask.world.runtime.changes.watch();
  for (int round = 0; round < 25; ++round) {
    REQUIRE(ask("changes(0)").empty());
    const std::string before = ask("portrait()");
    REQUIRE(before.find("error") == std::string::npos);
    const std::size_t timers_before = ask.world.clock.timers.count();
    const auto changes_before = ask.world.runtime.changes.count();
    REQUIRE(ask("changes(0); changes(0); fail \"undo\"") == "error: undo");
    REQUIRE(ask.world.runtime.changes.count() == changes_before);
    REQUIRE(ask("portrait()") == before);
    REQUIRE(ask.world.clock.timers.count() == timers_before);
    REQUIRE(ask("try do changes(0); fail \"undo\" end; portrait()") == before);
  }
  CHECK(ask.reports.empty());
}
