// Changing a world that has been played: the one rule, and `rename`, `retire` and `migrate`.
#include "support/catch.hpp"
#include "support/saved_game.hpp"

using namespace ilk;
using namespace ilk::testing;

namespace {

const std::string bank = R"(
atom room, item, vault
aspect shiny
field <gold entity>: int = 0
field <note entity>
field <births>: int = 0
entity hall is room
entity safe is vault with
  location: hall
  gold: 1+1
end
entity potion is item with
  location: hall
end
<created item>: births() += 1
<ring x:entity>: x.note = "rung"
)";

std::string replaced_in(std::string text, const std::string& old, const std::string& replacement) {
  REQUIRE(text.find(old) != std::string::npos);
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size()))
    text.replace(at, old.size(), replacement);
  return text;
}

std::string bank_with(const std::string& old, const std::string& replacement) {
  return replaced_in(bank, old, replacement);
}

// Each rule must hold for a restart as for a reload.
std::string load(SavedGame& game, const std::string& ilk, bool restarts) {
  if (!restarts) return game.edit(ilk);
  game.save();
  game.folder.write("world/w.ilk", ilk);
  try {
    game.start();
  } catch (const LoadError& refusal) {
    return refusal.what();
  }
  return game.live.plan;
}

}  // namespace

TEST_CASE("a load that would lose something is refused, with the line that would settle it") {
  const auto [entry, files, stake,
              remedy] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"safe.gold = 5000", bank_with("safe", "saef"), "its `gold` is 5000", "rename safe to saef"},
      {"safe.gold = 5000", bank_with("safe", "strongbox"), "`safe`", "rename safe to strongbox"},
      {"move(potion, nil)", bank_with("potion", "brew"), "play has moved it", "retire potion"},
      {"attach(potion, shiny)", bank_with("potion", "brew"), "`potion`", "rename potion to brew"},
      {"hall.note = [[safe]]", bank_with("safe", "box"), "note(hall)", "retire safe"},
      {"create(item, [location: safe])", bank_with("safe", "box"), "#4 (item) is in it",
       "rename safe to box"},
      {"after(5, ring, safe)", bank_with("safe", "box"), "the timer ring(safe)", "rename safe to box"},
      {"after(5, ring, safe)", bank_with("ring", "chime"), "the timer ring(safe)", "rename ring to chime"},
      {"after(5, ring, safe)", bank_with("ring x:entity", "ring x:room"), "the timer ring(safe)",
       "retire ring"},
      {"attach(create(item), shiny)", bank_with("shiny", "shinny"), "#4 (item)", "rename shiny to shinny"},
      {"attach(create(item), shiny)", bank_with("aspect shiny", "atom shiny"), "nature of `shiny`",
       "retire shiny"},
      {"safe.gold = 5", bank_with("gold", "coins"), "gold(safe)", "rename gold to coins"},
      {"safe.gold = 5", bank_with("field <gold", "transient field <gold"), "now transient", "retire gold"},
      {"hall.note = 5", bank_with("<note entity>", "<note item>"), "note(hall)", "retire note"},
      {"safe.gold = 9007199254740993", bank_with("<gold entity>: int", "<gold entity>: real"), "gold(safe)",
       "retire gold"},
      {"<worth shiny>: 3", bank_with("aspect shiny", ""), "<worth shiny>", "retire shiny"},
      {"extend item is shiny", bank_with("aspect shiny", ""), "extend item is shiny", "retire shiny"},
  }));
  const bool restarts = GENERATE(false, true);
  INFO(entry << "\n" << files);
  SavedGame game(bank);
  game(entry);
  const std::string before = state_of(game.world(), {});
  CHECK_HAS(load(game, files, restarts), "error: ", stake, remedy, "Nothing has been changed");
  CHECK(load(game, bank, restarts).empty());
  CHECK(state_of(game.world(), {}) == before);

  // The line does settle it, and may stay for ever.
  CHECK_FALSE(has(load(game, files + "\n" + remedy, restarts), {"error: "}));
  const std::string settled = state_of(game.world(), {});
  game.restart();
  CHECK(game.live.plan.empty());
  CHECK(load(game, files, restarts).empty());
  CHECK(state_of(game.world(), {}) == settled);
}

