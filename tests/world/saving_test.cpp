// What is saved, and how edited files take effect under it.
#include "support/catch.hpp"
#include "support/saved_game.hpp"
#include "world/files/files.hpp"
#include "world/history/listing.hpp"
#include "world/load/plan.hpp"

using namespace ilk;
using namespace ilk::testing;

namespace {

const std::string cave = R"(
atom room, goblin, troll
aspect hot
field <health goblin>: int = 10
field <births>: int = 0
transient field <mood goblin>
entity den, pit is room
entity chief is goblin, hot with
  health: 30
  location: den
end
<roar goblin>: "Grr"
<heal g:goblin>: g.health += 1
)";

std::string cave_with(const std::string& old, const std::string& replacement) {
  REQUIRE(cave.find(old) != std::string::npos);
  return std::string(cave).replace(cave.find(old), old.size(), replacement);
}

}  // namespace

TEST_CASE("a store of each format is read as it was written") {
  const std::filesystem::path sample = ILK_SOURCE_DIR "/tests/world/stores";
  const std::string store = GENERATE("format_1.db", "format_2.db", "format_3.db");
  SavedGame game({{"world/w.ilk", read_file(sample / "world.ilk")}}, sample / store);
  CHECK(game.live.plan.empty());
  if (GENERATE(false, true)) {
    game.restart();
    CHECK(game.live.plan.empty());
    CHECK(exists(game.folder.path / "backups") == (store != "format_3.db"));
  }
  CHECK(game("[all(room), cave.contents, pit.contents, chief.health, chief.heat, motto()]") ==
        R"([[cave, pit], [#5, chief], [idol], 29, nil, "Delve."])");
  CHECK(game("#5.bag") == R"([nil, true, false, -7, 2.5, "<red>é</red>", hot, len, [gold: chief, "k": []]])");
  CHECK(game("[rival(#5, chief), ancestry(idol)[1], idol.luck, roar(chief), applies(roar, cave)]") ==
        "[0.5, imp, 3, 58, false]");
  CHECK(game("[due(heal, #5, 4) + now() > 3600, now() > 0, create(goblin)]") == "[true, true, #7]");
  CHECK(game.saved().records.size() == 1);
}

TEST_CASE("the history in a store of format 3 is read as it was written") {
  const std::filesystem::path sample = ILK_SOURCE_DIR "/tests/world/stores";
  SavedGame game({{"world/w.ilk", read_file(sample / "world.ilk")}}, sample / "format_3.db");
  const auto ask_at = [&](std::uint64_t change, const char* entry) {
    return EntryRunner(*game.at(change).world).run(entry).value;
  };
  CHECK(ask_at(1, "[chief.health, idol.location, len(#5.bag)]") == "[29, pit, 9]");
  CHECK(ask_at(3, "[chief.heat, idol.location, len(#5.bag), #5.bag[0], roar(chief)]") ==
        "[9, cave, 10, 1, 7]");
  CHECK(ask_at(4, "cave.contents") == "[chief, idol]");
  const history::Query about_one{{history::topic_of_entity(5, history::Side::shape)}};
  CHECK_HAS(history::Listing(game.database(), about_one).lines(game.legend()), "5 2027-01-04T",
            "console (undo 4): #5 made", "console (destroy(#5)): #5 destroyed");
}

TEST_CASE("only what differs from the files has a row") {
  SavedGame game(cave);
  game.restart();
  CHECK(game.saved().entities.size() == 0);
  game("chief.health = 1; chief.mood = 2; create(troll)");
  game.restart();
  CHECK(game.saved().entities.size() == 2);
  CHECK(game("chief.mood").empty());
  game("unset(health, chief); destroy(all(troll)[0])");
  game.restart();
  CHECK(game.saved().entities.size() == 0);
  CHECK(game("[chief.health, create(troll)]") == "[30, #5]");
}

TEST_CASE("a transient field or a failure is no change, and a reload keeps transient fields") {
  SavedGame game(cave);
  const std::uint64_t before = game.live.saver->change_count();
  game("chief.mood = 2");
  game("chief.health = 3; fail \"no\"");
  CHECK(game.live.saver->change_count() == before);
  game.reload();
  CHECK(game("chief.mood") == "2");
}

