"""Loads that are prepared while play goes on, and whatever else may come meanwhile."""

import shutil
import time
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import PATIENCE, PROMPT, Player, ServerTest, eventually

MINT = """
atom player, room, coin
atom earn is verb
field <gold player>: int = 0
field <diary player>: list = []
field <motto room>: text = "Thrift"
transient field <mood player>: text = ""
entity vault is room
<new_player who:text>: create(player, [name: who, location: vault])
<connected p:player>: send(p, "The vault is open.")
<earn>: do
  actor.gold += 1
  actor.mood += "!"
  actor.diary += [[vault.motto, create(coin)]]
  send(actor, "You have {actor.gold}.")
end
"""
# They take long enough to load for much else to happen.
ROOMS = "".join(f'entity room_{n} is room with\n  motto: "Room {n}"\nend\n' for n in range(1500))


class Reloading(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.world = self.folder / "mint.ilk"
        self.world.write_text(MINT + ROOMS)
        self.state = self.folder / "state" / "mint"
        self.others = self.enterContext(ThreadPoolExecutor())

    def start(self, *options: str) -> None:
        self.serve("--command-rate", "0", *options, world=self.world)

    def add(self, text: str) -> None:
        self.world.write_text(self.world.read_text() + text + "\n")

    def enter(self) -> Player:
        player = self.connect()
        player.type("create Ann open sesame", "The vault is open.")
        player.expect(PROMPT)
        return player

    def test_loads_that_come_together_take_turns_and_lose_nothing_of_play(self) -> None:
        self.start()
        ann = self.enter()
        self.console('room_1.motto = "Spend"', 'room_2.motto = "Lend"')
        latest = int(self.console("history").split()[0])
        self.add("entity annex is room")
        self.console("reload")
        kept = 'let kept = [room_3.motto, ["a": vault]]'
        entries = (
            [kept, "reload", "reload", "kept"],
            [f"undo {latest}"],
            [f"restore room_1 to {latest - 2}"],
            ["atom bell", "reload"],
        )
        asked = [self.others.submit(self.console, *each) for each in entries]
        earned = 0
        while not all(each.done() for each in asked):
            earned += 1
            ann.type("earn", f"You have {earned}.")
        self.assertIn('["Room 3", ["a": vault]]', asked[0].result())
        for each, answer in zip(asked, ("Reloaded.", "Undid change", "Restored room_1", "Reloaded.")):
            self.assertIn(answer, each.result())
        self.assertEqual(self.console('len(character("ann").mood)'), str(earned))
        for _ in range(2):
            facts = 'let a = character("ann"); [a.gold, len(a.diary), len(all(coin)), room_1.motto, room_2.motto, bell]'
            self.assertEqual(self.console(facts), f'[{earned}, {earned}, {earned}, "Room 1", "Room 2", bell]')
            self.server.process.kill()
            self.server.process.wait()
            self.start()

    def test_an_upgrade_and_a_stop_may_come_during_a_reload(self) -> None:
        self.start()
        ann = self.enter()
        reload = self.others.submit(self.console, "reload")
        self.assertIn("Upgraded", self.console("upgrade"))
        self.assertEqual(reload.result(), "Reloaded.")
        self.others.submit(self.ilk, "console", "--state", self.state, typed="reload\n" * 1000)
        eventually(lambda: self.server.log().count("reloaded") > 2)
        ann.type("earn", "You have 1.")
        self.server.stop()
        self.start()
        self.assertEqual(self.console('character("ann").gold'), "1")

    def test_one_that_fails_at_the_swap_loses_nothing_of_play(self) -> None:
        self.start()
        ann = self.enter()
        self.add('migrate "slip": do for p in all(player) do p.gold = 0; send(p, "Robbed!") end; 1 / 0 end')
        refusal = self.others.submit(self.console_error, "reload")
        earned = 0
        while not refusal.done():
            earned += 1
            self.assertNotIn("Robbed", ann.type("earn", f"You have {earned}."))
        self.assertIn("division by zero", refusal.result())
        self.server.process.kill()
        self.server.process.wait()
        self.world.write_text(MINT + ROOMS)
        self.start()
        self.assertEqual(self.console('character("ann").gold'), str(earned))

    def test_one_that_the_system_refuses_leaves_the_server_running(self) -> None:
        doomed = self.folder / "doomed"
        doomed.mkdir()
        wrapper = ["sh", "-c", 'cd doomed && exec "$0" "$@"']
        self.serve("--state", "../state/mint", world=self.world, wrapper=wrapper)
        ann = self.enter()
        shutil.rmtree(doomed)
        self.assertRegex(self.console_error("reload"), "reload refused: .*No such file")
        ann.type("earn", "You have 1.")

    def test_a_warning_is_told_once(self) -> None:
        self.start()
        self.add("<tikc room>: 1")
        self.assertRegex(self.console("reload"), r"mint\.ilk:\d+:1: warning: .*`tikc`; did you mean `tick`")
        self.world.write_text("\n" + self.world.read_text())
        self.assertEqual(self.console("reload"), "Reloaded.")

    def test_an_edit_during_the_start_is_noticed(self) -> None:
        self.add('<created vault>: do print("waiting"); let t = real_time() + 1; while real_time() < t do end end')
        log = self.folder / "log"
        log.touch()

        def edit() -> None:
            eventually(lambda: "waiting" in log.read_text())
            time.sleep(0.05)
            self.add("entity annex is room")

        edited = self.others.submit(edit)
        self.start("--watch", "--steps", "0")
        edited.result(PATIENCE)
        eventually(lambda: "makes the new entities: annex" in self.server.log())

    def test_watch_follows_a_new_package_that_has_a_mistake(self) -> None:
        self.start("--watch")
        extras = self.folder / "extras" / "extras.ilk"
        extras.parent.mkdir()
        extras.write_text("<answer>: (")
        self.add("use extras")
        eventually(lambda: "reload refused" in self.server.log())
        extras.write_text("<answer>: 42")
        eventually(lambda: "reloaded" in self.server.log())
        self.assertEqual(self.console("answer()"), "42")

    def test_hooks_are_not_refused_for_the_memory_of_the_last_world(self) -> None:
        self.world.write_text(MINT)
        self.start()
        if self.server.is_sanitized():
            self.skipTest("a sanitizer holds on to what is freed")
        for _ in range(4):
            self.console('for i in 1..10 do create(room).motto = repeat("x", 1000000) + "{i}" end')
        self.server.stop()
        self.start()
        time.sleep(0.5)  # for what the load needed to be given back
        usual = self.server.memory().resident >> 20
        self.server.stop()
        self.start("--max-memory", str(usual + 55))
        self.add('entity annex is room\n<created annex>: annex.motto = repeat("y", 5000000)')
        self.assertIn("Reloaded.", self.console("reload"))


if __name__ == "__main__":
    unittest.main()
