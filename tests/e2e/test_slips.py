"""An owner's slips with folders and files, none of which may cost anything that is saved."""

import json
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import ILK, PATIENCE, ROOT, eventually
from test_saving import BANK, BankTest


class Slips(BankTest):
    def setUp(self) -> None:
        super().setUp()
        self.start()
        self.player = self.enter()
        self.player.type("earn", "You have 1.")

    def refusal(self, *arguments: str | Path) -> str:
        done = self.ilk("serve", *arguments, "--port", "0")
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        return done.stderr

    def test_the_world_is_forgotten_or_another(self) -> None:
        self.server.stop()
        self.assertIn(f"belongs to the world {self.world.resolve()}", self.refusal("--state", self.state))
        self.assertIn("another world", self.refusal(ROOT / "data" / "template", "--state", self.state))
        self.start()
        self.enter("connect").type("balance", "Your balance is 1.")

    def test_a_world_that_only_shares_the_name_and_one_that_has_moved(self) -> None:
        self.server.stop()
        other = self.folder / "scratch" / "bank"
        other.mkdir(parents=True)
        shutil.copy(self.world, other / "world.ilk")
        for name in (other, other / "world.ilk"):
            self.assertIn("belongs to the world", self.refusal(name))
        self.world.unlink()
        self.world = other
        self.start()
        self.enter("connect").type("balance", "Your balance is 1.")

    def test_a_folder_goes_by_its_whole_name(self) -> None:
        self.server.stop()
        old = self.folder / "bank.old"
        old.mkdir()
        shutil.copy(self.world, old)
        self.alter_store("DELETE FROM facts WHERE key = CAST('home' AS BLOB)")
        self.assertIn("mv state/bank state/bank.old", self.refusal(old))
        self.start()
        self.server.stop()
        self.world, self.state = old, self.folder / "state" / "bank.old"
        self.start()
        self.assertEqual(self.console("all(player)"), "[]")

    def test_the_lock_is_deleted(self) -> None:
        (self.state / "lock").unlink()
        self.assertIn("in use by another server", self.refusal(self.world))

    def test_the_state_is_deleted_under_the_server(self) -> None:
        shutil.rmtree(self.folder / "state")
        self.player.send("earn\r\n")
        self.assertNotIn("You have 2.", self.player.rest())
        self.assertEqual(self.server.process.wait(PATIENCE), 1)
        (rescued,) = self.folder.glob("bank-rescued-*.db")
        self.assertIn(rescued.name, self.server.log())
        self.state.mkdir(parents=True)
        rescued.rename(self.store)
        self.start()
        self.assertIn(self.console('character("ann").gold'), ("1", "2"))

    def test_the_store_is_emptied(self) -> None:
        self.server.stop()
        self.store.write_bytes(b"")
        self.assertIn("is empty", self.refusal_to_start())

    def test_a_crash_left_half_a_backup(self) -> None:
        (self.folder / "copy.db.partial").write_text("half")
        self.assertIn("Backed up", self.console("backup copy.db"))
        self.assertEqual([file.name for file in self.folder.glob("copy*")], ["copy.db"])

    def test_check_tells_the_plan_and_changes_nothing(self) -> None:
        self.world.write_text(BANK.replace("gold", "coins"))
        done = self.ilk("check", self.world, "--state", self.state)
        self.assertEqual(done.returncode, 1)
        self.assertIn("rename gold to coins", done.stderr)
        self.server.stop()
        before = {file.name: file.read_bytes() for file in self.state.iterdir()}
        self.edit("atom player", 'rename gold to coins\nmigrate "gift": character("ann").coins += 9\natom player')
        done = self.ilk("check", self.world, "--state", self.state)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn('renames: gold to coins\nruns the migrations: "gift"\n', done.stdout)
        self.assertEqual({file.name: file.read_bytes() for file in self.state.iterdir()}, before)
        self.start()
        self.enter("connect").type("balance", "Your balance is 10.")

    def test_watch_outlasts_an_empty_file_and_waits_at_a_migration(self) -> None:
        self.server.stop()
        self.start("--watch")
        self.world.write_text("")
        eventually(lambda: "reload refused" in self.server.log())
        self.world.write_text(BANK + 'migrate "gift": for p in all(player) do p.gold += 9 end')
        eventually(lambda: 'runs the migrations: "gift"' in self.server.log())
        self.assertEqual(self.console('character("ann").gold'), "1")
        self.console("reload")
        self.assertEqual(self.console('character("ann").gold'), "10")

    def test_an_export_has_no_guest_and_its_players_are_seen_off(self) -> None:
        self.connect().type("guest", "The vault is open.")
        exported = self.ilk("export", self.world).stdout
        self.assertEqual(list(json.loads(exported)["entities"]), ["vault", "player_2"])
        self.server.stop()
        self.world, self.state = self.folder / "copy.json", self.folder / "state" / "copy"
        self.world.write_text(exported)
        self.start()
        self.assertEqual(self.console("[p.departures for p in all(player)]"), "[1]")


class Building(BankTest):
    def setUp(self) -> None:
        super().setUp()
        self.world = self.folder / "bank"
        self.world.mkdir()
        (self.world / "w.ilk").write_text(
            'use building, light\nentity hall is room with\n name: "Hall"\n description: "The vault is open."\nend\n'
        )

    def export_built(self) -> str:
        with open(self.world / "built.ilk", "w") as file:
            subprocess.run([ILK, "export", self.world, "--built"], stdout=file, cwd=self.folder, check=True)
        return (self.world / "built.ilk").read_text()

    def test_what_builders_made_joins_the_files(self) -> None:
        self.start()
        builder = self.enter()
        self.console("grant ann builder")
        builder.type("describe here as A door has been cut.", "You describe")
        builder.type("dig north Wine Cellar", "You dig")
        builder.type("create container called oak cask", "You create")
        builder.type("take cask", "You take")
        builder.type("attach dark to here", "is now dark")
        facts = "[len(all(room)), len(all(item)), hall.description, wine_cellar is dark, wine_cellar.exit(south)]"
        as_built = '[2, 1, "A door has been cut.", true, hall]'
        for _ in range(2):
            self.assertNotIn("Ann", self.export_built())
            self.console("reload")
            self.assertEqual(self.console(facts, "oak_cask.location.name"), as_built + '\n"Ann"')
        fresh = self.ilk("console", self.world, typed=facts + "\noak_cask.location\n")
        self.assertEqual(fresh.stdout, as_built + "\nwine_cellar\n")


if __name__ == "__main__":
    unittest.main()