TEST_CASE("hooks run once in an entity's life") {
  const std::string counted = cave + "<created goblin>: births() += 1\n<attached hot>: births() += 10\n";
  SavedGame game(counted);
  game("entity imp is goblin");
  game("extend room is hot");
  game.restart();
  CHECK(game("births()") == "32");
  game.edit("entity first is goblin\n" + counted);
  game.restart();
  CHECK(game("[births(), number_of(chief), number_of(first)]") == "[33, 3, 5]");
}

TEST_CASE("`attached` runs once for those to whom the files give a new ancestor") {
  const std::string marked = "aspect warm\n<attached x:warm>: x.name += \"!\"\n<name any>: \"\"\n";
  SavedGame game(cave + marked);
  game("create(troll); attach(create(troll), warm)");
  game.save();
  const std::string edited = cave + marked + "extend troll is warm\nentity fresh is troll\n";
  game.folder.write("world/w.ilk", edited);
  game.start();
  game.restart();
  CHECK(game("[e.name for e in all(entity)]") == R"(["", "", "", "!", "!", "!"])");
  game.edit(cave_with("den, pit is room", "den is room\nentity pit is troll") + edited.substr(cave.size()));
  game.restart();
  CHECK(game("[e.name for e in all(entity)]") == R"(["", "!", "", "!", "!", "!"])");
  CHECK_HAS(game.edit(edited + "extend goblin is warm\n<attached goblin&warm>: 1 / 0"), "division by zero",
            "for chief");
}

TEST_CASE("a saved value stays until the file that it covers changes") {
  SavedGame game(cave);
  game("chief.health = 5");
  CHECK(game.edit("\r\n// moved\r\n" + cave_with("int = 10", "int = 11")).empty());
  CHECK(game("chief.health") == "5");
  CHECK_HAS(game.edit(cave_with("30", "40")), "file has changed", "health(chief), which was 5");
  CHECK(game("chief.health") == "40");
  game.edit(cave);
  game.restart();
  CHECK(game("chief.health") == "30");
}

TEST_CASE("the console's definitions stay until the file changes, and do not pile up") {
  SavedGame game(cave);
  for (int i = 0; i < 10; ++i) game(fmt::format("<roar g:goblin>: {}", i));
  game("forget <heal goblin>");
  game.restart();
  CHECK(game.saved().console.size() == 2);
  CHECK(game("[roar(chief), applies(heal, chief)]") == "[9, false]");
  CHECK_HAS(game.edit(cave_with("Grr", "Argh")), "file has changed", "<roar g:goblin>");
  CHECK(game("[roar(chief), applies(heal, chief)]") == R"(["Argh", false])");
  game.edit(cave_with("+= 1", "+= 2"));
  game.restart();
  CHECK(game("heal(chief); chief.health") == "32");
  CHECK(game.saved().console.size() == 0);
}

TEST_CASE("what was tried in the console may be copied into the files") {
  SavedGame game(cave);
  const std::string tried = "atom imp is goblin\nfield <luck imp>: int\nentity pip is imp\n";
  game(tried);
  game("pip.luck = 7; move(pip, pit)");
  CHECK_HAS(game.edit(cave + tried), "now declare", "atom imp is goblin");
  game.restart();
  CHECK(game("[pip.luck, pip.location, all(imp), number_of(pip)]") == "[7, pit, [pip], 4]");
  CHECK(game.saved().console.size() == 0);
}

TEST_CASE("entities keep their places and aspects, and the destroyed stay destroyed") {
  SavedGame game(cave);
  game("destroy(pit)");
  CHECK_HAS(game.edit(cave_with("goblin, hot with\n  health: 30\n  location: den", "goblin with")),
            "keep the aspects", "stay where");
  game.restart();
  CHECK(game("[chief.location, chief is hot, all(room)]") == "[den, true, [den]]");
}

