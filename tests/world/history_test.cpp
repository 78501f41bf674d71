#include "support/catch.hpp"
#include "support/saved_game.hpp"
#include "world/history/listing.hpp"
#include "world/history/written.hpp"

using namespace ilk;
using namespace ilk::testing;
using namespace std::chrono_literals;

namespace {

const std::string keep = R"(
atom room, hero, sword, sack
aspect cursed
field <gold hero>: int = 10
field <blade hero>: sword
field <diary hero>: list = []
field <purse hero>: map = [:]
field <doom cursed>: int = 0
field <cell hero int>
field <beats>: int = 0
entity hall is room
entity yard is room
entity ann is hero with
  location: hall
end
entity bob is hero with
  location: yard
end
entity sting is sword with
  location: ann
end
<lift x:cursed>: detach(x, cursed)
)";

class Keep : public SavedGame {
 public:
  explicit Keep(const std::string& more = "") : SavedGame(keep + more) { host.everyones_role = ""; }

  // Gives the number of the change.
  std::uint64_t change(const std::string& entry) {
    const std::uint64_t before = last_change();
    const std::string result = (*this)(entry);
    INFO(entry << ": " << result);
    REQUIRE(last_change() == before + 1);
    return last_change();
  }
  [[nodiscard]] std::uint64_t number(const char* name) const {
    return world().runtime.hierarchy.find(name)->entity_number;
  }

  std::string listing(const history::Query& query) {
    save();
    return history::Listing(database(), query).lines(legend());
  }
  std::string ask_at(std::uint64_t moment, const std::string& entry) {
    const Restored past = at(moment);
    return past.plan + EntryRunner(*past.world).run(entry).value;
  }
  void pass(WorldTime seconds) const { world().clock.advance(seconds * time_a_second); }
};

template <class Work>
std::string refusal_of(Work work) try {
  work();
  return {};
} catch (const Error& error) {
  return error.what();
}

}  // namespace

TEST_CASE("a change has what its transaction did in the end, and one that did nothing is none") {
  Keep game;
  const std::uint64_t first = game.change("ann.gold = 1; ann.gold = 2; move(sting, hall); move(sting, bob)");
  game("ann.gold = 5; fail \"no\"");
  game("ann.gold = 3; ann.gold = 2; destroy(create(sword, [location: nil]))");
  CHECK(game.last_change() == first);
  CHECK_HAS(game.listing({}), "2 20", "Z console (ann.gold = 1; ",
            "sting.location ann -> bob; ann.gold unset -> 2\n", "1 20", "server (start)");
}

TEST_CASE("a listing has only what was asked about, before and after the changes are folded") {
  Keep game;
  game.change("ann.gold = 1; bob.gold = 7");
  game.change("move(sting, bob)");
  game.change("attach(sting, cursed); after(9, lift, sting)");
  if (GENERATE(false, true)) game.restart();
  using history::Side;
  const auto about = [&](const char* name, Side side) {
    return game.listing({{history::topic_of_entity(game.number(name), side)}});
  };
  CHECK_HAS(about("sting", Side::any), "sting is sword -> sword, cursed; timer lift(sting) set\n",
            "ann -> bob\n");
  CHECK(std::ranges::count(about("sting", Side::location), '\n') == 1);
  CHECK_HAS(about("bob", Side::any), "sting.location ann -> bob\n", "): bob.gold unset -> 7\n");
  CHECK(about("hall", Side::any) == "The history has no such change.");
  CHECK(std::ranges::count(game.listing({.author = history::topic_of_author("Console"), .until = {3}}),
                           '\n') == 2);
}

TEST_CASE("a long list that grows costs the history only its growth") {
  Keep game;
  const std::uint64_t first = game.change("ann.diary = [\"line {i}\" for i in 1..5000]; ann.purse = [a: 1]");
  game.save();
  game.change("ann.diary += [\"more\"]; ann.diary[1] = 0; ann.purse[\"b\"] = 2; ann.purse.a += 1");
  CHECK(game.live.saver->unsaved.changes.byte_count() < 250);
  CHECK(game.ask_at(first, "[len(ann.diary), ann.diary[1], ann.purse]") == R"([5000, "line 2", [a: 1]])");
}

