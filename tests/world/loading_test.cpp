#include "support/catch.hpp"
#include "support/test_world.hpp"

using ilk::testing::TestWorld;

namespace {

std::string errors_in(const std::string& ilk) { return TestWorld(ilk).errors; }
std::string errors_in_json(const std::string& json) {
  return TestWorld(TestWorld::Files{{"world/w.json", json}}).errors;
}

}  // namespace

TEST_CASE("an error has its place, its line with a caret, and the near name") {
  CHECK(errors_in("atom sword\n<f x:any>: [\"é\", swrod]") ==
        "w.ilk:2:18: error: unknown name `swrod`; did you mean `sword`?\n"
        "  <f x:any>: [\"é\", swrod]\n"
        "                   ^\n");
}

TEST_CASE("an error is quoted from whichever of a folder's files it is in") {
  const TestWorld loaded({{"world/a.ilk", "\xEF\xBB\xBF<f any>: 1\n<g>: f()"},
                          {"world/b.ilk", "<f any>: 2"},
                          {"world/c.ilk", ""}});
  CHECK_HAS(loaded.errors, "a.ilk:2:6: error: `f` takes 1 argument", "  <g>: f()\n",
            "b.ilk:1:1: error: <f any> is defined twice", "a.ilk:1:1: note", "  <f any>: 1\n");
}

TEST_CASE("one run reports every error, and none that follows from another") {
  const std::string errors = errors_in(R"(atom lamp with
  name: "lamp"
<f any>: 1 +* 2
<g any>: f(nope)
atom lamp
entity e is lamp with
  nmae: "x"
end
<h>: f(1, 2)
)");
  CHECK_HAS(errors, "w.ilk:3:1: error: expected `end` for the `with` on line 1",
            "w.ilk:3:13: error: expected an expression", "w.ilk:4:12: error: unknown name `nope`",
            "w.ilk:5:6: error: `lamp` is declared twice", "w.ilk:1:6: note",
            "w.ilk:7:3: error: unknown function `nmae`; did you mean `name`?",
            "w.ilk:9:6: error: `f` takes 1 argument");
  CHECK(std::ranges::count(errors, '^') == 7);
}

TEST_CASE("a missing `end` is reported at the next declaration, which is still read") {
  const std::string errors =
      errors_in("<f x:any>: do\n  if x then 1 else if 2 then 3 end\nend\nentity e\n<g>: f(e)");
  CHECK_HAS(errors, "w.ilk:4:1: error: expected `end` for the `do` on line 1", "`else if` on line 2",
            "`elif`");
  CHECK(std::ranges::count(errors, '^') == 1);
  CHECK_HAS(errors_in("<f>: do\n  1\n<g>: 2"),
            "w.ilk:3:1: error: expected `end` for the `do` on line 1, but found `<`\n");
  CHECK(errors_in("<f field:int>: do\nfield < 3\nend").empty());
}

TEST_CASE("a mistake may be followed by nothing but blank lines") {
  for (const char* rest : {"", "\n", "\n\n", "\n\n\n", "\n;", "\n;\n  \n"}) {
    CHECK(std::ranges::count(errors_in(std::string("<f>: 1 1") + rest), '^') == 1);
  }
}

