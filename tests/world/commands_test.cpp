#include <random>

#include "support/catch.hpp"
#include "support/random_lines.hpp"
#include "support/test_world.hpp"
#include "world/commands/english.hpp"
#include "world/commands/phrase.hpp"
#include "world/commands/selection.hpp"

using ilk::testing::TestWorld;

namespace {

const std::string shed = R"(
  atom thing, room, player
  atom apple, coin is thing
  entity shed is room
  entity ann is player with location: shed; name: "Ann" end
  entity red is apple with location: shed; name: "red apple" end
  entity green is apple with location: shed; name: "green apple" end
  field <pokes thing>: int = 0
  atom poke, look is verb
  <poke x:thing>: do x.pokes += 1; send(actor, "poke {x}") end
  <look>: send(actor, "look")
)";

// A world in which Ann is playing.
class Game : public TestWorld {
 public:
  explicit Game(const std::string& source) : TestWorld(source) {
    REQUIRE(errors.empty());
    player = std::stoull((*this)("number_of(ann)"));
    world.connect(player);
  }

  std::string type(std::string_view line) {
    world.input(player, line);
    return seen();
  }

  std::string seen() {
    if (sent.ends_with('\n')) sent.pop_back();
    return std::exchange(sent, "");
  }

  std::uint64_t player = 0;
};

std::string times(std::size_t count, const std::string& text) {
  std::string repeated;
  while (count-- > 0) repeated += text;
  return repeated;
}

}  // namespace

TEST_CASE("an error in one attempt keeps the earlier ones and drops the rest") {
  Game game(shed + "<poke green>: do next(); 1 / (red.pokes - 1) end");
  CHECK(game.type("poke apples then look") == "poke red apple\nSomething went wrong, so nothing happened.");
  CHECK(game("[red.pokes, green.pokes]") == "[1, 0]");
  CHECK(game.reports.size() == 1);
}

TEST_CASE("an error while reading a later command keeps the earlier ones") {
  Game game(shed + "atom pry is verb\n<pry thing>: nil\n<scope player pry>: 5");
  CHECK(game.type("poke red then pry green") == "poke red apple\nSomething went wrong, so nothing happened.");
  CHECK_HAS(game.reports.at(0), "`scope` must give a list");
}