TEST_CASE("only the clock's changes to numbers are thinned, to one an hour") {
  Keep game(R"(
    <period tick>: 10
    <tick h:hero>: h.gold += 1
    <beat>: do beats() += 1; after(10, beat) end
    <spin h:hero>: for i in 1..1000 do await pause(10); cell(h, 0) = i end
  )");
  const std::uint64_t start = game.change("ann.gold = 0; bob.gold = 0; beat(); spin(ann)");
  game.pass(600);
  const std::uint64_t theft = game.change("ann.gold = 5000");
  CHECK(theft - start < 10);
  game.pass(3600 * 2);
  CHECK(game.last_change() - theft < 16);
  const char* all = "[ann.gold, beats(), cell(ann, 0), len(waiting(ann)), due(beat)]";
  CHECK(game.ask_at(start, all) == "[0, 1, nil, 1, 10.0]");
  CHECK(game.ask_at(theft, "[ann.gold, len(waiting(ann)), due(beat) <= 10]") == "[5000, 1, true]");
  CHECK(game.at(theft).world->clock.timers.count() == 2);
  CHECK_HAS(game.undo(theft), "later ones have touched the same");
}

TEST_CASE("thinning leaves every total balanced in every past") {
  // Enough heroes for batches, and sacks that go one by one. Each rule moves coins, or mints them in the
  // books.
  Keep game(R"(
    field <bank hero>: int = 0
    field <tithe hero>: int = 0
    field <coins sack>: int = 0
    field <tills>: list = [0, 0, 0]
    <period tick>: 1
    <tick h:hero>: if (h.gold + h.bank * 3) % 4 == 0 then h.gold -= 1; h.bank += 1 else h.bank -= 2; h.tithe += 2 end
    <period mint>: 5
    <mint h:hero>: if h.gold % 2 == 0 then h.gold += 3; beats() += 3 end
    <period spill>: 3
    <spill s:sack>: if chance(50) then s.coins -= 1; ann.gold += 1 elif chance(20) then destroy_sack(s) end
    <destroy_sack s:sack>: do ann.bank += s.coins; destroy(s); ann.bank -= 5; create(sack, [coins: 5]) end
    <shuffle_tills>: do tills()[random(0, 2)] -= 1; tills()[random(0, 2)] += 1; cell(bob, 0) -= 1; bob.gold += 1; after(1, shuffle_tills) end
    <books>: sum([h.gold + h.bank + h.tithe for h in all(hero)] + [s.coins for s in all(sack)] + tills()) + cell(bob, 0) - beats()
  )");
  const std::uint64_t start = game.change(
      "for i in 1..40 do create(hero, [gold: i]) end; for i in 1..3 do create(sack) end; "
      "cell(bob, 0) = 0; shuffle_tills()");
  const std::string books = game("books()");
  Clock& clock = game.world().clock;
  const std::array deeds{"let h = choose(all(hero)); h.gold -= 7; ann.tithe += 7",
                         "bob.gold += tills()[0]; tills() = [0] + slice(tills(), 1)",
                         "tills()[1] += 4; cell(bob, 0) -= 4",
                         "let h = choose(all(hero)); h.bank += 1; h.tithe -= 1"};
  for (std::size_t second = 0; second < 30; ++second) {
    clock.run_until(clock.now() + time_a_second, std::chrono::steady_clock::time_point::max());
    if (second % 3 == 0) game.change(deeds.at(second / 3 % deeds.size()));
  }
  CHECK(game.world().runtime.vm.batched_calls > 1000);
  for (std::uint64_t moment = start; moment <= game.last_change(); ++moment) {
    INFO("at " << moment);
    REQUIRE(game.ask_at(moment, "books()") == books);
  }
}