TEST_CASE("what the language forbids is a load error") {
  CHECK_HAS(errors_in("atom a is b\natom b is a"), "cycle", "b is a is b");
  CHECK_HAS(errors_in("atom k\naspect a is k"), "must be aspects");
  CHECK_HAS(errors_in("entity e\natom k is e"), "is an entity");
  CHECK_HAS(errors_in("atom list is verb"), "built in");
  CHECK_HAS(errors_in("atom move is verb"), "built-in function", "words");
  CHECK_HAS(errors_in("aspect a, b\n<f a&b>: 1\n<f b&a>: 2"), "w.ilk:3:1", "defined twice", "w.ilk:2");
  CHECK_HAS(errors_in("atom a, b\nfield <f a>\nfield <f b>"), "declared twice", "<f a>");
  CHECK_HAS(errors_in("atom a, b\nfield <f a>: int\n<f b>: 1"), "belongs to a, which b is not");
  CHECK_HAS(errors_in("atom a\nfield <f a>: int = \"x\""), "type int", "text");
  CHECK_HAS(errors_in("atom a\nfield <f a>: int = random(1, 2)"), "constant");
  CHECK_HAS(errors_in("atom a\nfield <f a>: int\n<f a>: next() + 1"), "next()", "field", "blessed");
  CHECK_HAS(errors_in("<tick any>: next()"), "hook");
  CHECK_HAS(errors_in("atom item\n<f item:any>: 1 is item"), "hides");
  CHECK_HAS(errors_in("<g>: 1\n<f g:any>: g()"), "hides");
  CHECK_HAS(errors_in("<f x:any>: do x.wieght = 1 end"), "unknown function `wieght`");
  CHECK_HAS(errors_in("atom k\n<f>: create(k, [nmae: \"x\"])"), "`nmae`", "`name`");
  CHECK_HAS(errors_in("<f>: len(5)"), "could answer", "int");
  CHECK_HAS(errors_in("<role any>: \"admin\""), "role");
  CHECK_HAS(errors_in("<f>: break"), "outside any loop");
  CHECK_HAS(errors_in("entity a with location: a end"), "w.ilk:1:25", "cycle");
  CHECK_HAS(errors_in("entity e\n<created e>: 1 / 0"), "w.ilk:1:8", "w.ilk:2", "zero");
  CHECK_HAS(errors_in("<f>: \"a\x1b[31m\""), "control character U+001B");
  CHECK_HAS(errors_in("<f>: \"caf\xe9\""), "w.ilk:1:10", "UTF-8");
  CHECK_HAS(errors_in("use stokc"), "w.ilk:1:5", "did you mean `stock`");
  CHECK_HAS(TestWorld(TestWorld::Files{}).errors, "error: ", "no .ilk or .json file");
  CHECK_HAS(TestWorld({{"a/a.ilk", "use b"}, {"b/b.ilk", "use a"}, {"world/w.ilk", "use a"}}).errors,
            "cycle");
}

TEST_CASE("a function that nothing declares or calls is a warning") {
  const TestWorld loaded("<helper>: 1\n<tick any>: helper()\n<crated any>: 1\n<new_player text>: nil");
  CHECK(loaded.errors.empty());
  CHECK_HAS(loaded.warnings, "w.ilk:3:1: warning: ", "`crated`", "`created`");
  CHECK(std::ranges::count(loaded.warnings, '^') == 1);
}

TEST_CASE("declared entities all have their values before any hook runs, in file order") {
  TestWorld ask(
      {{"world/a.ilk", "entity one is k\n<created e:k>: print([e, two.location, two.name])"},
       {"world/b/c.json",
        R"({"atoms": {"k": []}, "entities": {"two": {"is": "k", "name": "2", "location": "one"}}})"},
       {"world/tests/ignored.ilk", "nonsense"}});
  CHECK(ask.errors.empty());
  CHECK(ask.printed == "[one, one, \"2\"]\n[two, one, \"2\"]\n");
}