TEST_CASE("another kind may not cost an entity its values") {
  const std::string typed = bank + "field <code vault>: int\n";
  SavedGame game(typed);
  game("safe.code = 7; safe.gold = 3; hall.note = safe; create(item, [location: safe])");
  const std::string rekinded = replaced_in(typed, "safe is vault", "safe is item");
  CHECK_HAS(game.edit(rekinded), "error: ", "code(safe)", "retire safe");
  CHECK_HAS(game.edit(rekinded + "retire safe"), "retires: safe");
  CHECK(game("[safe.gold, hall.note, len(safe.contents), kind_of(safe), births()]") ==
        "[2, safe, 1, item, 3]");
  game("safe.gold = 4");
  game.restart();
  CHECK(game("safe.gold") == "4");
}

TEST_CASE("the kinds that play gave an entity outlast an edit of its file") {
  SavedGame game(bank);
  game("become(safe, room)");
  CHECK_HAS(game.edit(bank_with("safe is vault", "safe is item")), "keep the kinds");
  game.edit(bank);
  CHECK(game("kind_of(safe)") == "room");
}

TEST_CASE("the store remembers across a load that lacked something") {
  const bool restarts = GENERATE(false, true);
  const std::string rules =
      "atom room, item\naspect warm\nfield <gold entity>: int\nfield <births>: int = 0\n"
      "<created item>: births() += 1\n<attached warm>: births() += 100\nentity safe is room\n";
  const std::string area =
      "entity cup, potion, jug is item with\n location: safe\nend\n<gold safe>: 10\n"
      "extend room is warm\n";
  SavedGame game(rules + area);
  game("destroy(potion); safe.gold = 5000");
  const std::string before = state_of(game.world(), {"gold"});
  CHECK_HAS(load(game, rules, restarts), "cup, jug");
  game.restart();
  CHECK(game("all(entity)") == "[safe]");
  load(game, rules + area, restarts);
  CHECK(state_of(game.world(), {"gold"}) == before);
  CHECK(game("[safe.gold, births(), safe.contents, potion]") == "[5000, 103, [cup, jug], nil]");

  load(game, rules, restarts);
  CHECK_HAS(load(game, rules + replaced_in(area, "10", "20"), restarts), "gold(safe), which was 5000");
  CHECK(game("safe.gold") == "20");
}

TEST_CASE("a value that is assigned while its definition is missing outlasts its return") {
  SavedGame game(bank + "<note safe>: 1");
  game.edit(bank);
  game("safe.note = 2");
  game.restart();
  CHECK(game.edit(bank + "<note safe>: 1").empty());
  CHECK(game("safe.note") == "2");
}

TEST_CASE("only a change of tokens makes the file win") {
  SavedGame game(bank);
  game("safe.gold = 5000");
  for (const char* same : {"1 + 1", "1+1 // two", "\r\n  1 +\r\n1"})
    CHECK(game.edit(bank_with("1+1", same)).empty());
  CHECK(game("safe.gold") == "5000");
  CHECK_HAS(game.edit(bank_with("1+1", "1+2")), "gold(safe), which was 5000");
  CHECK(game("safe.gold") == "3");
}

TEST_CASE("a rename keeps values, places, timers and the console's work") {
  const bool restarts = GENERATE(false, true);
  const std::string with_code = bank + "<base>: 1\n<note potion>: [base(), vault]\n";
  SavedGame game(with_code);
  game(
      "safe.gold = 5000; attach(safe, shiny); after(5, ring, safe); potion.note = [vault: safe, ring: "
      "shiny]");
  game("<worth v:vault>: v.gold * 2 + len(\"gold\")");
  std::string renamed = with_code + "\n";
  std::string lines;
  for (const auto& [from, to] : {std::pair("safe", "box"),
                                 {"gold", "coins"},
                                 {"vault", "coffer"},
                                 {"shiny", "bright"},
                                 {"ring", "chime"},
                                 {"base", "floor_value"}}) {
    renamed = replaced_in(renamed, from, to);
    lines += fmt::format("rename {} to {}\n", from, to);
  }
  CHECK_HAS(load(game, renamed + lines, restarts), "renames: safe to box, gold to coins");
  game.restart();
  CHECK(
      game(
          "[number_of(box), box.coins, box is bright, due(chime, box), worth(box), potion.note, births()]") ==
      "[2, 5000, true, 5.0, 10004, [coffer: box, chime: bright], 1]");
}