TEST_CASE("what batches keep changing is all saved, and a command's change among it is kept exactly") {
  Keep game(R"(
    field <bank hero>: int = 0
    field <tithe hero>: int = 0
    <period tick>: 1
    <tick h:hero>: do h.gold -= 1; h.bank += 1 end
    <period tax>: 7
    <tax h:hero>: do h.bank -= 1; h.tithe += 1 end
    <books>: sum([h.gold + h.bank + h.tithe for h in all(hero)])
  )");
  const std::uint64_t start = game.change("for i in 1..38 do create(hero) end");
  const auto run = [&](WorldTime seconds) {
    Clock& clock = game.world().clock;
    for (; seconds > 0; --seconds)
      clock.run_until(clock.now() + time_a_second, std::chrono::steady_clock::time_point::max());
  };
  run(20);
  CHECK(game.last_change() == start + 2);
  game.save();
  const std::uint64_t gift = game.change("ann.tithe -= 5; bob.gold += 5");
  run(3);
  game.save();
  run(5);
  const std::string state = state_of(game.world(), {});
  game.restart();
  CHECK(state_of(game.world(), {}) == state);
  CHECK(game.ask_at(gift, "[ann.gold, ann.bank, ann.tithe, bob.gold]") == "[-10, 18, -3, -5]");
  for (std::uint64_t moment = start; moment <= game.last_change(); ++moment)
    CHECK(game.ask_at(moment, "books()") == "400");
}

TEST_CASE("a system whose calls change now one number and now another is thinned too") {
  Keep game(R"(
    field <bank hero>: int = 0
    field <tithe hero>: int = 0
    <period tick>: 1
    <tick h:hero>: do h.gold += 1; if h.gold % 2 == 0 then h.bank += 1 else h.tithe += 1 end end
  )");
  const std::uint64_t start = game.change("ann.gold = 0");
  game.pass(100);
  CHECK(game.last_change() == start + 2);
  CHECK(game.ask_at(start + 1, "ann.gold - ann.bank - ann.tithe") == "0");
  const std::string listed = game.listing({});
  CHECK_HAS(listed, "ann.gold 1 -> 2; ann.bank", "ann.tithe");
  CHECK(listed.find("ann.tithe") == listed.rfind("ann.tithe"));
}

TEST_CASE("undo reverses a change, brings back the very entity, and can be undone") {
  Keep game;
  game.change(
      "ann.blade = sting; attach(sting, cursed, [doom: 3]); after(9, lift, sting); cell(ann, 1) = sting");
  const std::string before = state_of(game.world(), {});
  const std::uint64_t loss = game.change("destroy(sting); ann.gold = 0");
  game.restart();
  CHECK_HAS(game.undo(loss), "Undid change 3", "sting destroyed");
  CHECK(state_of(game.world(), {}) == before);
  CHECK_HAS(game.undo(game.last_change()), "Undid");
  game.restart();
  CHECK(game("[ann.blade, ann.gold, len(all(sword))]") == "[nil, 0, 0]");
}

TEST_CASE("undo names the later changes that built on one, unless they have been undone") {
  Keep game;
  const std::uint64_t first = game.change("ann.gold = 1; move(create(sack), ann)");
  game.change("bob.gold = 1");
  const std::uint64_t second = game.change("ann.gold = 2");
  const std::uint64_t third = game.change("move(sting, all(sack)[0])");
  CHECK_HAS(game.undo(first), fmt::format("error: change {} cannot be undone", first),
            fmt::format(": {}, {}.", third, second));
  for (const std::uint64_t number : {third, second, first}) CHECK_HAS(game.undo(number), "Undid");
  CHECK(game("[ann.gold, bob.gold, ann.contents, all(sack)]") == "[10, 1, [sting], []]");
  CHECK_HAS(game.undo(1), "is a load");
  CHECK_HAS(game.undo(99), "no change 99");
}

TEST_CASE("undo refuses a place that has gone, and a cycle") {
  Keep game;
  const std::uint64_t left = game.change("move(ann, yard)");
  const std::uint64_t gone = game.change("destroy(hall)");
  CHECK_HAS(game.undo(left), fmt::format("the same: {}.", gone));
  const std::uint64_t dropped = game.change("move(sting, yard)");
  game.change("move(ann, sting)");
  CHECK_HAS(game.undo(dropped), "error: that would make a cycle");
}

