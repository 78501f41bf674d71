"""What an owner sees and can do when a script runs away on a server."""

from harness import PASSWORD, ServerTest, eventually

YARD = """
use stock
entity yard is room with exit north: yard end
atom rat, beacon
entity lamp is beacon
field <flashes beacon>: int = 0
field <meals rat>: int = 0
field <hoard rat>: list = []
<flash b:beacon>: b.flashes += 1
<period flash>: 0.05
<period tick>: 0.05
"""


class Runaways(ServerTest):
    def write(self, code: str) -> None:
        (self.folder / "world").mkdir(exist_ok=True)
        (self.folder / "world" / "w.ilk").write_text(YARD + code)

    def start(self, code: str, *options: str) -> None:
        self.write(code)
        self.serve("--state", str(self.state), *options, world=self.folder / "world")

    def assert_the_clock_goes_on(self) -> None:
        before = int(self.console("lamp.flashes"))
        eventually(lambda: int(self.console("lamp.flashes")) > before + 2)

    def test_an_endless_loop_is_paused_and_admins_are_told(self) -> None:
        self.start("<tick rat>: while true do end", "--steps", "200000")
        admin = self.join(f"create Ann {PASSWORD}")
        self.console("grant ann admin", "for i in 1..300 do create(rat) end")
        self.assertIn("resume tick", admin.expect("starts it again."))
        self.assertRegex(self.server.log(), r"paused <tick rat> at .*w\.ilk:12")
        self.assertIn("<tick rat>", self.console("paused"))
        self.assertIn("is paused", self.console("errors"))
        self.assert_the_clock_goes_on()
        self.assertIn("no function `tikc`; did you mean `tick`", self.console_error("resume tikc"))
        self.assertEqual(self.console("resume TICK"), "Resumed 1 definition.")
        admin.expect("starts it again.")

        self.write("<tick r:rat>: r.meals += 1")
        self.console("reload")
        self.assertEqual(self.console("paused"), "Nothing is paused.")
        eventually(lambda: self.console("min([r.meals for r in all(rat)]) > 0") == "true")

    def test_a_timer_that_doubles_stops_at_its_limit(self) -> None:
        self.start("<breed>: do after(0, breed); after(0, breed) end", "--max-timers", "500")
        self.console("after(0, breed)")
        eventually(lambda: "paused <breed>" in self.server.log())
        self.assertRegex(self.console("stats"), r"timers: 50\d\n")
        self.assert_the_clock_goes_on()
        self.assertIn("timers: 0\n", self.console("cancel(breed)", "stats"))

    def test_players_can_join_a_world_that_a_system_has_filled(self) -> None:
        self.start("<tick rat>: create(rat)", "--max-entities", "2000")
        self.console("create(rat)")
        eventually(lambda: "limit of 1800 entities" in self.console("paused"))
        self.join()
        self.console("reload")
        eventually(lambda: "limit of 1800 entities" in self.console("paused"))

    def test_a_system_that_hoards_stops_at_the_limit_of_memory(self) -> None:
        self.start('transient field <pile rat>: list = []\n<tick r:rat>: r.pile += [repeat("x", 100000)]',
                   "--max-memory", "200")
        if self.server.is_sanitized():
            self.skipTest("a sanitizer holds more than that by itself")
        self.console("for i in 1..500 do create(rat) end")
        eventually(lambda: "MB of memory in all" in self.console("paused"))
        self.assertLess(self.server.memory().resident, 250 << 20)
        self.assert_the_clock_goes_on()

    def test_failures_and_errors_in_timers_are_logged_once(self) -> None:
        self.start('<balk int>: fail "No such die."\n<eat r:rat>: do r.hoard += [1 / r.meals]; after(0.05, eat, r) end')
        self.console("for i in 1..50 do after(0, balk, i); after(0, eat, create(rat)) end")
        eventually(lambda: "and 49 more; `resume eat`" in self.console("errors"))
        self.assertIn("50 times", self.console("errors"))
        eventually(lambda: "zero" in self.server.log())
        self.assertEqual([self.server.log().count(text) for text in ("No such die.", "zero")], [1, 1])
        self.assertEqual(self.console("for r in all(rat) do r.meals = 1 end", "resume eat"), "Resumed 50 timers.")
        eventually(lambda: self.console("min([len(r.hoard) for r in all(rat)]) > 1") == "true")

    def test_play_shows_a_failure_that_no_one_sees_as_a_remark(self) -> None:
        self.write('<balk>: fail "No such die."')
        played = self.ilk("play", self.folder / "world", typed="@ after(1, balk); advance(1)\n")
        self.assertRegex(played.stdout, r"\n// .*w\.ilk:12: `balk` failed, with no one to tell: No such die\.\n")