TEST_CASE("renames chain, swap, and go back") {
  SavedGame game("field <a>\nfield <b>");
  game("a() = 1; b() = 2");
  game.edit("field <a>\nfield <b>\nrename a to t, b to a, t to b");
  game.restart();
  CHECK(game("[a(), b()]") == "[2, 1]");
  game.edit("field <d>\nfield <b>\nrename c to d\nrename a to c");
  CHECK(game("[d(), b()]") == "[2, 1]");
  game.edit("field <e>\nfield <b>\nrename d to e");
  game.edit("field <d>\nfield <b>\nrename e to d");
  game.edit("field <e>\nfield <b>\nrename d to e");
  CHECK(game("e()") == "2");
  CHECK_HAS(game.edit("field <b>\nrename e to b"), "error: ", "two saved values");
}

TEST_CASE("a field is retyped by rename, migrate and retire, once") {
  const bool restarts = GENERATE(false, true);
  const std::string steps =
      "rename gold to old_gold\nretire old_gold\n"
      "migrate \"pence\": for e in all(entity) do e.gold = \"{(e.old_gold or 0) * 100}p\" end\n";
  const std::string field = "field <gold entity>: text\n";
  const std::string rest = "entity a, b\n";
  SavedGame game("field <gold entity>: int\n" + rest);
  game("a.gold = 5");
  CHECK_HAS(load(game, field + rest + steps, restarts), "gold to old_gold", "\"pence\"", "old_gold");
  CHECK(game("[a.gold, b.gold, named(\"old_gold\")]") == R"(["500p", "0p", nil])");
  game("a.gold = \"1p\"");
  CHECK(load(game, field + rest + steps, restarts).empty());

  // The lines stay, and do not turn a slip into a loss.
  CHECK_HAS(load(game, rest + "rename gold to old_gold\nretire old_gold", restarts), "error: ", "gold(a)");
  load(game, field + rest, restarts);
  CHECK(load(game, field + rest + steps, restarts).empty());
  SavedGame copy(TestWorld::Files{{"world/a.json", game.exported()}, {"world/w.ilk", steps}});
  CHECK(copy("a.gold") == R"("1p")");

  // A new store has nothing to migrate.
  SavedGame fresh(field + rest + steps);
  fresh.restart();
  CHECK(fresh("a.gold").empty());
}

TEST_CASE("a migration has no limit on steps, and a failure refuses the whole load") {
  SavedGame game(bank);
  game("safe.gold = 1");
  CHECK_HAS(game.edit(bank + "migrate \"x\": do\n safe.gold = 9\n 1 / 0\nend"), "w.ilk:19: error: ", "\"x\"",
            "division");
  CHECK_HAS(game.edit(bank + "migrate \"x\": fail \"no\""), "error: ", "no");
  CHECK_HAS(game.edit(bank + "migrate \"x\": 1\nmigrate \"x\": 2"), "error: two migrations");
  CHECK_HAS(TestWorld(bank + "migrate \"x\": safe.glod = 1").errors, "did you mean `gold`");
  CHECK(game("safe.gold") == "1");
  game.edit(bank + "migrate \"x\": for i in 1..11000000 do safe.gold += 1 end");
  CHECK(game("safe.gold") == "11000001");
}

TEST_CASE("a migration reads retired kinds and entities before they go") {
  const std::string rules =
      "atom room, beast\natom ogre is beast\nfield <health beast>: int\nfield <gold room>: int\n"
      "field <note room>\nentity hall is room\n";
  SavedGame game(rules + "atom troll is beast\naspect angry\nentity vault is room with location: hall end");
  game("for h in [1, 2] do attach(create(troll, [health: h, location: vault]), angry) end");
  game("vault.gold = 7; hall.note = [vault, troll, [(angry): 1, 2: 3]]");
  game.edit(rules + R"(retire troll, vault, angry
    migrate "merge": do
      hall.gold = vault.gold
      for t in all(troll) do if t.health == 2 and t is angry then become(t, ogre) end end
    end)");
  for (int i = 0; i < 2; ++i) {
    CHECK(game("[hall.gold, hall.note, hall.contents, #4.health, aspects_of(#4), kinds(beast)]") ==
          "[7, [nil, nil, [2: 3]], [#4], 2, [], [ogre]]");
    game.folder.write("world/w.ilk", rules);
    game.restart();
  }
}

TEST_CASE("a load that no one asked for stops at a new migrate or retire") {
  SavedGame game(bank);
  game("safe.gold = 5");
  for (const char* line : {"migrate \"x\": safe.gold = 0", "retire gold"}) {
    game.folder.write("world/w.ilk", bank + line);
    CHECK_THROWS_WITH(game.reload(false), Catch::Matchers::StartsWith("waits"));
    CHECK(game("safe.gold") == "5");
  }
  game.reload();
  CHECK(game("safe.gold") == "2");
  game("safe.gold = 6");
  game.reload(false);
  CHECK(game("safe.gold") == "6");
}

