// What someone who knows another language writes on the first day, and what they are told.
#include "functions/syntax/parser.hpp"
#include "support/catch.hpp"
#include "support/saved_game.hpp"

using namespace ilk;
using namespace ilk::testing;

namespace {

using Told = std::initializer_list<std::pair<const char*, const char*>>;

const std::string lamps = "atom lamp, f; field <oil lamp>: int = 0\n";

// The code starts at 3:3.
std::string in_body(const std::string& code) { return lamps + "<f l:lamp x:any>: do\n  " + code + "\nend"; }

void check_one(const std::string& report, const char* part) {
  CHECK_HAS(report, part);
  CHECK(std::ranges::count(report, '\n') == 3);
}

}  // namespace

TEST_CASE("a habit from another language is met with ilk's way") {
  for (const auto& [code, advice] : Told{
           {"l.oil--", "write `-= 1`"},
           {"x--; x", "write `-= 1`"},
           {"x++\n  x", "write `+= 1`"},
           {"++x", "write `+= 1`"},
           {"x =+ 1", "write `+=`"},
           {"let y = x -- half of it", "starts with //"},
           {"let y = x -- bonus", "3:16: error: unknown name `bonus`; a comment starts with //"},
           {"-- don't", "starts with //"},
           {"x = 1 # one", "starts with //"},
           {"/* so */ 1", "starts with //"},
           {"let n = #x", "len(x)"},
           {"x && x", "write `and`"},
           {"x || x", "write `or`"},
           {"!x", "write `not`"},
           {"x ~= 2", "write `!=`"},
           {"x <> 2", "write `!=`"},
           {"x !== 2", "write `!=`"},
           {"x === 2", "write `==`"},
           {"x ** 2", "pow("},
           {"x %= 2", "`x = x % n`"},
           {"y := 2", "`let x = …`"},
           {"x?.oil", "`x and x.f`"},
           {"x ?? 1", "write `or`"},
           {"x ? 1 : 2", "`if c then a else b end`"},
           {"1 if x else 2", "`if c then a else b end`"},
           {"$room", "has no `$`"},
           {"'hi'", "straight double quotes"},
           {"local y = 1", "with `let`"},
           {"int y = 1;", "with `let`"},
           {"let y", "may be nil"},
           {"x, l = 1, 2", "`let [a, b] = …`"},
           {"return x, 1", "`return [a, b]`"},
           {"if x = 1 then 2 end", "write `==`"},
           {"if x then 1 elseif x then 2 end", "write `elif`"},
           {"if x:\n    1", "`if c then … end`"},
           {"if x then 1 else: 2 end", "no colon after `else`"},
           {"if x then\n    1\n  endif", "write `end` for the `endif` on line 5"},
           {"if x in [1] then 2 end", "contains("},
           {"x not in [1]", "contains("},
           {"switch (x) { }", "`if … then … elif"},
           {"for i = 1, 10 do x end", "`for i in 1..10 do"},
           {"for (i = 0; i < 3; i++) x", "`for i in 1..10 do"},
           {"while x:\n    1", "between `do` and `end`"},
           {"repeat x -= 1 until x < 0", "`while c do"},
           {"try:\n    1", "`if not try f(x)"},
           {"raise \"no\"", "`fail \"…\"`"},
           {"fail", "`fail \"\"`"},
           {"(y) => y", "x -> x + 1"},
           {"lambda y: y", "x -> x + 1"},
           {"function(y) return y end", "x -> x + 1"},
           {"let m = {a: 1}", "[key: value]"},
           {"f\"a {x}\"", "no `f`"},
           {R"("""doc""")", "one quote at each end"},
           {R"("a" "b")", "write `+`"},
           {"l:tell(1)", "x.f(y)"},
           {"print \"hi\"", "go in brackets"},
           {"x[1:]", "slice("},
           {"x[:1]", "slice("},
           {"create(lamp, oil=3)", "[oil: 3]"},
           {".5", "digit before the point"},
           {"1_000", "plain digits"},
           {"let y = x\n    + 1", "4:5: error: expected an expression, but found `+`; to carry on"},
           {"null", "write `nil`"},
           {"this.oil", "<tick l:lamp>"},
           {"this_player()", "`actor`"},
           {"x.length", "len(x)"},
           {"x.append(1)", "`xs += [x]`"},
           {"for i in range(3) do print(i) end", "1..10"},
       }) {
    INFO(code);
    check_one(TestWorld(in_body(code)).errors, advice);
  }
}

TEST_CASE("so is a habit among the declarations") {
  for (const auto& [code, advice] : Told{
           {"-- note", "starts with //"},
           {"/* note */", "starts with //"},
           {"atom a -- note", "starts with //"},
           {"atom a with\n  -- note\nend", "starts with //"},
           {"entity e is lamp\n  name: \"e\"\nend", "between `with` and `end`"},
           {"entity e is lamp {\n}", "between `with` and `end`"},
           {"entity e with\n  name = \"e\"\nend", "`name: value`"},
           {"entity e with\n  name: \"e\",\nend", "no commas"},
           {"atom a extends lamp", "write `is`"},
           {"<tick l: lamp>: 1", "no space beside"},
           {"<f l:lamp, x:int>: 1", "<give x:item to p:player>"},
           {"<f how_many>: 1", "`how_many:any`"},
           {"<tick l:lamp>:\n  l.oil -= 1\n  print(l)", "between `do` and `end`"},
           {"field <fuel lamp> int", "`field <oil lamp>: int = 0`"},
           {"field <fuel lamp>: 0", "after `=`"},
           {"field <fuel lamp>: string", "write `text`"},
           {"def g(x):\n  return x", "by a pattern"},
           {"class Sword(Item):", "`atom sword is item`"},
           {"import menus", "write `use`"},
           {"#include <x.h>", "write `use`"},
           {"use \"menus\"", "no quotes"},
           {"let limit = 3", "`<limit>: 3`"},
       }) {
    INFO(code);
    check_one(TestWorld(lamps + code).errors, advice);
  }
}

TEST_CASE("code that has a meaning, but hardly the one intended, loads with a warning") {
  for (const auto& [code, warning] : Told{
           {"--x\n  x", "3:3: warning: this is read as two minus signs; there is no `--`"},
           {"x -- l", "3:5: warning: this is read as two minus signs; a comment"},
           {"x =- 1", "3:5: warning: `=-`"},
           {"let y = x // 2\n  y", "`/` divides"},
           {"l.oil == 3\n  x", "3:9: warning: nothing uses this value; to assign, write `=`"},
           {"if x then l.oil == 3 end\n  x", "write `=`"},
           {"while x do x == 3 end", "write `=`"},
           {"l.oil + 1\n  x", "write `+=`"},
           {"let y = x\n  - 1\n  y", "end that line with the `-`"},
           {"\"Hello.\"\n  x", "send("},
           {"destroy\n  x", "has brackets"},
           {"l->print(1)\n  x", "x.f(y)"},
           {"x > 1\n  x", "after `if`"},
           {"x is lamp\n  x", "become("},
           {"return\n    x + 1", "gives nil"},
           {"x == 1 or 2", "never false"},
           {"for i in [1..3] do print(i) end", "one turn"},
           {"\"a\" .. x", "to join texts"},
           {"\"a\" + 1", "only to a text"},
           {"\"a %d\" % x", "for numbers"},
           {"x[0..1]", "slice("},
       }) {
    INFO(code);
    const TestWorld loaded(in_body(code));
    CHECK(loaded.errors.empty());
    check_one(loaded.warnings, warning);
  }
  check_one(TestWorld(lamps + "<tick l:lamp>: l.oil == 0").warnings, "write `=`");
}

TEST_CASE("sound code that looks like a slip has no warning") {
  for (const char* code :
       {"x - -1", "x--1", "x - -\n  1", "x = -1", "x=-1", "l.oil == 3", "if x then x == 1 else x + 1 end",
        "x == 1 or print(x)\n  x", R"(x == 1 and "a" or "b")", "let y = x // 2 of them\n  y",
        "let y = x     // 2\n  y", "if x then return end\n  x", "[y == 1 for y in x]\n  x",
        "for [a, b] in [1..2] do print(a) end", "\"a --\n  b\""}) {
    INFO(code);
    const TestWorld loaded(in_body(code));
    CHECK((loaded.errors + loaded.warnings).empty());
  }
}

TEST_CASE("`--` cannot end a line of a file or an entry") {
  check_one(TestWorld(in_body("l.oil--\n  print(l)")).errors, "3:8: error: these two minus signs");
  CHECK_HAS(TestWorld(in_body("x -- // so\n  x")).errors, "3:5: error", "starts with //");
  TestWorld ask;
  CHECK_HAS(ask("let x = 1; x--\n2"), "error: ", "write `-= 1`");
  CHECK_FALSE(ask.entries.is_unfinished("x--"));
  CHECK(ask.entries.is_unfinished("x -"));
}

TEST_CASE("saved code with a line that ends in `--` opens, and means what it did") {
  SavedGame game("field <rule>");
  Runtime& runtime = game.world().runtime;
  Module module;
  Diagnostics diagnostics;
  Source& typed = runtime.sources.add("console", "<g x:int>: () -> x--\n2");
  Parser(Fragment::whole(typed), runtime.sources, module).declarations();
  REQUIRE(runtime.transact(Mode::console, {}, [&] {
    const Linker::Unit unit{runtime.names.top(), &module};
    Linker(runtime, diagnostics, &game.world().console).link({&unit, 1});
    return true;
  }));
  game("rule() = g(1)");
  const std::string both = "[rule()(), g(5)()]";
  game.restart();
  CHECK(game(both) == "[3, 7]");
  CHECK(SavedGame(TestWorld::Files{{"world/w.json", game.exported()}})(both) == "[3, 7]");
  game("forget <g int>");
  game.restart();
  CHECK(game("rule()()") == "3");
}

TEST_CASE("a missing quote is reported where its text starts, and nothing that follows from it") {
  check_one(
      TestWorld("<f>: g()\nentity e with\n  name: \"Shore\n  words: [\"black sea\"]\nend\n<g>: \"\"").errors,
      "3:9: error: this text seems to lack its closing quote, and runs on to the quote on line 4");
  check_one(TestWorld("entity e with\n  name: \"two\n    lines \",\nend").errors, "3:12: error: expected");
  CHECK(TestWorld().entries.is_unfinished("do let t = \"two\nlines \""));
}

TEST_CASE("a mistake in a pattern is not reported again at each use of its function") {
  for (const char* line :
       {"field <fuel lamp: int = 0", "field fuel lamp", "transient field <fuel", "<fuel l: lamp>: 1"}) {
    INFO(line);
    check_one(TestWorld(lamps + line + "\n<f l:lamp>: l.fuel + 1\nentity e is lamp with fuel: 2 end").errors,
              "error: expected");
  }
}

TEST_CASE("an unknown name comes with the `use` line of the package that has it") {
  CHECK_HAS(TestWorld("use stock\n<f>: await ask_text(actor, \"?\")").errors,
            "`ask_text`; that name comes with `use menus`\n");
  CHECK_HAS(TestWorld("entity hall is room").errors, "name comes with `use stock`\n");
  CHECK_HAS(TestWorld("<f>: can_see(1)").errors, "name comes with `use stock`\n");
  CHECK_HAS(TestWorld("<f>: no_such_thing").errors, "`no_such_thing`\n");
}
