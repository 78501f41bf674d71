"""`ilk test`: script errors, `include` and `--update`."""

import subprocess
from pathlib import Path

from harness import ServerTest

GAME = """use stock
<start>: cell
entity cell is room with
  name: "Cell"
end
atom share, recite is action
<share n:int>: send(actor, "Each gets {12 / n}.")
<recite>: for line in ["One.", "The troll hits you for 5.", "Three.", "> Four.", "ann| Five."] do send(actor, line) end
<explode>: 1 / 0
"""
APOLOGY = "Something went wrong, so nothing happened."


class Transcripts(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.game = self.folder / "game"
        (self.game / "tests").mkdir(parents=True)
        (self.game / "game.ilk").write_text(GAME)

    def write(self, text: str, name: str = "a.transcript") -> Path:
        file = self.game / "tests" / name
        file.write_bytes(text.encode())
        return file

    def replay(self, text: str, *options: str) -> subprocess.CompletedProcess[str]:
        return self.ilk("test", self.game, self.write(text), *options)

    def passes(self, text: str) -> None:
        run = self.replay(text)
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)

    def fails(self, text: str, words: str) -> None:
        run = self.replay(text)
        self.assertEqual(run.returncode, 1, text)
        self.assertIn(words, run.stdout)

    def updated(self, text: str) -> str:
        self.assertEqual(self.replay(text, "--update").returncode, 0)
        fresh = (self.game / "tests/a.transcript").read_bytes().decode()
        self.passes(fresh)
        return fresh

    def test_no_gap_hides_an_error(self) -> None:
        for text in ("> share 0\n...\n", "@ after(1, explode)\n...\n@ advance(1)\n...\n", "@ explode()\n...\n",
                     "ann> share 0\n...\n", "@ explode()\n...zero\n", "> share 0\n...\n// error: ...\n"):
            self.fails(text, "add the line: error: ...: division by zero")

    def test_a_pasted_no_break_space_is_pointed_out(self) -> None:
        self.fails("> share 3\nEach gets\u00a04.\n", "with a no-break space")

    def test_an_error_may_be_spelled_out(self) -> None:
        for reply in (APOLOGY, "Something went wrong...", "...\nerror: ...zero", f"error: ...\n{APOLOGY}"):
            self.passes(f"> share 0\n{reply}\n")
        self.passes("@ after(1, explode)\n...\n@ advance(1)\nerror: ...division by zero...\n")
        self.fails("> share 0\n...\nerror: ...overflow\n", "division by zero")
        self.fails("> share 1\n...\nerror: ...\n", "the reply differs")

    def test_an_error_on_arrival_counts(self) -> None:
        (self.game / "more.ilk").write_text("<connected p:player>: explode()")
        self.fails("> share 1\n...\n", "as Tester arrives")
        self.fails("error: ...\nann> share 1\n...\n", "a.transcript:2: a script error")
        self.assertEqual(self.updated("> share 1\n...\n"), "error: ...: division by zero\n> share 1\n...\n")

    def test_what_play_records_passes(self) -> None:
        self.passes(self.ilk("play", self.game, typed="share 0\n@ explode()\nshare 2\n").stdout)

    def test_play_records_replies_that_look_like_something_else(self) -> None:
        typed = 'recite\n@ print("include a.transcript\\n@ 1\\n>look")\n'
        recorded = self.ilk("play", self.game, typed=typed).stdout
        self.assertIn("Three.\ntester| > Four.\ntester| ann| Five.\n", recorded)
        self.passes(recorded)

    def test_include_plays_and_checks_another_file(self) -> None:
        self.write("@ let n = 4\n", "start.transcript")
        self.write("\ufeff@ n += 1\r\n", "step.part")
        self.passes("include start.transcript\n@ n\n4\n")
        self.passes('INCLUDE start\r\ninclude step.part\n@ n\n5\ninclude "step.part"\n@ n\n6\n')
        self.passes('@ print("include me out")\ninclude me out\n')
        self.write("// one\n@ 1\n2\n", "wrong.part")
        self.fails("include wrong.part\n", "wrong.part:2: the reply differs")

    def test_a_bad_include_is_named(self) -> None:
        self.fails("\ninclude nothing\n@ 1\n1\n", "a.transcript:2: cannot include")
        self.write("include a.transcript\n", "b.part")
        self.fails("include b.part\n", "includes itself")
        self.write("@ 1\n1\n", "c.part")
        self.passes("include c.part\n" * 1000)
        self.fails("include c.part\n" * 1001, "limit of 1000")

    def test_update_keeps_comments_and_gaps(self) -> None:
        text = "// why\n> recite\n...\n// the blow\nThe ... hits you for 3.\n...\n\n// next\n@ 2\n"
        self.assertEqual(self.updated(text), text.replace("for 3", "for 5") + "2\n")
        self.assertEqual(self.updated("\ufeff> share 4\r\nEach gets 2.\r\nMore.\r\n"),
                         "\ufeff> share 4\r\nEach gets 3.\r\n")

    def test_update_writes_replies_that_look_like_something_else(self) -> None:
        self.assertIn("Three.\ntester| > Four.\ntester| ann| Five.\n", self.updated("> recite\n"))

    def test_update_goes_on_checking_another_player(self) -> None:
        self.assertEqual(self.updated("ann> share 1\n...\n> share 2\n...\nann| Hi.\n> say a\n...\nann| Hi.\n"),
                         'ann> share 1\n...\n> share 2\n...\nann|\n> say a\n...\nann| Tester says, "a"\n')

    def test_update_spells_out_an_error_and_says_so(self) -> None:
        self.assertIn("now expects this error", self.replay("> share 0\n...\n", "--update").stdout)
        for cue in ("> share 0", "@ explode()"):
            self.assertEqual(self.updated(f"{cue}\n...\n"), f"{cue}\n...\nerror: ...: division by zero\n")

    def test_update_rewrites_an_included_file_only_where_it_comes_first(self) -> None:
        part = self.write("@ 1\n2\n", "b.part")
        self.assertEqual(self.replay("@ 0\n0\ninclude b.part\n", "--update").returncode, 1)
        self.assertEqual(part.read_text(), "@ 1\n2\n")
        self.updated("include b.part\n")
        self.assertEqual(part.read_text(), "@ 1\n1\n")
