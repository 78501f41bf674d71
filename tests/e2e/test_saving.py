"""The store and the live console, as an operator meets them."""

import json
import os
import shutil
import sqlite3
import stat
import unittest
from contextlib import closing

from harness import PASSWORD, PATIENCE, PROMPT, Player, ServerTest, eventually

BANK = """
atom player, room, coin
atom earn, balance, hoard, spin, slip is verb
field <gold player>: int = 0
field <departures player>: int = 0
field <notes player>: text = ""
field <motto room>: text
transient field <mood player>
field <beats>: int = 0

entity vault is room with
  motto: "Thrift"
end

<new_player who:text>: create(player, [name: who, location: vault])
<connected p:player>: send(p, "The vault is open.")
<disconnected p:player>: p.departures += 1
<earn>: do
  actor.gold += 1
  send(actor, "You have {actor.gold}.")
end
<balance>: send(actor, "Your balance is {actor.gold}.")
<hoard>: do
  actor.notes += repeat("x", 100000)
  actor.gold += 1
  send(actor, "Hoarded {actor.gold}.")
end
<spin>: for i in 1..300000 do nil end
<slip>: 1 / actor.departures
"""


class BankTest(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.world = self.folder / "bank.ilk"
        self.world.write_text(BANK)
        self.state = self.folder / "state" / "bank"
        self.store = self.state / "world.db"

    def start(self, *options: str) -> None:
        self.serve(*options, world=self.world)

    def kill(self) -> None:
        self.server.process.kill()
        self.server.process.wait()

    def enter(self, how: str = "create") -> Player:
        player = self.connect()
        player.type(f"{how} Ann {PASSWORD}", "The vault is open.")
        player.expect(PROMPT)
        return player

    def edit(self, old: str, new: str) -> None:
        self.assertIn(old, self.world.read_text())
        self.world.write_text(self.world.read_text().replace(old, new))

    def refusal_to_start(self) -> str:
        before = self.store.read_bytes()
        done = self.ilk("serve", self.world, "--port", "0")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertEqual(self.store.read_bytes(), before)
        return done.stderr

    def alter_store(self, statement: str) -> None:
        with closing(sqlite3.connect(self.store, isolation_level=None)) as database:
            database.execute(statement)


class Restarts(BankTest):
    def test_an_answered_change_outlives_a_crash_and_the_player_is_seen_off_once(self) -> None:
        self.start()
        self.assertIn(f"the state is in {self.state.resolve()}", self.server.log())
        self.enter().type("earn", "You have 1.")
        for _ in range(2):
            self.kill()
            self.start()
        self.assertEqual(self.console('character("ann").departures'), "1")
        self.enter("connect").type("balance", "Your balance is 1.")

    def test_a_stop_tells_the_players_and_saves(self) -> None:
        self.start()
        player = self.enter()
        self.server.stop()
        self.assertIn("shutting down", player.rest())
        self.assertFalse((self.state / "console.sock").exists())
        self.start()
        self.assertEqual(self.console('character("ann").departures'), "1")

    def test_what_the_clock_changes_is_saved_unasked(self) -> None:
        self.world.write_text(BANK + "<tick room>: beats() += 1\n")
        self.start()
        eventually(lambda: '"<beats>": ' in self.ilk("export", self.world).stdout)

    def test_a_guest_leaves_nothing_behind_a_crash(self) -> None:
        self.start()
        self.connect().type("guest", "The vault is open.")
        self.kill()
        self.start()
        self.assertEqual(self.console("all(player)"), "[]")

    def test_the_state_is_private_and_holds_no_password(self) -> None:
        self.start()
        self.enter()
        for path in [self.state, *self.state.iterdir()]:
            self.assertEqual(stat.S_IMODE(path.stat().st_mode) & 0o077, 0, path)
            self.assertFalse(path.is_file() and PASSWORD.encode() in path.read_bytes(), path)

    def test_a_store_that_cannot_grow_claims_no_success(self) -> None:
        self.serve(world=self.world, wrapper=["sh", "-c", 'ulimit -f 2000 && exec "$0" "$@"'])
        player = self.enter()
        answered = 0
        while "Hoarded" in (reply := player.type("hoard", ".")):
            answered += 1
            player.expect(PROMPT)
        self.assertIn("The server cannot save", reply)
        self.assertNotIn("Hoarded", player.rest())
        self.assertEqual(self.server.process.wait(PATIENCE), 1)
        self.assertIn("cannot write to the store", self.server.log())
        self.start()
        self.assertGreater(answered, 0)
        self.assertEqual(self.console('character("ann").gold'), str(answered))


class Refusals(BankTest):
    def setUp(self) -> None:
        super().setUp()
        self.start()
        self.enter().type("earn", "You have 1.")

    def test_a_second_server(self) -> None:
        done = self.ilk("serve", self.world, "--port", "0")
        self.assertEqual(done.returncode, 1)
        self.assertIn("in use by another server", done.stderr)
        self.assertEqual(self.console("len(online())"), "1")

    def test_a_newer_format(self) -> None:
        self.server.stop()
        self.alter_store("PRAGMA user_version = 4")
        self.assertIn("format 4, from a newer ilk", self.refusal_to_start())

    def test_damage(self) -> None:
        self.server.stop()
        whole = self.store.read_bytes()
        for damaged in (b"not a store" * 100, whole[: len(whole) // 2], whole.replace(b"Ann", b"Bob")):
            self.store.write_bytes(damaged)
            self.assertIn("is damaged", self.refusal_to_start())

    def test_a_backup_copied_over_a_crashed_store(self) -> None:
        self.console("backup copy.db", 'character("ann").gold = 2')
        self.kill()
        shutil.copy(self.folder / "copy.db", self.store)
        self.assertIn("world.db-wal is left from another store", self.refusal_to_start())
        (self.state / "world.db-wal").unlink()
        self.start()
        self.assertEqual(self.console('character("ann").gold'), "1")

    def test_files_that_drop_what_is_needed(self) -> None:
        self.server.stop()
        self.world.write_text("atom room\nentity vault is room\n")
        self.assertIn("no longer declare `player`, which saved things need: #2", self.refusal_to_start())

    def test_a_console_with_no_server(self) -> None:
        self.kill()
        self.assertIn("none is running there", self.console_error("1"))
        self.assertEqual(self.ilk("console").returncode, 2)


class LiveChange(BankTest):
    def test_definitions_take_effect_at_once_and_last(self) -> None:
        self.start()
        player = self.enter()
        self.console("atom wave is verb", "<wave>: do", '  send(actor, "You wave.")', "end", "forget <earn>")
        player.type("wave", "You wave.")
        self.kill()
        self.start()
        self.enter("connect").type("wave", "You wave.")
        self.assertEqual(self.console("applies(earn)"), "false")

    def test_reload_keeps_players_and_their_state(self) -> None:
        self.start()
        player = self.enter()
        player.type("earn", "You have 1.")
        self.console('character("ann").mood = "glad"', 'vault.motto = "Spend"', "after(1000, beats)")
        self.edit("Your balance is", "In the bank:")
        self.edit("Thrift", "Prudence")
        self.assertIn("wins over the saved value of motto(vault)", self.console("reload"))
        player.type("balance", "In the bank: 1.")
        facts = self.console("reload", "let p = online()[0]", "[p.mood, p.departures, vault.motto]", "stats")
        self.assertIn('["glad", 0, "Prudence"]', facts)
        self.assertIn("timers: 1\n", facts)

    def test_a_refused_reload_changes_nothing(self) -> None:
        self.start()
        player = self.enter()
        self.edit("Your balance is {actor.gold}", "In the bank: {actor.glod}")
        self.assertRegex(self.console_error("reload"), r"bank\.ilk:\d+:\d+: .*glod")
        player.type("balance", "Your balance is 0.")

    def test_a_reload_with_no_room_for_a_second_world_is_refused(self) -> None:
        self.start()
        player = self.enter()
        self.world.write_text(BANK + "//" + "x" * 70_000_000)
        with self.short_of_memory():
            self.assertRegex(self.console_error("reload"), "reload refused: .*memory")
        player.type("earn", "You have 1.")

    def test_an_admin_reloads_from_within_the_game(self) -> None:
        self.start()
        player = self.enter()
        self.console("grant ann admin")
        self.edit("Your balance is", "In the bank:")
        player.type("@ reload", "Reloaded.")
        player.type("@ 6 * 7", "42")
        player.type("balance", "In the bank: 0.")

    def test_watch_reloads_on_save_and_outlasts_a_mistake(self) -> None:
        self.start("--watch")
        self.edit('"Thrift"', "Thrift")
        eventually(lambda: "reload refused" in self.console("errors"))
        self.edit("Thrift", '"Prudence"')
        eventually(lambda: self.console("vault.motto") == '"Prudence"')

    @unittest.skipIf("TSAN_OPTIONS" in os.environ, "ThreadSanitizer puts off the profiler's signal to a library call")
    def test_errors_profile_and_stats(self) -> None:
        self.start("--command-rate", "0")
        player = self.enter()
        for _ in range(2):
            player.type("slip", "Something went wrong")
        self.assertRegex(self.console("errors"), r"bank\.ilk:\d+: division by zero.*2 times.*\n.*slip")
        eventually(lambda: player.type("spin\r\n" * 20 + "balance", "Your") and "<spin>" in self.console("profile"))
        self.assertRegex(self.console("stats"), r"(?s)players: 1\n.*entities: 2\n.*a second.*save lag.*memory: [1-9]")

    def test_long_output_and_a_long_path(self) -> None:
        self.state = self.folder / ("long" * 40)
        self.start("--state", str(self.state))
        self.assertEqual(len(self.console('repeat("x", 10000000)')), 10_000_002)

    def test_a_backup_is_a_store(self) -> None:
        self.start()
        player = self.enter()
        player.type("earn", "You have 1.")
        self.assertIn("Backed up", self.console("backup copy.db"))
        self.assertIn("File exists", self.console_error("backup copy.db"))
        self.assertIn("for itself", self.console_error(f"backup {self.store}-journal"))
        self.assertEqual([file.name for file in self.folder.glob("copy*")], ["copy.db"])
        player.type("earn", "You have 2.")
        self.server.stop()
        shutil.rmtree(self.state)
        os.mkdir(self.state)
        shutil.copy(self.folder / "copy.db", self.store)
        self.start()
        self.enter("connect").type("balance", "Your balance is 1.")

    def test_export_of_a_running_world_serves_again(self) -> None:
        self.start()
        self.enter().type("earn", "You have 1.")
        exported = self.ilk("export", self.world, "--state", self.state).stdout
        self.assertEqual(json.loads(exported)["entities"]["player_2"]["location"], "vault")
        self.assertNotIn("argon2", exported)
        self.server.stop()
        self.world = self.folder / "copy.json"
        self.world.write_text(exported)
        done = self.ilk("serve", self.world, "--port", "0", "--state", self.state)
        self.assertIn("new state folder", done.stderr)
        self.state = self.folder / "state" / "copy"
        for gold in ("2", "3"):
            self.start()
            self.assertEqual(self.console("#2.gold += 1", "#2.gold"), gold)
            self.kill()


if __name__ == "__main__":
    unittest.main()
