"""`ilk lsp`, spoken to as an editor would."""

import subprocess
from pathlib import Path
from typing import Any

from client import Editor, path_of, position_in
from harness import ILK, ROOT, ServerTest

RULES = """use stock
<start>: hall

// Burns oil.
atom lamp is item with
  oil: 3
end
atom storm_lamp is lamp
aspect sooty
field <oil lamp>: int = 0                     // in hours
field <keeper room>: creature
field <lights room direction>: [lamp]

// How far it shines.
<shine item>: 0
<shine l:lamp>: l.oil
<shine storm_lamp>: next() * 2
<shine old_lamp>: 1
<shine sooty>: 0
<report l:lamp>: do
  let oil = "😀é" + text(l.oil)
  "{shine(l)} {oil}" // oil
end
<created l:lamp>: report(create(item, [name: "oil"]) and l)
"""
PLACES = """{
  "entities": {
    "hall": {"is": "room", "name": "😀 old_lamp", "keeper": "Warden", "lights": {"north": ["old_lamp"]}},
    "warden": {"is": "creature"},
    "old_lamp": {"is": "lamp", "location": "hall", "oil": {"code": ["let n = 2", "n + len(\\"é\\") + shine(item)"]}}
  }
}
"""


class EditorTest(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.game = self.folder / "my gäme"
        (self.game / "places").mkdir(parents=True)
        self.rules, self.places = self.game / "rules.ilk", self.game / "places/hall.json"
        self.rules.write_text(RULES)
        self.places.write_text(PLACES)
        self.editor = self.start(self.folder)
        self.assertEqual(self.editor.show(self.rules), [])

    def start(self, root: Path | None, capabilities: Any = None) -> Editor:
        editor = Editor(root, capabilities)
        self.addCleanup(editor.close)
        return editor

    def problems(self, file: Path, text: str | None = None) -> list[tuple[str, str]]:
        return [(self.editor.quote(file, one["range"]), one["message"]) for one in self.editor.show(file, text)]

    def quotes(self, places: Any) -> list[str]:
        return [self.editor.quote(path_of(place["uri"]), place["range"]) for place in places]


class Problems(EditorTest):
    def test_errors_follow_unsaved_text_however_it_is_encoded(self) -> None:
        broken = '<f>: "😀" + shnie(hall)\n<g>: f(\n' + RULES
        for text in (broken, "\ufeff" + broken.replace("\n", "\r\n")):
            found = dict(self.problems(self.rules, text))
            self.assertEqual(found["shnie"], "unknown function `shnie`; did you mean `shine`?")
            self.assertIn("expected `)`", found["stock"])
        self.assertEqual(self.problems(self.rules, RULES), [])

    def test_lines_may_end_in_a_carriage_return_as_on_disk(self) -> None:
        [problem] = self.editor.show(self.rules, ("// One.\n<f>: shnie(hall)\n" + RULES).replace("\n", "\r"))[:1]
        self.assertEqual(problem["range"]["start"], {"line": 1, "character": 5})

    def test_an_edit_shows_in_other_files_and_goes_with_its_buffer(self) -> None:
        self.editor.show(self.places)
        self.editor.show(self.rules, RULES.replace("field <keeper room>: creature", "field <keeper room>: int"))
        self.assertEqual([quote for quote, _ in self.problems(self.places)], ['"Warden"'])
        self.editor.tell("textDocument/didClose", {"textDocument": {"uri": self.rules.as_uri()}})
        self.assertEqual(self.problems(self.places), [])

    def test_half_written_json_has_one_error_and_keeps_its_names(self) -> None:
        self.assertEqual(len(self.problems(self.places, PLACES[:90])), 1)
        self.assertEqual(self.problems(self.rules), [])

    def test_edits_by_range(self) -> None:
        start = RULES.index("text(l.oil)")
        span = {"start": position_in(RULES, start), "end": position_in(RULES, start + 4)}
        self.editor.tell("textDocument/didChange", {"textDocument": {"uri": self.rules.as_uri(), "version": 0},
                                                    "contentChanges": [{"range": span, "text": "txet"}]})
        self.assertEqual([one["range"] for one in self.editor.read()["params"]["diagnostics"]], [span])

    def test_utf8_positions_may_be_agreed(self) -> None:
        editor = self.start(self.folder, {"general": {"positionEncodings": ["utf-8", "utf-16"]}})
        self.assertEqual(editor.capabilities["positionEncoding"], "utf-8")
        [problem] = editor.show(self.rules, '<created room>: "😀" + zzz\n' + RULES)
        self.assertEqual(problem["range"]["start"]["character"], 25)

    def test_new_files_fixtures_and_changes_on_disk(self) -> None:
        self.assertEqual(self.problems(self.game / "new.ilk", "entity spare is lamp\n"), [])
        (self.game / "tests").mkdir()
        (self.game / "tests/fixture.ilk").write_text("entity probe is lantern\n")
        self.assertEqual([quote for quote, _ in self.problems(self.game / "tests/fixture.ilk")], ["lantern"])
        (self.game / "more.ilk").write_text("atom lantern\n")
        self.assertEqual(self.problems(self.game / "tests/fixture.ilk"), [])

    def test_it_says_what_check_says_of_hooks_and_unused_functions(self) -> None:
        self.assertIn("division by zero", self.problems(self.rules, RULES + "entity zz\n<created zz>: 1 / 0\n")[0][1])
        self.assertEqual(self.editor.show(self.rules, RULES + "<shien lamp>: 1\n")[0]["severity"], 2)

    def test_a_large_world_is_checked_at_once_and_then_in_full(self) -> None:
        rooms = self.game / "rooms.ilk"
        rooms.write_text("".join(f"entity r{n} is room with\n keeper: guard\n name: \"r\"\nend\n" for n in range(5100)))
        self.assertEqual(self.problems(self.rules, RULES + "entity guard is creature\n"), [])
        self.assertEqual(len(self.problems(self.rules, RULES + "<start>: zzz\n")), 2)
        while not self.editor.problems.get(rooms):
            self.editor.read()
        self.assertIn("unknown name `guard`", self.editor.problems[rooms][0]["message"])

    def test_the_world_is_found_from_any_of_its_files(self) -> None:
        saltmarsh = ROOT / "data/worlds/saltmarsh"
        for root in (None, ROOT, saltmarsh / "rules"):
            self.assertEqual(self.start(root).show(saltmarsh / "rules/lamp.ilk"), [])
        self.assertEqual(self.problems(self.folder / "lone.ilk", "use stock\nentity a is room\n"), [])

    def test_a_folder_of_worlds_is_not_one(self) -> None:
        (self.game / "world.ilk").touch()
        (self.folder / "lone.ilk").write_text("use stock\natom lamp\n")
        self.assertEqual(self.start(self.folder).show(self.folder / "lone.ilk"), [])

    def test_json_that_was_never_whole_hides_only_what_follows_from_it(self) -> None:
        self.places.write_text("{")
        self.assertEqual(len(self.start(self.folder).show(self.rules, RULES + "<f>: )")), 1)

    def test_other_json_is_left_alone(self) -> None:
        document = {"uri": (self.folder / "package.json").as_uri(), "version": 1, "text": '{"name": 1}'}
        self.editor.tell("textDocument/didOpen", {"textDocument": document})
        self.editor.show(self.rules)
        self.assertNotIn(self.folder / "package.json", self.editor.problems)


class Questions(EditorTest):
    def hover(self, file: Path, marked: str) -> str:
        return str(self.editor.at("hover", file, marked)["contents"]["value"])

    def offers(self, typed: str, file: Path | None = None) -> list[str]:
        """With the cursor at the end."""
        file = file or self.rules
        self.editor.show(file, typed if file == self.places else RULES + typed)
        return [item["label"] for item in self.editor.at("completion", file, self.editor.texts[file] + "|")["items"]]

    def test_hover(self) -> None:
        self.assertRegex(self.hover(self.rules, "is la|mp"), r"(?s)// Burns oil\.\natom lamp.*`item`, `thing`")
        self.assertIn("// in hours\nfield <oil lamp>: int = 0", self.hover(self.rules, "l.|oil)"))
        self.assertIn("// How far it shines.\n<shine item>", self.hover(self.places, "shi|ne("))
        self.assertIn("entity warden", self.hover(self.places, '"Warden|"'))
        self.assertIn("create(", self.hover(self.rules, "|create(item"))
        self.assertIn("a local", self.hover(self.rules, "{o|il}"))
        self.assertIsNone(self.editor.at("hover", self.rules, "// o|il"))

    def test_the_words_of_the_language_are_explained(self) -> None:
        self.editor.show(self.rules, RULES + '<shine room>: do await pause(1); fail "fail" + actor.name end // await\n')
        told = {"ne|xt()": "next best", "aw|ait p": "Waits", 'fa|il "': "Refuses", "|actor": "acting"}
        for marked, words in told.items():
            self.assertIn(words, self.hover(self.rules, marked))
        for marked in ('"fa|il"', "// aw|ait"):
            self.assertIsNone(self.editor.at("hover", self.rules, marked))

    def test_a_use_leads_to_its_package(self) -> None:
        self.editor.show(self.rules, "use mail\n" + RULES)
        self.assertRegex(self.hover(self.rules, "use st|ock"), r"(?s)^The basic game.*stock/README\.md")
        found = self.editor.at("definition", self.rules, "use ma|il")
        self.assertEqual({path_of(one["uri"]).parent.name for one in found}, {"mail"})
        self.assertEqual(set(self.quotes(found)), {""})

    def test_definitions_come_in_rank_order_even_from_broken_code(self) -> None:
        self.editor.show(self.rules, RULES + "<f>: shine(hall +")
        self.assertEqual(self.quotes(self.editor.at("definition", self.rules, "sh|ine(hall")),
                         ["<shine old_lamp>", "<shine sooty>", "<shine storm_lamp>", "<shine l:lamp>", "<shine item>"])
        self.assertEqual(self.quotes(self.editor.at("definition", self.rules, ": |hall")), ['"hall"'])
        [item, *_] = self.editor.at("definition", self.rules, "is |item")
        self.assertEqual(path_of(item["uri"]).parent.name, "stock")

    def test_references_tell_names_from_locals_texts_and_comments(self) -> None:
        def count(file: Path, marked: str, with_declaration: bool = True) -> int:
            found = self.editor.at("references", file, marked, context={"includeDeclaration": with_declaration})
            self.assertEqual(len({quote.lower() for quote in self.quotes(found)}), 1)
            return len(found)

        self.assertEqual(count(self.rules, "<|oil lamp"), 5)
        self.assertEqual(count(self.rules, "<|oil lamp", False), 4)
        self.assertEqual(count(self.rules, "let |oil"), 2)
        self.assertEqual(count(self.places, '["old_|lamp"]'), 3)
        self.assertEqual(count(self.places, "let |n"), 2)

    def test_symbols(self) -> None:
        found = self.editor.ask("textDocument/documentSymbol", {"textDocument": {"uri": self.rules.as_uri()}})["result"]
        self.assertEqual([one["name"] for one in found][:5], ["<start>", "lamp", "storm_lamp", "sooty", "oil"])
        found = self.editor.ask("workspace/symbol", {"query": "Old_L"})["result"]
        self.assertEqual(self.quotes(one["location"] for one in found), ["old_lamp"])

    def test_completion_offers_the_fields_that_a_kind_owns(self) -> None:
        for typed in ("<f x:storm_lamp>: do\n  if x.", '<f x:lamp>: "a {x.', "<f>: old_lamp.",
                      "entity new is lamp with\n  ", "extend lamp with\n  shine: self.",
                      "<f>: for x in all(lamp) do x.", "<f (:\n<f x:lamp>: x."):
            offers = self.offers(typed)
            self.assertTrue({"oil", "name", "shine", "location"} <= set(offers), typed)
            self.assertNotIn("keeper", offers, typed)
        self.assertNotIn("oil", self.offers("<f r:room>: r.keeper."))

    def test_completion_of_names_and_patterns(self) -> None:
        self.assertEqual(self.offers("<f storm:any>: do\n  let stormy = 1\n  STOR")[:3],
                         ["stormy", "storm", "storm_lamp"])
        self.assertIn("shine l:lamp", self.offers("<shin"))
        self.assertEqual(self.offers("<shine x:storm"), ["storm_lamp"])
        self.assertEqual(self.offers("atom a is soo"), ["sooty"])
        self.assertEqual(self.offers("use doo"), ["doors"])
        self.assertEqual(self.offers("entity a is room with\n  keeper: ward")[0], "warden")
        self.assertIn("north", self.offers("entity a is room with\n  exit "))
        self.assertEqual(self.offers('<f>: "sh') + self.offers("// sh"), [])

    def test_the_likeliest_completions_come_first(self) -> None:
        kinds = self.offers("entity a is ")
        self.assertEqual(kinds[:3], ["lamp", "storm_lamp", "sooty"])
        self.assertLess(kinds.index("room"), kinds.index("any"))
        self.assertEqual(self.offers("<f>: lam"), ["lamp", "storm_lamp", "old_lamp"])
        names = self.offers("<f>: fi")
        self.assertLess(names.index("fields_of"), names.index("is_field"))
        self.assertEqual(self.offers("rename fuel "), ["to"])
        self.assertEqual(self.offers("rename fuel to oi"), ["oil"])

    def test_completion_in_half_written_json(self) -> None:
        def offers(typed: str) -> list[str]:
            return self.offers('{"entities": {"new": {"is": ' + typed, self.places)

        self.assertEqual(self.offers('{"enti', self.places), ["entities"])
        self.assertEqual(offers('"storm'), ["storm_lamp"])
        self.assertIn("oil", offers('["lamp"], "'))
        self.assertNotIn("oil", offers('"room", "'))
        self.assertIn("warden", offers('"room", "keeper": "'))
        self.assertNotIn("hall", offers('"room", "keeper": "'))
        self.assertEqual(offers('"room", "name": "'), [])
        self.assertIn("north", offers('"room", "lights": {"'))
        self.assertIn("old_lamp", offers('"room", "lights": {"north": ["'))
        self.assertIn("oil", offers('"lamp", "name": {"code": "self.'))

    def test_formatting(self) -> None:
        request = {"textDocument": {"uri": self.rules.as_uri()}, "options": {"tabSize": 8, "insertSpaces": False}}
        self.editor.show(self.rules, RULES.replace("  let oil = ", "let oil="))
        edits = self.editor.ask("textDocument/formatting", request)["result"]
        self.assertEqual(self.editor.edited(self.rules, edits), RULES.replace('" // oil', '"' + " " * 26 + "// oil"))
        self.editor.show(self.rules, RULES + "<f>:  do")
        self.assertIsNone(self.editor.ask("textDocument/formatting", request)["result"])


class Renaming(EditorTest):
    def rename(self, file: Path, marked: str, name: str) -> None:
        for uri, edits in self.editor.at("rename", file, marked, newName=name)["changes"].items():
            path_of(uri).write_bytes(self.editor.edited(path_of(uri), edits).encode())
        self.assertEqual(self.editor.show(self.rules, self.rules.read_bytes().decode()), [])

    def test_saved_values_follow_renames(self) -> None:
        self.serve(world=self.game)
        self.state = self.folder / "state" / self.game.name
        self.console("old_lamp.oil = 77")
        self.rename(self.rules, "l.|oil)", "fuel")
        self.assertIn('text(l.fuel)\n  "{shine(l)} {oil}" // oil', self.rules.read_text())
        self.assertTrue(self.rules.read_text().endswith('"oil"]) and l)\n\nrename oil to fuel\n'))
        for old, new in (("old_lamp", "relic"), ("relic", "old_lamp"), ("old_lamp", "heirloom")):
            self.rename(self.rules, f"<shine |{old}", new)
            self.console("reload")
            self.assertEqual(self.console(f"{new}.fuel"), "77")
        self.assertIn('"😀 old_lamp"', self.places.read_text())

    def test_a_local_needs_no_line(self) -> None:
        self.rename(self.rules, "let |oil", "label")
        self.assertEqual(self.rules.read_text(), RULES.replace("let oil", "let label").replace("{oil}", "{label}"))

    def test_fixtures_are_renamed_too(self) -> None:
        (self.game / "tests").mkdir()
        (self.game / "tests/fixture.ilk").write_text("entity probe is storm_lamp\n")
        self.rename(self.rules, "atom |storm_lamp", "lantern")
        self.assertEqual((self.game / "tests/fixture.ilk").read_text(), "entity probe is lantern\n")

    def test_what_would_go_wrong_is_refused(self) -> None:
        for marked, name, words in (("is |item", "x1", "comes with ilk"), ("|create(item", "x1", "built in"),
                                    ("<|shine item", "lamp", "already"), ("<|shine item", "l", "confused"),
                                    ("let |oil", "shine", "confused"), ("let |oil", "end", "not a name"),
                                    ("// |oil", "x1", "no name here"), ("<|start", "x1", "stock")):
            self.assertIn(words, self.editor.at("rename", self.rules, marked, newName=name))
        self.editor.show(self.rules, RULES + "<f>: shine(")
        self.assertIn("first mend", self.editor.at("rename", self.rules, "<|shine item", newName="glow"))


class Protocol(EditorTest):
    def test_bad_messages_are_answered_and_it_goes_on(self) -> None:
        self.editor.write(b"{nonsense")
        self.assertEqual(self.editor.read()["error"]["code"], -32700)
        self.editor.write(b"[" * 100_000 + b"]" * 100_000)
        self.assertEqual(self.editor.read()["error"]["code"], -32600)
        self.assertEqual(self.editor.ask("no/such", {})["error"]["code"], -32601)
        self.assertEqual(self.editor.ask("textDocument/hover", {})["error"]["code"], -32602)
        far = {"textDocument": {"uri": self.rules.as_uri()}, "position": {"line": 999, "character": -1}}
        self.assertIsNone(self.editor.ask("textDocument/hover", far)["result"])
        self.assertIsNone(self.editor.ask("shutdown", None)["result"])
        self.editor.tell("exit", None)
        self.assertEqual(self.editor.process.wait(), 0)

    def test_broken_framing_ends_it(self) -> None:
        for typed in (b"help\n", b"Content-Length: 999999999999\r\n\r\n", b"x" * 5000):
            run = subprocess.run([ILK, "lsp"], input=typed, capture_output=True)
            self.assertEqual(run.returncode, 1)
            self.assertRegex(run.stderr, b"Content-Length|limit")