TEST_CASE("JSON says all that ilk does") {
  TestWorld ask(TestWorld::Files{{"world/W.JSON",
                                  "\xEF\xBB\xBF"
                                  R"json({ // a comment
    "aspects": {"hot": {}, "burning": {"is": "hot", "before": ["wet"]}, "wet": {}},
    "Atoms": {"room": [], "way": "word", "north": ["Way"], "torch": {"is": "hot", "name": "<b>{torch}"}, "stick": null},
    "extend": {"stick": "wet"},
    "fields": {"<fuel hot>": {"type": "real", "default": 10}, "<exit room way>": {"type": "room"}, "<start>": "room",
               "<wares room>": {"type": "[hot]", "transient": true}, "<extra room>": {}},
    "entities": {
      "hall": {"is": "room", "exit": {"NORTH": "Yard"}, "wares": ["torch", "flame"], "extra": {"a": [1, 2.5, null], "b": "hall"}},
      "yard": {"is": "room", "exit north": "hall", "name": {"code": "upper(identifier(self))"}},
      "flame": {"is": ["torch", "burning"], "location": "hall"}},
    "functions": {"<start>": "hall", "{ heat x:hot }": {"code": "x.fuel"},
                  "<heat burning>": {"code": ["let base = next()", "base * 2"]}}
  })json"}});
  REQUIRE(ask.errors.empty());
  CHECK(ask("[start(), exit(hall, north), exit(yard, north), hall.wares, hall.contents, heat(flame), stick "
            "is wet]") == "[hall, yard, hall, [torch, flame], [flame], 20.0, true]");
  CHECK(ask("[hall.extra, torch.name, yard.name]") ==
        R"([["a": [1, 2.5, nil], "b": "hall"], "\<b>\{torch}", "YARD"])");
}

TEST_CASE("JSON may pad a name, and write an int with a point") {
  TestWorld ask(TestWorld::Files{{"world/w.json", R"({"use": " stock ",
    "fields": {"<n>": {"type": "int", "default": 10.0}, "<ns>": "[int]", "<r>": "number"},
    "entities": {"hall": "room"}, "functions": {"<ns>": [1e3, -2.0], "<r>": 2.0, "<start>": "hall "}})"}});
  REQUIRE(ask.errors.empty());
  CHECK(ask("[n(), ns(), r(), start()]") == "[10, [1000, -2], 2.0, hall]");
  CHECK_HAS(errors_in_json(R"({"fields": {"<n>": {"type": "int", "default": 10.5}}})"), "type int", "10.5");
  CHECK_HAS(errors_in_json(R"({"fields": {"<n>": {"type": "int", "default": 1e30}}})"), "type int");
}

TEST_CASE("errors in JSON have their place, in its code too") {
  CHECK_HAS(errors_in_json("{\n \"atoms\": {\"a\": [], \"a\": []},\n \"entites\": {}}"),
            "w.json:2:21: error: duplicate key \"a\"",
            "w.json:3:2: error: unknown key \"entites\"; did you mean `entities`?");
  CHECK_HAS(errors_in_json(R"({"functions": {"<f>": {"code": ["1", "\"\u00e9\" + nope"]}}})"),
            "w.json:1:52: error: unknown name `nope`");
  CHECK_HAS(errors_in_json(R"({"functions": {"<f nope>": 1, "<g": 2 /* c */, "<h>": 9223372036854775808}})"),
            "w.json:1:20: error: unknown name", "w.json:1:34: error: expected `>`",
            "w.json:1:55: error: this number would overflow");
  CHECK_HAS(errors_in_json("{\"atoms\": {\"a\": [],}}"), "w.json:1:20: error: this is not valid JSON");
  CHECK_HAS(errors_in_json(R"({"entities": {"e": {"location": "nowhere", "name": 5}}})"), "w.json:1:33",
            "nowhere", "w.json:1:52", "text");
  CHECK_HAS(errors_in_json(std::string(100'000, '[')), "error: this is nested past the limit");
  CHECK_HAS(errors_in_json(std::string("{}\0junk", 7)), "w.json:1:3", "0x00");
  CHECK_HAS(errors_in_json(""), "w.json:1:1: error: ");
  CHECK_HAS(errors_in_json("[]"), "expected an object");
}

TEST_CASE("a file saved on Windows reads as a clean one") {
  TestWorld ask("\xEF\xBB\xBF// lamps\r\nATOM Lamp WITH\r\n\r\n\tname: \"brass\r\n   lamp\"\r\nEND\r\n");
  CHECK(ask.errors.empty());
  CHECK(ask("lamp.name") == "\"brass lamp\"");
}

TEST_CASE("a file in UTF-16 with a byte-order mark is read, either way round") {
  const auto in_utf16 = [](std::u16string_view text, bool is_big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
      const auto high = static_cast<char>(unit >> 8U);
      const auto low = static_cast<char>(unit);
      bytes += {is_big_endian ? high : low, is_big_endian ? low : high};
    }
    return bytes;
  };
  for (const bool is_big_endian : {false, true}) {
    TestWorld ask(
        {{"world/a.ilk", in_utf16(u"\uFEFFatom lamp with\r\n  name: \"é灯🕯\"\r\nend", is_big_endian)},
         {"world/b.json", in_utf16(u"\uFEFF{\"entities\": {\"e\": \"lamp\"}}", is_big_endian)}});
    CHECK(ask.errors.empty());
    CHECK(ask("e.name") == "\"é灯🕯\"");
    CHECK_HAS(errors_in(in_utf16(u"\uFEFF\n<f>: é", is_big_endian)), "w.ilk:2:6", "`é`");
    CHECK_HAS(errors_in(in_utf16(u"\uFEFF\n\xD800 atom a", is_big_endian)), "w.ilk", "line 2 is not UTF-16");
    CHECK_HAS(errors_in(in_utf16(u"\uFEFFatom a", is_big_endian) + "x"), "line 1 is not UTF-16");
  }
}

TEST_CASE("a list of names may start on the next line, unless a declaration does") {
  TestWorld ask("atom item\natom sword is\n  item\naspect cold\naspect hot before\n\n  cold");
  CHECK(ask.errors.empty());
  CHECK(ask("[sword is item, do sword is\n  item end, do sword is not\n  item end]") ==
        "[true, true, false]");
  const std::string errors = errors_in("atom a is\natom b is a,\n<f b>: 1");
  CHECK_HAS(errors, "w.ilk:1:10: error: expected a name after `is`, but found the end of the line",
            "w.ilk:2:13");
  CHECK(std::ranges::count(errors, '^') == 2);
}

TEST_CASE("a call with a kind that no definition takes is an error, where that is sure") {
  const std::string kinds = "atom cat, dog\natom tabby is cat\nentity rex is dog\n<purr cat>: 1\n";
  CHECK_HAS(errors_in(kinds + "<f>: purr(dog)"), "w.ilk:5:6",
            "no definition of `purr` could answer a call with (dog)");
  for (const char* sound : {"<f>: purr(tabby)", "<f>: dog.purr", "<f>: purr(rex)", "<f dog:any>: purr(dog)",
                            "<f>: purr(dog)\nextend dog is cat", "<f x:any>: do x.purr = 2; purr(dog) end"}) {
    CAPTURE(sound);
    CHECK(errors_in(kinds + sound).empty());
  }
}

TEST_CASE("a field's code is an error where it plainly gives another type") {
  const auto errors_for = [](const std::string& type, const std::string& body) {
    return errors_in("atom k\nfield <f k>: " + type + "\n<f x:k>: " + body);
  };
  CHECK_HAS(errors_for("int", "\"{x}\""), "w.ilk:3:10", "the field `f` has the type int", "text");
  for (const char* wrong : {"\"a\" + text(x)", "if x then 1 else 2.5 end", "if x then 1 elif x then [x] end",
                            "x == 1", "x.name or \"none\"", "do for i in 1..2 do return [a: i] end; 1 end"}) {
    CAPTURE(wrong);
    CHECK_HAS(errors_for("int", wrong), "has the type int");
  }
  for (const char* sound :
       {"len(\"{x}\")", "if x == 1 then 1 elif \"a\" then nil else fail \"no\" end", "x == 1 or 2",
        "do print(\"{x}\"); \"{x}\"; return end", "2.5 * random(1, 2) and 1"}) {
    CAPTURE(sound);
    CHECK(errors_for("int", sound).empty());
  }
  CHECK(errors_for("real", "if x then 1 end").empty());
  CHECK(errors_for("[k]", "[x] + [x]").empty());
  CHECK_HAS(errors_for("[k]", "\"{x}\""), "has the type [k]");
}

TEST_CASE("each package, and the console, may declare a preposition once") {
  const auto with_package = [](const std::string& package, const std::string& world) {
    return TestWorld::Files{{"base/b.ilk", package}, {"world/w.ilk", "use base\n" + world}};
  };
  const std::string under = "atom under is preposition\n";
  CHECK(TestWorld(with_package(under, under)).errors.empty());
  CHECK_HAS(TestWorld(with_package(under, under + under)).errors, "w.ilk:3:6", "declared twice");
  CHECK_HAS(TestWorld(with_package("atom under", under)).errors, "declared twice");
  TestWorld ask(with_package(under, ""));
  CHECK(ask(under).empty());
  CHECK_HAS(ask(under), "declared twice");
}

TEST_CASE("the names that a package does not reserve give way to a world's declarations") {
  const auto over_base = [](const std::string& world) {
    return TestWorld::Files{
        {"base/b.json", R"({"reserve": "kept", "atoms": {"kept": {}, "spare": "kept", "same": "kept"},
                            "functions": {"<helper any>": 1, "<inner>": {"code": "[helper(0), spare is kept]"}}})"},
        {"sibling/s.ilk", "use base\n<helper int>: next() + 1"},
        {"world/w.ilk", "use base, sibling\n" + world}};
  };
  TestWorld ask(over_base("aspect spare\natom same is kept\nfield <helper kept>: text = \"mine\""));
  REQUIRE(ask.errors.empty());
  CHECK(ask("inner()") == "[2, true]");
  CHECK(ask("[helper(kept), (0).helper, spare is kept]") == "[\"mine\", nil, false]");
  CHECK(ask("kinds(kept)") == "[spare, same]");
  CHECK(TestWorld(over_base("<helper int>: 7"))("inner()") == "[7, true]");
  CHECK_HAS(TestWorld(over_base("atom kept")).errors, "`kept` is declared twice");
  CHECK_HAS(TestWorld(over_base("atom spare, spare")).errors, "`spare` is declared twice");
  CHECK_HAS(TestWorld(over_base("atom same, same is kept")).errors, "`same` is declared twice");
}

TEST_CASE("each package's private names are its own") {
  TestWorld ask(TestWorld::Files{
      {"a/a.ilk", "aspect _busy\n<_label any>: 1\n<from_a x:any>: [_label(x), x is _busy]"},
      {"b/b.ilk", "aspect _busy\n<_label any>: 2\n<from_b x:any>: [_label(x), x is _busy]\n<busy>: _busy"},
      {"c/c.ilk", "use a\n<from_c>: _label(0)"},
      {"world/w.ilk", "use a, b, c\nfield <_busy>: int = 4\n<_label any>: 3"}});
  REQUIRE(ask.errors.empty());
  CHECK(ask("[from_a(busy()), from_b(busy()), from_c(), _label(0), _busy()]") ==
        "[[1, false], [2, true], 1, 3, 4]");
}

TEST_CASE("a declaration that breaks a package is reported at its own line") {
  const TestWorld world(TestWorld::Files{{"base/b.ilk", "<price any>: next()"},
                                         {"world/w.ilk", "use base\natom ware\nfield <price ware>: int"}});
  CHECK(world.errors.starts_with("w.ilk:3:8: error: the package `base` has a function `price`"));
}

TEST_CASE("a world may forget what its packages call, but not what it calls itself") {
  CHECK(errors_in("use stock\nforget <take item>\nforget <look>").empty());
  CHECK_HAS(errors_in("use stock\nforget <look>\n<f>: look()"), "w.ilk:3:6", "could answer");
}

TEST_CASE("a text_refusal has the usual limits, and changes nothing") {
  const std::string dice = "field <dice any>: text\nfield <asked>: int = 0\n<dice int>: \"1d6\"\n";
  CHECK_HAS(TestWorld(dice + "<text_refusal dice text>: while true do end").errors, "w.ilk:3:", "steps");
  TestWorld counting(dice + "<text_refusal dice text>: do asked() += 1; nil end");
  CHECK(counting("asked()") == "0");
}
