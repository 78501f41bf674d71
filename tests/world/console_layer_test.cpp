// The console's own declarations: taking them back, and handing them and builders' work to the files.
#include "support/catch.hpp"
#include "support/saved_game.hpp"
#include "world/export/built_export.hpp"

using namespace ilk;
using namespace ilk::testing;

namespace {

const std::string yard = R"(
atom player, item, room
aspect dark
field <weight item>: int = 1
field <exit room any>: room
atom north, south
entity hall is room with
  name: "Hall"
end
<greet any>: "hello"
)";

std::vector<std::string> changes(const SavedGame& game) {
  std::vector<std::string> sources;
  for (const auto& [id, item] : game.world().console.items()) {
    if (item.is_listed()) sources.push_back(item.declaration.source);
  }
  return sources;
}

}  // namespace

TEST_CASE("each of the console's declarations can be taken back, before or after a restart") {
  const auto [entry, probe] = GENERATE(table<std::string, std::string>({
      {"extend player is item", "player is item"},
      {"atom imp is item with\n weight: 3\nend", R"([named("imp"), kinds(item)])"},
      {"aspect wet before dark", R"(named("wet"))"},
      {"field <luck player>: int = 3", R"([named("luck"), fields_of(player)])"},
      {"<greet x:any>: \"hi\"", "greet(1)"},
      {"<greet int>: 5", "greet(1)"},
      {"forget <greet any>", "applies(greet, 1)"},
      {"extend hall with name: \"Den\" end", "hall.name"},
  }));
  INFO(entry);
  SavedGame game(yard);
  const std::string before = game(probe);
  game(entry);
  if (GENERATE(false, true)) game.restart();
  CHECK(game(probe) != before);
  CHECK(game("forget " + changes(game).front()).empty());
  for (int i = 0; i < 2; ++i) {
    CHECK(game(probe) == before);
    CHECK(changes(game).empty());
    game.restart();
  }
}

TEST_CASE("`forget` uncovers the file's definition, and a second one covers that") {
  SavedGame game(yard);
  game("<greet any>: 1");
  game("<greet any>: 2");
  game("forget <greet any>");
  CHECK(game("greet(0)") == R"("hello")");
  game("forget <greet any>");
  game("<greet any>: 3");
  game("forget forget <greet any>");
  game.restart();
  CHECK(game("greet(0)") == "3");
  game("forget <greet any>");
  CHECK(game("greet(0)") == R"("hello")");
}

TEST_CASE("a declaration is not taken back while something saved needs it") {
  const auto [declaration, use, refusal] = GENERATE(table<std::string, std::string, std::string>({
      {"extend player is item", "create(player).weight = 5", "weight(#2) would be lost"},
      {"atom imp", "create(imp)", "needed by #2"},
      {"atom imp", "<greet imp>: 1", "the console's `<greet imp>: 1`"},
      {"atom imp", "after(1, greet, [imp])", "the timer greet([imp])"},
      {"field <luck room>", "hall.luck = 1", "luck(hall)"},
      {"entity pip", "1", "destroy(pip) first"},
  }));
  SavedGame game(yard);
  game(declaration);
  game(use);
  const std::string before = state_of(game.world(), {"weight"});
  CHECK_HAS(game("forget " + declaration), "error: ", refusal);
  CHECK(state_of(game.world(), {"weight"}) == before);
  CHECK(changes(game).front() == declaration);
  CHECK_HAS(game("forget atom room"), "not one of the console's");
}

TEST_CASE("the console's work outlasts a load that lacks what it covers") {
  SavedGame game(yard + "<shout any>: 1\n<sing any>: 1");
  game("<shout any>: 2");
  game("forget <sing any>");
  game.edit(yard);
  game.restart();
  CHECK(game.edit(yard + "<shout any>: 1\n<sing any>: 1").empty());
  CHECK(game("[shout(0), applies(sing, 0)]") == "[2, false]");
}

TEST_CASE("what was built joins the files as the very same things, and is made anew elsewhere") {
  const std::string world = yard + "field <births>: int = 0\n<created room>: births() += 1";
  SavedGame game(world);
  game.host.everyones_role = "";
  game(
      R"(let cellar = create(room, [name: "Wine Cellar"]); let cask = create(item, [location: cellar, weight: 9])
    mark_built(cellar); mark_built(name, [cellar]); mark_built(cask); mark_built(weight, [cask])
    exit(hall, north) = cellar; mark_built(exit, [hall, north])
    hall.name = "<b>Great</b> \{Hall}"; mark_built(name, [hall])
    attach(hall, dark); mark_built(hall, dark)
    cask.weight = 4; create(player, [location: cellar]))");
  game("atom imp is item with\n weight: 2\nend\n<greet x:any>: if x == #2 then 1 else 2 end");
  const std::string built = export_built(game.live);
  INFO(built);
  CHECK_HAS(built, "entity wine_cellar is room with\n  name: \"Wine Cellar\"\nend");
  CHECK_FALSE(has(built, {"player"}));

  game.folder.write("world/built.ilk", built);
  game.reload();
  game.restart();
  CHECK(game("[all(entity), item_3.weight, births(), exit(hall, north), greet(wine_cellar)]") ==
        "[[hall, wine_cellar, item_3, #4], 4, 2, wine_cellar, 1]");
  CHECK(changes(game).empty());
  CHECK(export_built(game.live).empty());

  // Here #2 is another thing that a builder has made.
  SavedGame other(world);
  other.host.everyones_role = "";
  other("mark_built(create(room))");
  other.folder.write("world/built.ilk", built);
  other.reload();
  CHECK(other("[all(entity), item_3.weight, item_3.location, hall.name, births()]") ==
        R"([[hall, #2, wine_cellar, item_3], 9, wine_cellar, "<b>Great</b> \{Hall}", 3])");
  CHECK(SavedGame(TestWorld::Files{{"world/w.ilk", world}, {"world/built.ilk", built}})("hall is dark") ==
        "true");
}

TEST_CASE("the console cannot make transient what has a saved value, which no load would then take") {
  SavedGame game(yard);
  game("hall.greet = 3");
  CHECK_HAS(game("transient field <greet room>"), "greet(hall) has a saved value");
  game("unset(greet, hall)");
  CHECK(game("transient field <greet room>").empty());
  game("hall.greet = 4");
  game.restart();
  CHECK(game("is_assigned(greet, hall)") == "false");
}