TEST_CASE("undo takes back a declaration, though a load has numbered them afresh") {
  Keep game;
  game.change("<worth sword>: 1");
  game.change("<worth sack>: 2");
  const std::uint64_t slip = game.change("<worth sword>: 1000");
  game.reload();
  CHECK_HAS(game.undo(slip), "Undid");
  CHECK(game("sting.worth") == "1");
}

TEST_CASE("restore takes back the same things from wherever they are, and leaves what was gained") {
  Keep game;
  const std::uint64_t rich = game.change(
      "ann.gold = 500; ann.purse = [gems: 3]; cell(ann, 1) = 4; let s = create(sack, [location: ann]); "
      "create(sword, [location: s]); attach(sting, cursed); after(9, lift, sting)");
  game.change("bob.gold += ann.gold; unset(gold, ann); ann.purse.gems = 0; unset(cell, ann, 1)");
  game.change("move(#7, bob); destroy(#6); move(sting, yard); move(create(sack), ann); move(ann, yard)");
  game.pass(20);
  CHECK_HAS(game.restore(game.number("ann"), rich),
            "moves back: ann from yard to hall, sting from yard to ann, #7 from bob to #6",
            "raises ann.gold from 10 to 500", "raises ann.purse[gems] from 0 to 3", "brings back: #6 (sack)",
            "raises cell(ann, 1) from unset to 4", "Restored ann to change 2");
  CHECK(game("[ann.contents, #6.contents, bob.contents, bob.gold, len(all(sword)), due(lift, sting)]") ==
        "[[sting, #6, #8], [#7], [], 510, 2, 9.0]");
}

TEST_CASE("a sack that is restored leaves behind what another has put in it") {
  Keep game;
  const std::uint64_t then = game.change("move(create(sack), ann); move(create(sack), ann)");
  game.change("move(#6, bob); move(create(sword), #6); move(create(sword), #7)");
  CHECK_HAS(game.restore(game.number("ann"), then), "and leaves: #8 in bob");
  CHECK(game("[#6.location, #8.location, #9.location]") == "[ann, bob, #7]");
}

TEST_CASE("restore refuses a cycle, a thing that was not there, and a migration") {
  Keep game;
  game.change("move(sting, yard); move(hall, sting)");
  game.change("create(sack)");
  CHECK_HAS(game.restore(game.number("sting"), 1), "error: that would make a cycle");
  CHECK_HAS(game.restore(6, 1), "error: #6 did not exist after change 1");
  game.edit(keep + "migrate \"double\": ann.gold *= 2");
  CHECK_HAS(game.restore(game.number("ann"), 1), "error: a migration has run since, in change 4");
  CHECK_HAS(game.undo(3), "error: a migration has run since");
}

TEST_CASE(
    "the past is read under today's files, with the migrations since, and without what they cannot hold") {
  Keep game("field <fame hero>\natom imp");
  const std::uint64_t then = game.change("ann.gold = 3; ann.fame = 1; create(imp)");
  game.change("ann.gold = 4");
  std::string pence = keep;
  pence.replace(pence.find("int = 10"), 8, "text");
  game.edit(pence + R"(
    rename gold to old_gold
    migrate "pence": for h in all(hero) do h.gold = "{(h.old_gold or 0) * 100}p" end
    retire old_gold, fame, imp
  )");
  CHECK(game("ann.gold") == "\"400p\"");
  CHECK_HAS(game.ask_at(then, "ann.gold"), "runs the migrations: \"pence\"", "\"300p\"");
  game.edit(pence);
  const std::string told = game.ask_at(then, "[ann.gold, len(all(entity))]");
  for (const char* part : {"`old_gold`: old_gold(ann)", "`fame`: fame(ann)", "`imp`: #6 (imp)", "[nil, 5]"})
    CHECK_HAS(told, part);
}