TEST_CASE("a world may not take a name that a package's saved things use") {
  const bool restarts = GENERATE(false, true);
  const std::string taken = "use stock\natom scenery is item\n";
  SavedGame game("use stock");
  CHECK_FALSE(has(load(game, taken, restarts), {"error"}));
  load(game, "use stock", restarts);
  game("create(scenery)");
  CHECK_HAS(load(game, taken, restarts), "error: ", "`stock`", "#1 (scenery)", "rename scenery to scenery");
  load(game, taken + "rename scenery to scenery", restarts);
  game.restart();
  CHECK(game("[#1 is item, #1 is scenery]") == "[true, true]");
  CHECK_HAS(load(game, "use stock", restarts), "error: ", "#1 (scenery)");
}

TEST_CASE("a package's lines act on its own names, and not on a store that is new to it") {
  const std::string world = "use base\nfield <_count>: int\nentity a\n";
  SavedGame game(
      TestWorld::Files{{"base/b.ilk", "field <_count>: int\n<put>: _count() = 1"}, {"world/w.ilk", world}});
  game("put(); _count() = 2");
  game.folder.write("base/b.ilk",
                    "field <_total>: int\n<get>: _total()\nrename _count to _total\n"
                    "migrate \"double\": _total() *= 10");
  game.folder.write("more/m.ilk", "field <mark>\nmigrate \"double\": mark() = 1\nretire _count");
  game.edit("use more\n" + world);
  game.restart();
  CHECK(game("[get(), _count(), mark()]") == "[10, 2, nil]");
}

TEST_CASE("a declaration may move from the world to a package") {
  SavedGame game(bank);
  game("safe.gold = 5000; create(item)");
  game.folder.write("base/b.ilk", bank);
  CHECK(game.edit("use base").empty());
  CHECK(game("[safe.gold, len(all(item))]") == "[5000, 2]");
}

TEST_CASE("JSON can rename, retire, migrate and replace") {
  SavedGame game(bank);
  game("safe.gold = 5; safe.note = 1");
  game.folder.write("world/a.json", R"({"rename": {"gold": "coins"}, "retire": ["note"],
    "migrate": {"more": {"code": "safe.coins += safe.note"}}, "replace": {"<ring entity>": 7}})");
  game.edit(bank_with("gold", "coins"));
  CHECK(game("[safe.coins, safe.note, ring(safe)]") == "[6, nil, 7]");
}

TEST_CASE("the hooks of a reload see who is online, and are heard only if it is accepted") {
  const std::string world =
      "atom player, thing\natom take is verb\nentity den\n<new_player text>: create(player, [location: "
      "den])\n"
      "entity red, blue is thing with\n location: den\n name: \"{identifier(self)} ball\"\nend\n"
      "<take x:thing>: send(actor, x)\n";
  SavedGame game(world);
  const std::uint64_t player = game.world().create_character("Ann")->number;
  game.world().connect(player);
  game.world().input(player, "take ball");
  game.host.sent.clear();
  const std::string bell =
      world + "entity bell\n<created bell>: for p in online() do send(p, \"Dong.\") end\n";
  game.edit(bell + "migrate \"x\": 1 / 0");
  CHECK(game.host.sent.empty());
  game.edit(bell);
  game.world().input(player, "blue");
  game.reload();
  game.world().input(player, "take it");
  CHECK(game.host.sent == "Dong.\nblue ball\nblue ball\n");
}

TEST_CASE("`attached` runs oldest first after `extend`, however that is applied") {
  const std::string world =
      "atom a, b\naspect hot, wet\nfield <order>: list = []\n<attached x:hot>: order() += [number_of(x)]\n";
  const std::string extension = "extend b is hot\nextend a is hot\n";
  const int way = GENERATE(0, 1, 2);
  SavedGame game(world);
  game("create(a); attach(create(b), wet); create(b); create(a); destroy(all(a)[0]); create(a)");
  way == 0 ? game(extension) : load(game, world + extension, way == 1);
  CHECK(game("order()") == "[2, 3, 4, 5]");
}

TEST_CASE("a slip in the new name of a rename is shown as one") {
  SavedGame game(bank);
  game("hall.gold = 5");
  CHECK_HAS(game.edit(bank_with("gold", "coins") + "rename gold to cions"), "`gold` is renamed to `cions`",
            "make that `rename gold to coins`");
}