TEST_CASE("one line spends about one budget, however many commands it has") {
  Game game(shed + "atom spin is verb\n<spin>: do for i in 1..1000 do red.pokes += 1 end end");
  game.world.runtime.budget.limits.steps = 50'000;
  CHECK(game.type(times(300, "spin then ")) == "That is too much to do at once.");
  const int pokes = std::stoi(game("red.pokes"));
  CHECK(pokes >= 2'000);
  CHECK(pokes <= 50'000);
  CHECK(game.type("look") == "look");
}

TEST_CASE("one line says no more than could be typed, however it is expanded") {
  Game game(shed + R"(
    atom shout is verb
    <shout what:text>: send(actor, len(what))
    <input p:player line:text>: next(p, replace(line, "%", repeat("x", 1000)))
  )");
  CHECK(game.type("shout " + times(8, "%")) == "8000");
  CHECK(game.type("shout " + times(9, "%")) == "That is too much to do at once.");
  CHECK(game.type("shout %%%") == "3000");
  CHECK(game.type("again then again then again") == "3000\n3000\nThat is too much to do at once.");
}

TEST_CASE("code pays for reading a long line, and for changing the words") {
  Game game(shed + "atom pass is verb\n<pass thing player>: nil");
  // Too few turns to pass the limit, unless each pays for its work.
  for (
      const char* costly :
      {R"(let t = "pass" + repeat(" me", 30000); for i in 1..10 do command(ann, t) end)",
       R"(let t = repeat("then ", 18000); for i in 1..50 do command(ann, t) end)",
       R"(let w = repeat("w ", 20000); for i in 1..20 do words(poke) = [w, "{i}"]; command(ann, "look") end)"}) {
    CAPTURE(costly);
    CHECK_HAS(game(costly), "error: ", "steps");
  }
}

TEST_CASE("words can be changed in a world whose vocabulary costs more than the limit") {
  Game game(shed);
  game.world.runtime.budget.limits.steps = 20'000;
  CHECK(game.type("look") == "look");
  CHECK(game(R"(words(look) = ["peer", repeat("w ", 5000)])").empty());
  CHECK(game.type("peer") == "look");
}

TEST_CASE("a no-break space parts words, in a name and in a command") {
  Game game(shed + "entity pip is thing with location: shed; name: \"small\u00A0seed\" end");
  CHECK(game.type("poke seed") == "poke small\u00A0seed");
  CHECK(game.type("poke\u00A0red\u00A0apple") == "poke red apple");
}

TEST_CASE("all of nothing is not blamed on the other noun") {
  Game game(shed + "atom gem\natom to is preposition\natom give is verb\n<give gem to thing>: nil");
  CHECK(game.type("give all to red") == "There is nothing to give to the red apple.");
  CHECK(game.type("give all to here") == "You can't give everything to the shed.");
}

TEST_CASE("from code, perform and command are like try") {
  Game game(shed + R"(
    entity bob is player with location: shed end
    atom break_in, whoami, loop is verb
    <poke green>: do next(); fail "Ouch." end
    <break_in>: 1 / red.pokes
    <whoami>: print(actor)
    <loop>: command(actor, "loop")
  )");
  CHECK_HAS(game("command(ann, \"break in\")"), "error: ", "division by zero");
  CHECK(game("[perform(ann, poke, green), failure, green.pokes]") == R"([false, "Ouch.", 0])");
  CHECK(game.seen() == "Ouch.");
  CHECK(game("[command(ann, \"poke apples\"), red.pokes, green.pokes]") == "[false, 1, 0]");
  CHECK(game.seen() == "poke red apple\nOuch.");
  CHECK(game("[perform(bob, whoami), actor]") == "bob\n[true, nil]");
  CHECK(game("command(bob, \"poke red then poke it\") and red.pokes") == "3");
  CHECK(game("command(bob, \"xyzzy\")") == "false");
  CHECK(game.type("loop") == "Something went wrong, so nothing happened.");
  CHECK_HAS(game.reports.at(0), "depth");
}

TEST_CASE("code disturbs neither a pending question nor again") {
  Game game(shed);
  CHECK_HAS(game.type("poke apple"), "Which");
  CHECK(game("[command(ann, \"look\"), command(ann, \"green\"), command(ann, \"poke\")]") ==
        "[true, false, false]");
  game.seen();
  CHECK(game.type("green") == "poke green apple");
  game("command(ann, \"look\")");
  CHECK(game.type("again") == "look\npoke green apple");
}

TEST_CASE("a line that input has rewritten is still a typed line") {
  Game game(shed + R"(<input p:player line:text>: command(p, replace(line, "zap", "poke")))");
  CHECK_HAS(game.type("zap apple"), "Which");
  CHECK(game.type("red") == "poke red apple");
}

TEST_CASE("an answer holds only for a thing that is still there") {
  Game game(shed);
  game.type("poke apple");
  game("move(red, nil)");
  CHECK(game.type("red") == "You don't see that here any more.");
  CHECK(game("green.pokes") == "0");
}

TEST_CASE("pronouns, questions and again go with the player") {
  Game game(shed);
  game.type("poke red then poke apple");
  game.world.disconnect(game.player);
  game.world.connect(game.player);
  CHECK(game.type("again") == "There is no command to repeat.");
  CHECK_HAS(game.type("green"), "don't know the command");
  CHECK_HAS(game.type("poke it"), "what \"it\" means");
}

TEST_CASE("what the parser remembers is no change to the world") {
  Game game(shed + "<look x:thing>: send(actor, x)");
  const std::uint64_t changes = game.world.runtime.changes.count();
  game.type("look red then look it then again then look apple");
  CHECK(game.type("green") == "green apple");
  CHECK(game.world.runtime.changes.count() == changes);
  game.type("poke it");
  CHECK(game.world.runtime.changes.count() > changes);
}

TEST_CASE("later attempts pass over what has been destroyed or left behind") {
  Game game(shed + R"(
    atom zap, warp is verb
    entity void is room
    <zap x:thing>: do send(actor, x); destroy(green) end
    <warp x:thing>: do send(actor, x); move(actor, void) end
  )");
  CHECK(game.type("warp apples then look") == "red apple\nlook");
  game("move(ann, shed)");
  CHECK(game.type("zap apples then look") == "red apple\nlook");
}

TEST_CASE("the vocabulary follows definitions, assignments and their undoing") {
  Game game(shed +
            "atom learn is verb\n<learn>: do words(poke) = [\"jab\"]; command(actor, \"jab red\"); fail "
            "\"No.\" end");
  CHECK(game.type("learn") == "No.");
  CHECK(game.type("poke red") == "poke red apple");
  game("words(poke) = [\"prod\"]");
  CHECK_HAS(game.type("poke red"), "don't know");
  game("words(poke) += [\"nudge\"]");
  CHECK(game.type("nudge red") == "poke red apple");
  game("unset(words, poke)");
  game("red.name = \"ripe pippin\"; green.words = [\"sour\"]");
  CHECK(game.type("poke ripe and sour") == "poke ripe pippin\npoke green apple");
  game("atom hum is verb");
  game("<hum n:int>: send(actor, n)");
  CHECK(game.type("hum twenty-one") == "21");
}

TEST_CASE("again cannot repeat itself once it has stopped being a verb") {
  Game game(shed + "atom again is verb\n<again>: words(again) = []");
  CHECK(game.type("again").empty());
  CHECK(game.type("again") == "There is no command to repeat.");
}

TEST_CASE("a verb that the actor does not know is no word at all") {
  Game game(shed + R"(
    atom dig, help is verb
    <dig>: send(actor, "dug")
    <help v:verb>: send(actor, v)
    <words dig>: ["delve", "%"]
    <knows_verb player dig>: red.pokes > 0
  )");
  for (const std::string line : {"delve", "del", "delv", "dleve", "%", "help delve", "help del"}) {
    const std::string reply = game.type(line);
    CHECK(reply.starts_with("I don't"));
    CHECK_FALSE(ilk::testing::has(reply, {"mean"}));
  }
  CHECK(game.type("poke red then del then help delve") == "poke red apple\ndug\ndig");
}

TEST_CASE("of two verbs with one word, the world's comes before a package's") {
  const TestWorld::Files files{
      {"base/base.ilk",
       "atom thing\natom look is verb with words: [\"examine\"] end\n<look thing>: print(\"base\")"},
      {"world/w.ilk",
       "use base\natom examine is verb\nentity ann is thing\n<examine thing>: print(\"own\")"}};
  CHECK(TestWorld(files)("command(ann, \"examine me\")") == "own\ntrue");
}

TEST_CASE("every choice that a question offers can be typed back") {
  const std::vector<std::string> names{
      "key",     "key 2",        "2 keys", "red key", "key red",  "key then", "all",  "it",         "second",
      "the one", "key, and key", "+1 key", "-1 key",  "café key", "cafe key", "look", "\\\"key\\\""};
  Game game(shed + "atom tool is thing");
  for (const std::string& name : names) game("create(tool, [location: shed, name: \"" + name + "\"])");
  for (std::string name : names) {
    std::erase(name, '\\');
    CHECK_HAS(game.type("poke tool"), "Which");
    CHECK(game.type(name) == "poke " + name);
  }
}

TEST_CASE("a place in the list counts the choices that were offered") {
  Game game(shed + "entity twin is apple with location: shed; name: \"red apple\" end");
  CHECK(game.type("poke apple") == "Which do you mean, the red apple or the green apple?");
  CHECK(game.type("third") == "\"third\" is not one of the choices.");
  CHECK(game.type("last") == "poke green apple");
  game.type("poke apple");
  CHECK(game.type("all") == "poke red apple\npoke green apple\npoke red apple");
}

TEST_CASE("a missing word that could only be one is shown, not asked for") {
  Game game(shed + "atom stand is verb\natom up is word\n<stand up>: nil");
  CHECK_HAS(game.type("stand"), "Try \"stand up\".");
}

TEST_CASE("a scope may list kinds, which never run out") {
  Game game(shed + R"(
    atom ware
    atom long_sword, short_sword, loaf is ware
    atom buy is verb
    <scope player buy>: kinds(ware)
    <buy x:ware>: send(actor, x)
  )");
  CHECK(game.type("buy long sword") == "long_sword");
  CHECK(game.type("buy two loaves") == "loaf\nloaf");
  CHECK_HAS(game.type("buy two swords"), "Which");
  CHECK(game.type("short") == "short_sword\nshort_sword");
  CHECK(game.type("buy " + std::to_string(ilk::max_count_of_a_kind) + " loaves").size() ==
        ilk::max_count_of_a_kind * 5 - 1);
  CHECK_HAS(game.type("buy " + std::to_string(ilk::max_count_of_a_kind + 1) + " loaves"), "too much");
}

TEST_CASE("with two nouns side by side, all stands alone before a singular") {
  Game game(shed + R"(
    atom box is thing
    entity crate is box with location: shed; name: "wooden box" end
    <poke x:apple b:box>: send(actor, "{x} in {b}")
  )");
  CHECK(game.type("poke all wooden box") == "red apple in wooden box\ngreen apple in wooden box");
  CHECK(game.type("poke all boxes") == "poke wooden box");
  CHECK(game.type("poke all.box") == "poke wooden box");
  CHECK(game.type("poke wooden apple") == "You don't see any \"wooden apple\" here.");
}

TEST_CASE("a noun may have so many words and no more") {
  Game game(shed);
  CHECK(game.type("poke " + times(ilk::max_noun_words, "red ")) == "poke red apple");
  CHECK_HAS(game.type("poke " + times(ilk::max_noun_words + 1, "red ")), "don't see");
}

TEST_CASE("the longest lines in a room of a thousand things stay well within the budget") {
  Game game(shed + "atom swap is verb\n<swap thing thing thing>: nil");
  game("for i in 1..1000 do create(coin, [name: \"gold coin\", location: shed]) end");
  game.world.runtime.budget.limits.steps /= 2;
  CHECK(game.type("poke " + times(440, "coin and ") + "coin") ==
        times(440, "poke gold coin\n") + "poke gold coin");
  CHECK(game.type("poke " + times(990, "and ")) == "Poke what?");
  CHECK_HAS(game.type("swap " + times(280, "gold coin and ") + "xyzzy"), "xyzzy");
  CHECK_HAS(game.type("swap " + times(790, "coin ")), "don't see");
  CHECK(game.reports.empty());
}

TEST_CASE("random lines never raise an error") {
  const unsigned seed = GENERATE(1U, 2U, 3U);
  std::mt19937 random(seed);
  Game game{std::string(ilk::testing::crowded_grammar)};
  const auto any_of = [&](const auto& words) { return std::string(words.at(random() % words.size())); };
  for (int turn = 0; turn < 3'000; ++turn) {
    std::string line =
        random() % 4 == 0 ? any_of(ilk::testing::words_of_lines) : any_of(ilk::testing::verbs_of_lines);
    for (auto count = random() % 7; count > 0; --count) {
      line += random() % 20 == 0 ? "" : " ";
      line +=
          random() % 12 == 0 ? any_of(ilk::testing::verbs_of_lines) : any_of(ilk::testing::words_of_lines);
    }
    game.type(line);
    if (!game.reports.empty()) FAIL("seed " << seed << ": " << line << "\n" << game.reports.front());
  }
  CHECK(game("len([x for x in all(coin) if identifier(x) == nil]) > 0") == "true");  // some lines melted one
}

TEST_CASE("plurals can be read back") {
  using ilk::english::plural;
  for (const auto& [one, many] : std::vector<std::pair<std::string, std::string>>{{"coin", "coins"},
                                                                                  {"box", "boxes"},
                                                                                  {"torch", "torches"},
                                                                                  {"ruby", "rubies"},
                                                                                  {"key", "keys"},
                                                                                  {"knife", "knives"},
                                                                                  {"elf", "elves"},
                                                                                  {"glass", "glasses"},
                                                                                  {"swordsman", "swordsmen"},
                                                                                  {"human", "humans"},
                                                                                  {"mouse", "mice"},
                                                                                  {"ox", "oxen"},
                                                                                  {"potato", "potatoes"},
                                                                                  {"piano", "pianos"},
                                                                                  {"child", "children"}}) {
    CHECK(plural(one) == many);
    CHECK(std::ranges::count(ilk::english::singulars(many), one) > 0);
  }
  TestWorld ask;
  CHECK(
      ask(R"([plural(x) for x in ["Loaf of bread", "sheep", "boots", "", "lamp (lit) on a pole", "<b>ruby</b>"]])") ==
      R"(["Loaves of bread", "sheep", "boots", "", "lamps (lit) on a pole", "<b>rubies</b>"])");
}

TEST_CASE("numbers in words can be read back, and nonsense is no number") {
  const auto read = [](const std::string& text) {
    ilk::Words words(text);
    std::size_t end = 0;
    while (words.has(end)) ++end;
    return ilk::english::cardinal(words, {0, end}).value_or(-1);
  };
  for (std::int64_t number = 0; number <= 120; ++number)
    CHECK(read(ilk::english::number_word(number)) == number);
  CHECK(read("two thousand three hundred and forty five") == 2'345);
  CHECK(read("a dozen") == 12);
  CHECK(read("1,000,000") == 1'000'000);
  CHECK(read("9223372036854775807") == 9'223'372'036'854'775'807);
  for (const char* text : {"one two", "twenty twelve", "hundred hundred", "thousand million", "twenty-",
                           "and one", "1,00", "-1", "2x", "9223372036854775808"})
    CHECK(read(text) == -1);
}

TEST_CASE("of two texts in a row, the first is one word or one quotation") {
  Game game(shed + "atom post is verb\n<post who:text body:text>: send(actor, \"{who}|{body}\")");
  CHECK(game.type("post Ann see you  at noon.") == "Ann|see you  at noon.");
  CHECK(game.type("post \"old Ann, Jr.\" say \"hi\"") == "old Ann, Jr.|say \"hi\"");
  CHECK(game.type("post “old Ann”, hello") == "old Ann|hello");
  CHECK(game.type("post 2.ann, hello") == "2.ann|hello");
  CHECK(game.type("post \"old Ann hello") == "\"old|Ann hello");
  CHECK(game.type("post \"old Ann\"").ends_with('?'));
}

TEST_CASE("only a package that knows an atom as a verb gives it grammar") {
  TestWorld ask(TestWorld::Files{{"lore/l.ilk", R"(
    atom person, heal
    atom prod is verb
    <prod p:person>: send(actor, "prod")
    <heal p:person n:int>: send(actor, "inner")
    <pay p:person>: send(actor, "inner")
    <pay n:int>: send(actor, "inner")
  )"},
                                 {"world/w.ilk", R"(use lore
    entity hall
    entity ann is person with location: hall end
    extend heal is verb
    atom pay is verb
    atom jab is prod
    <heal>: heal(actor, 1)
    <pay any>: send(actor, "own")
  )"}});
  REQUIRE(ask.errors.empty());
  const auto ann = std::stoull(ask("number_of(ann)"));
  ask.world.connect(ann);
  const auto type = [&](std::string_view line) {
    ask.world.input(ann, line);
    return std::exchange(ask.sent, "");
  };
  for (const char* line : {"heal me 1000", "pay 5", "pay me"})
    CHECK(type(line).find("inner") == std::string::npos);
  CHECK(type("heal then pay here then jab me") == "inner\nown\nprod\n");
  CHECK(ask("usage(heal)") == R"(["heal"])");
}