TEST_CASE("a file may change an untouched entity's kind, and take away what only it declared") {
  SavedGame game(cave);
  CHECK_HAS(
      game.edit("atom room, troll\nentity pit is room\nentity chief is troll with\n location: pit\nend"),
      "no longer declared: den", "new kinds to: chief");
  game.restart();
  CHECK(game.live.plan.empty());
  CHECK(game("ancestry(chief) + [chief.location]") == "[chief, troll, entity, any, pit]");
  game.edit(cave);
  CHECK(game("ancestry(chief) + [chief.location]") == "[chief, hot, goblin, entity, any, den]");
  CHECK(game.saved().entities.size() == 0);
}

TEST_CASE("files that drop what saved things need are refused, with their names") {
  SavedGame game(cave + "field <lore room>");
  const auto [entry, files, refusal] = GENERATE(table<std::string, std::string, std::string>({
      {"create(troll)", cave_with(", troll", ""), "`troll`, which saved things need: #4"},
      {"for i in 1..25 do create(troll) end", cave_with(", troll", ""), "#23 (troll) and 5 more"},
      {"pit.lore = 1", cave, "`lore`, which saved things need: lore(pit)"},
      {"chief.health = 1", cave_with("int = 10", "real") + "field <lore room>", ""},
      {"pit.lore = 1", cave + "field <lore room>: text",
       "`lore` no longer fits saved values (it is now <lore room>: text): lore(pit)"},
      {"pit.lore = 1", cave + "field <lore troll>", "(it is now <lore troll>: any): lore(pit)"},
      {"pit.lore = [troll]", cave_with(", troll", "") + "field <lore room>",
       "`troll`, which saved things need: lore(pit)"},
      {"create(goblin, [location: pit])", cave_with(", pit", ""),
       "`pit`, which saved things need: #4 (goblin) is in it"},
      {"<roar troll>: 1", cave_with(", troll", ""),
       "`troll`, which saved things need: the console's `<roar troll>: 1`"},
  }));
  game(entry);
  const std::string before = state_of(game.world(), {"roar"});
  const std::string answer = game.edit(files);
  CHECK_HAS(answer, refusal);
  REQUIRE(answer.starts_with("error: ") == !refusal.empty());
  if (refusal.empty()) return;
  game.folder.write("world/w.ilk", cave + "field <lore room>");
  game.restart();
  CHECK(state_of(game.world(), {"roar"}) == before);
}

TEST_CASE("a map keeps an entry for each key that has been destroyed") {
  SavedGame game(cave);
  game("chief.mood = [(den): 1, (pit): 2, (chief): 3]; destroy(den); destroy(pit)");
  game.reload();
  CHECK(game("[values(chief.mood), chief.mood[chief]]") == "[[1, 2, 3], 3]");

  game("field <scores>");
  game(
      "let ts = [create(troll) for i in 1..3]; scores() = [:]\n"
      "for i in 0..2 do scores()[ts[i]] = 10 + i * 10; destroy(ts[i]) end");
  game.restart();
  SavedGame copy(TestWorld::Files{{"world/w.json", game.exported()}});
  for (const SavedGame* one : {&game, &copy})
    CHECK((*one)("[sum([scores()[k] for k in scores()]), len([:] + scores())]") == "[60, 3]");
}

TEST_CASE("an export is readable, and exports as itself") {
  SavedGame game(
      "use stock\nentity hall is room with\n  exit north: hall\nend\n<start>: hall\n<greeting>: do\n  "
      "\"Hi\"\n  \"{1}{now()}\"\nend");
  game(R"(new_player("\{x} \<red>"))");
  const std::string json = game.exported();
  CHECK_HAS(json, R"("stock")", R"("exit north": "hall")", R"("player_2": {)", R"("is": "player")",
            R"("<start>": "hall")", R"("<name player_2>": "{x} <red>")");
  CHECK(SavedGame(TestWorld::Files{{"world/w.json", json}}).exported() == json);
}