TEST_CASE("nothing is reached across a time with no history") {
  Keep game;
  const std::uint64_t early = game.change("ann.gold = 1");
  game.retention.bytes = 0;
  game.restart();
  game("ann.gold = 2");
  game.retention = {};
  game.restart();
  CHECK_HAS(game.undo(early), "has a gap");
  CHECK_HAS(refusal_of([&] { return game.at(early); }), "goes back only to change 4");
}

TEST_CASE("history is trimmed to its size a little at a time, and to its age") {
  Keep game;
  const auto kept = [&] {
    std::uint64_t count = 0;
    game.database().search({}, [&](const history::Change&) { return ++count > 0; });
    return count;
  };
  std::mt19937 random;
  for (int i = 0; i < 40; ++i) {
    std::string noise(100'000, ' ');
    std::ranges::generate(noise, [&] { return static_cast<char>('a' + random() % 26); });
    game.change(fmt::format("ann.diary = [\"{}\"]", noise));
  }
  game.save();
  game.database().retention = {.bytes = 200'000};
  game.database().write({}, Database::Fold::now);
  CHECK(kept() > 25);
  for (int i = 0; i < 6; ++i) game.database().write({});
  CHECK((kept() >= 2 && kept() <= 4));
  game.database().retention = {.age = 0s};
  game.database().write({}, Database::Fold::now);
  CHECK(kept() == 1);
  game.database().retention = history::read_retention("off");
  game.database().write({}, Database::Fold::now);
  CHECK(kept() == 0);
}

TEST_CASE("moments and limits are read as they are written") {
  using history::read_when;
  const history::Time now{1'800'000'000s};
  CHECK(history::text_of(now) == "2027-01-15T08:00:00Z");
  CHECK(read_when(" 12 ", now).number == 12);
  CHECK(read_when("90s", now).time == now - 90s);
  CHECK(read_when("1.5H", now).time == now - 90min);
  CHECK(read_when("2027-01-15T07:59:30Z", now).time == now - 30s);
  CHECK(read_when("2027-01-15t08:30+01:00", now).time == now - 30min);
  for (const char* bad : {"", "yesterday", "-5m", "2027-01-15T07:00:00", "99999999999999999999", "nans"})
    CHECK_HAS(refusal_of([&] { return read_when(bad, now); }), "is no moment");
  CHECK_HAS(refusal_of([&] { return read_when("2027-01-15T09:00:00Z", now); }), "has not come yet");

  const history::Retention retention = history::read_retention("500mb, 30d,exact");
  CHECK((retention.bytes == 500'000'000 && retention.age == 720h && retention.is_exact));
  CHECK(history::read_retention("12h").bytes == history::Retention().bytes);
  for (const char* bad : {"", "7", "0d", "7d,", "off,7d"}) CHECK_THROWS(history::read_retention(bad));
}

TEST_CASE("a restore leaves out what the files have let go, and says so") {
  Keep game("atom imp\nfield <fame hero>: int\nentity urn is sack with\n  location: ann\nend\n");
  const std::uint64_t urn = game.number("urn");
  const std::uint64_t then =
      game.change("ann.fame = 3; ann.gold = 5; move(sting, urn); move(create(imp), ann)");
  game.change("ann.gold = 6; move(sting, bob)");
  game.edit(keep + "retire urn, imp, fame\n");
  CHECK_HAS(game.restore(urn, then), "the files no longer have #");
  const std::string told = game.restore(game.number("ann"), then);
  CHECK_HAS(told, "the files no longer have: #7 (imp), urn, fame\n", "sets back: ann.gold\n");
  CHECK(told.find("brings back") == std::string::npos);
  CHECK(game("[ann.contents, ann.gold, len(all(entity))]") == "[[sting], 5, 5]");
}

TEST_CASE("no change is undone twice, not even one that only ended a timer") {
  Keep game;
  game.change("after(100, beats)");
  for (const char* entry : {"cancel(beats)", "ann.gold = 1"}) {
    const std::uint64_t slip = game.change(entry);
    CHECK_HAS(game.undo(slip), "Undid");
    CHECK_HAS(game.undo(slip), fmt::format("has already been undone, by change {}", slip + 1));
  }
  CHECK(game.world().clock.timers.count() == 1);
}
