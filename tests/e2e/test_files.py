"""Worlds and transcripts as people type, save and link them, and the console on a terminal."""

import os
import pty
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ILK

WORLD = '// A hall.\nuse stock\nentity hall is room with\n  name: "Hall"\nend\n'


class Files(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("w/world.ilk", WORLD)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def ilk(self, *arguments: str, typed: str = "") -> str:
        done = subprocess.run([ILK, *arguments], cwd=self.folder, input=typed, capture_output=True, text=True)
        return done.stdout + done.stderr

    def test_blanks_and_line_ends_do_not_matter(self) -> None:
        for text in (WORLD.replace("\n", "\r"), WORLD.replace(" ", "\u00a0"), WORLD.replace("\n", " \t\n").strip()):
            with self.subTest(text):
                self.write("w/world.ilk", text)
                self.assertEqual(self.ilk("console", "w", typed="hall.name"), '"Hall"\n')

    def test_an_editors_leavings_are_passed_over(self) -> None:
        for name in ("world.ilk~", "#world.ilk#", "world.ilk.bak", "._world.ilk"):
            self.write(f"w/{name}", WORLD)
        (self.folder / "w/.#world.ilk").symlink_to("nowhere")
        self.assertEqual(self.ilk("console", "w/", typed="all(room)"), "[hall]\n")

    def test_a_linked_folder_is_read_once(self) -> None:
        self.write("shared/yard.ilk", "entity yard is room")
        for link, target in {"w/x": "../shared", "w/y": "../shared", "w/up": "..", "shared/loop": "."}.items():
            (self.folder / link).symlink_to(target)
        self.assertEqual(self.ilk("console", "w", typed="all(room)"), "[hall, yard]\n")

    def test_a_linked_world_finds_the_packages_beside_it(self) -> None:
        self.write("games/real/world.ilk", "use extras")
        self.write("games/extras/extras.ilk", "<answer>: 42")
        (self.folder / "current").symlink_to("games/real")
        self.assertEqual(self.ilk("console", "current", typed="answer()"), "42\n")

    def test_slips_in_json_are_named(self) -> None:
        for text, advice in {
            '{"use": ["stock",\n]}': "2:1: error: this is not valid JSON: remove the comma",
            "{“use”: []}": "straight double quotes",
            "{'use': []}": "straight double quotes",
            '{"use":\u00a0[]}': "no-break space",
            "\n": "the file is empty",
        }.items():
            with self.subTest(text):
                self.write("w.json", text)
                self.assertIn(advice, self.ilk("check", "w.json"))

    def test_an_input_needs_no_space_after_its_mark(self) -> None:
        self.write("w/tests/a.transcript", '>say a>b\nYou say, "a>b"\nann>who\n...Ann...\n')
        self.assertIn("1 passed", self.ilk("test", "w"))
        self.write("w/tests/a.transcript", ">look\nCellar\n> who\n...\n")
        self.assertIn("- Cellar", self.ilk("test", "w"))

    def test_a_transcript_is_not_a_world(self) -> None:
        self.assertIn("ilk test WORLD a.transcript", self.ilk("test", "a.transcript"))

    def test_the_console_loads_within_the_limits_and_then_has_none(self) -> None:
        self.assertEqual(self.ilk("console", "w", typed="len(0..5000000)"), "5000001\n")
        self.write("w/more.ilk", "<created room>: while true do end\n")
        self.assertIn("steps was passed", self.ilk("console", "w"))

    def test_a_world_declares_names_that_stock_uses_too(self) -> None:
        self.write("w/more.ilk", """
aspect on, scenery
atom northeast, in is direction
atom who is verb
field <remarks item>: int = 3
entity witness is container, on with location: hall end
entity pebble is item with location: hall end
<exit hall northeast>: hall
<exit hall in>: hall
<who>: send(actor, "Only you.")
""")
        self.write("w/tests/names.transcript", """> ne
Hall
You see a witness and a pebble.
Exits: northeast, in
> in
Hall
...
> take pebble then put it in witness
You take the pebble.
You put the pebble in the witness.
> who
Only you.
""")
        subprocess.run([ILK, "test", "w"], cwd=self.folder, check=True)

    def test_help_shows_the_comment_above_a_definition(self) -> None:
        self.write("w/more.ilk", "// Not this.\r\n\r\n// Twice\r\n// over.\r\n<double n:int>: 2 * n\r\n")
        shown = self.ilk("console", "w", typed="help double")
        self.assertTrue(shown.endswith("more.ilk:5\n    // Twice\n    // over.\n"), shown)

    def test_help_tells_of_the_words_of_the_language(self) -> None:
        self.assertIn("fail text\n  Refuses", self.ilk("console", "w", typed="help fail"))

    def test_a_mistyped_command_is_named(self) -> None:
        for typed, advice in (("paly", "did you mean `play`?"), ("w", "ilk play w"), ("frobnicate", "--help")):
            run = subprocess.run([ILK, typed, "w"], cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(run.returncode, 2)
            self.assertIn(f"there is no command `{typed}`", run.stderr)
            self.assertIn(advice, run.stderr)
        self.assertEqual(self.ilk("help"), self.ilk("--help"))
        self.assertEqual(self.ilk("help", "import", "circle"), self.ilk("import", "circle", "--help"))

    def test_the_console_takes_what_is_pasted_from_a_transcript(self) -> None:
        typed = "@ 1 + 1\n@[1,\n@ 2]\n@ help fail\nlen(`\n@ `)\n"
        self.assertRegex(self.ilk("console", "w", typed=typed), r"^2\n\[1, 2\]\nfail text\n.*\n3\n$")

    def test_a_transcript_may_go_by_its_name(self) -> None:
        self.write("w/tests/sum.transcript", "@ 1 + 1\n2\n")
        self.write("w/tests/wrong.transcript", "@ 1 + 1\n3\n")
        for name in ("sum", "sum.transcript", "w/tests/sum.transcript"):
            self.assertEqual(self.ilk("test", "w", name), "ok   w/tests/sum.transcript\n1 passed, 0 failed\n")
        self.assertIn("cannot read sun:", self.ilk("test", "w", "sun"))

    def test_a_world_and_its_state_are_not_taken_for_each_other(self) -> None:
        self.write("state/w/world.db", "")
        for slip in (["state/w"], ["--state", "w"]):
            self.assertIn("type: ilk console --state state/w\n", self.ilk("console", *slip))

    def test_quit_leaves_the_console_only_on_a_terminal(self) -> None:
        self.assertEqual(self.ilk("console", "w", typed="quit\n1"), "quit\n1\n")
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        os.write(keyboard, b"quit\n")
        subprocess.run([ILK, "console", "w"], cwd=self.folder, env={**os.environ, "HOME": str(self.folder)},
                       stdin=terminal, stdout=terminal, timeout=60, check=True)