TEST_CASE("an export of an export has its keys, and no entity that a text only seems to name") {
  SavedGame game(cave);
  game("destroy(create(troll)); destroy(create(troll)); [stray: 1]");
  game("<ticket>: do let n = stray; \"Ticket #5 {n}\" end");
  std::string json = game.exported();
  for (int i = 0; i < 2; ++i) {
    SavedGame copy(TestWorld::Files{{"world/w.json", json}});
    copy.restart();
    CHECK(copy("ticket()") == R"("Ticket #5 stray")");
    if (i > 0) CHECK(copy.exported() == json);
    json = copy.exported();
  }
  CHECK_FALSE(has(json, {"destroyed_5"}));
}

TEST_CASE("an export tells a package's hidden names from the world's") {
  SavedGame game(TestWorld::Files{
      {"base/b.ilk",
       "reserve make\natom scenery\nfield <_age scenery>: int\n<make>: create(scenery, [_age: 7])\n"
       "<age_of x:any>: [x._age, x is scenery]"},
      {"world/w.ilk", "use base\naspect scenery\nfield <_age any>: text"}});
  game("make()._age = \"old\"");
  const SavedGame copy(TestWorld::Files{{"world/w.json", game.exported()}});
  CHECK(copy("[age_of(#1), #1._age, #1 is scenery]") == R"([[7, true], "old", false])");
}

TEST_CASE("a mistake in an export's saved state is a load error with its place") {
  const auto [saved, error] = GENERATE(table<std::string, std::string>({
      {R"("clock": -1)", "seconds"},
      {R"("entities": {"a": {"number": 1}, "b": {"number": 1}})", "two entities"},
      {R"("entities": {"c": {"number": 1}})", "unknown name `c`"},
      {R"("entities": {"a": {"location": "b"}, "b": {"location": "a"}})", "cycle"},
      {R"("values": {"<name a>": 5})", "no longer fits"},
      {R"x("values": {"<name a>": {"code": "destroy(b)"}})x", "must be a constant"},
      {R"("timers": [{"due": 1}])", "a timer needs"},
      {R"("valeus": {})", "did you mean `values`"},
  }));
  const TestWorld world(
      TestWorld::Files{{"world/w.json", R"({"entities": {"a": [], "b": []}, "saved": {)" + saved + "}}"}});
  CHECK_HAS(world.errors, "w.json:1:", error);
}

TEST_CASE("a value of any length is saved in pieces, and a shorter one leaves none behind") {
  constexpr std::size_t piece = 10;
  const ScratchFolder folder;
  const auto file = folder.path / "world.db";
  const auto ask = [&](const char* sql) { return Sqlite(file, Sqlite::Access::read).ask(sql); };
  const auto values_of = [](const Rows& rows) {
    std::vector<std::string> values;
    rows.each([&](const Row& row) { values.emplace_back(*row.value); });
    return values;
  };
  Database database(file, Database::Access::write, piece);
  for (const std::size_t size : {piece, piece + 1, 12 * piece, 2 * piece + 5, std::size_t{0}, 3 * piece}) {
    std::string value;
    while (value.size() < size) value += static_cast<char>(value.size());
    Image batch;
    batch.entities.put(1, value);
    batch.entities.put(2, "short");
    batch.timers.put(2, value);
    batch.tuples.put("1", value);
    database.write(batch);
    CHECK((ask("SELECT count(*) FROM pieces") > 0) == (size > piece));
    const Image saved = Database(file, Database::Access::read).read();
    for (const ImageTable& table : image_tables)
      CHECK(values_of(saved.*table.rows) == values_of(batch.*table.rows));
  }
  Image batch;
  batch.entities.erase(1);
  batch.tuples.erase("1");
  database.write(batch, Database::Fold::now);
  CHECK(ask("SELECT count(*) FROM pieces") == 2);

  Sqlite(file, Sqlite::Access::write).run("DELETE FROM pieces WHERE place = 10");
  CHECK_THROWS_WITH(database.read(), Catch::Matchers::Matches(".*its timers does not match its checksum.*"));
}

TEST_CASE("a subject that is named twice running is counted once") {
  Plan plan;
  for (int i = 0; i < 2 * 23; ++i) plan.note("gone", std::to_string(i / 2));
  CHECK_HAS(plan.steps(), "gone: 0, 1, ", "19 and 3 more");
}
