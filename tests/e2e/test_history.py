"""An owner's bad days, through the console, the game and the command line."""

import json
import re
import shutil
import sqlite3
import subprocess
import time
import unittest
from contextlib import closing
from pathlib import Path

from harness import ILK, PASSWORD, PROMPT, Player, ServerTest, eventually

INN = """
use stock, building, combat, effects
field <gold player>: int = 0
atom earn is verb
<earn>: do actor.gold += 100; send(actor, "You have {actor.gold}.") end
entity hall is room with
  name: "Hall"
  exit north: cellar
end
entity cellar is room with
  name: "Cellar"
  exit south: hall
end
entity axe is weapon with
  name: "axe"
  location: cellar
end
entity sword is weapon with
  name: "sword"
  location: hall
end
<start>: hall
<linger_time player>: 0
"""

STORES = Path(__file__).resolve().parents[1] / "world" / "stores"


class InnTest(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.world = self.folder / "inn.ilk"
        self.world.write_text(INN)
        self.state = self.folder / "state" / "inn"

    def start(self, *options: str) -> None:
        self.serve(*options, world=self.world)

    def play(self, name: str, how: str = "create") -> Player:
        return self.join(f"{how} {name} {PASSWORD}")

    def latest(self, about: str = "") -> str:
        return self.console(f"history {about}").split()[0]

    def copy(self, *entries: str, at: str = "") -> str:
        when = ["--at", at] if at else []
        done = self.ilk("console", self.world, "--state", self.state, *when, typed="\n".join(entries) + "\n")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout.strip()


class Listing(InnTest):
    def test_it_says_who_did_what_with_which_verb(self) -> None:
        self.start()
        zoe = self.play("Zoë")
        zoe.type("get sword", "You take")
        zoe.type("earn", "You have 100.")
        self.console("move(sword, cellar)")
        lines = self.console("history sword.location").splitlines()
        self.assertRegex(lines[0], r"^\d+ \S+Z console \(move\(sword, cellar\)\): sword.location .*Zoë\) -> cellar$")
        self.assertRegex(lines[1], r"Z Zoë \(take\): sword.location hall -> #\d+ \(Zoë\)$")
        self.assertEqual(len(lines), 2)
        earned = self.console('history character("zoe").gold')
        self.assertRegex(earned, r"\A\d+ \S+ Zoë \(earn\): #\d+.gold unset -> 100\Z")
        self.assertEqual(self.console("history gold"), earned)
        self.assertEqual(re.findall(r"Zoë \((\w+)", self.console("history by ZOE"))[:3], ["earn", "take", "connected"])
        self.assertEqual(self.console(f"history sword.location before {lines[0].split()[0]}"), lines[1])

    def test_it_keeps_no_typed_line_and_no_password(self) -> None:
        self.start()
        self.play("Ann").type("earn then say a private word", "private")
        self.console("password ann another-secret")
        self.console_error("pasword ann a-third-secret")
        self.server.stop()
        self.assertNotRegex(self.copy("history"), f"private|secret|{PASSWORD}")

    def test_slips_are_named(self) -> None:
        self.start()
        self.play("Ann")
        for entry, cause in {
            "restore Ann to 1": 'write character("Ann")',
            "history swrod": "did you mean `sword`",
            "history sword.locaton": "there is no field `locaton`",
            "history #999": "never been an entity #999",
            'history character("nobody")': "gives nil",
            "history by": "needs an account's name",
            "history sword before noon": "`noon` is no moment",
            "undo last": "needs the number of a change",
            "undo 999": "no change 999",
            "restore sword": "expected `restore X to WHEN`",
            "restore sword to 3d": "goes back only to change 1",
            "restore sword to 999": "no change 999 yet",
            "restore room to 1": "`room` is no entity",
        }.items():
            self.assertIn(cause.lower(), self.console_error(entry).lower(), entry)

    def test_it_can_be_turned_off_and_a_bad_limit_is_refused(self) -> None:
        refused = self.ilk("serve", self.world, "--port", "0", "--history", "7 days")
        self.assertIn("`7 days` is not an age", refused.stderr)
        self.assertFalse(self.state.exists())
        self.start("--history", "off")
        self.assertIn("--history off", self.console_error("history"))


class Mending(InnTest):
    def test_a_builders_mistake_is_found_and_undone_under_the_players(self) -> None:
        self.start()
        ann, bob = self.play("Ann"), self.play("Bob")
        self.console("grant bob builder")
        ann.type("get sword", "You take")
        bob.type("set me gold to 99999999", PROMPT)
        self.assertRegex(self.console("history by bob").splitlines()[0], r"Bob \(\w+\): .*gold unset -> 99999999")
        self.assertIn("Undid change", self.console(f"undo {self.latest('by bob')}"))
        self.assertEqual(self.console('character("bob").gold'), "0")

        self.console("let s = sword", "destroy(s)")
        self.assertEqual(self.console("let r = hall", f"undo {self.latest('sword')}", "r").splitlines()[-1], "hall")
        ann.type("inventory", "sword")
        self.server.process.kill()
        self.server.process.wait()
        self.start()
        self.assertEqual(self.console('sword.location == character("ann")'), "true")

    def test_a_robbed_account_is_restored_by_an_admin_in_the_game(self) -> None:
        self.start()
        ann, bob = self.play("Ann"), self.play("Bob")
        self.console("grant bob admin")
        ann.type("get sword", "You take")
        ann.type("earn", "You have 100.")
        before = self.latest()
        ann.type("north", "Cellar")
        ann.type("drop sword", "You drop")
        bob.type('@ character("ann").gold = 1', PROMPT)
        bob.send(f'@ restore character("ann") to {before}\r\n@ history by bob\r\n')
        self.assertRegex(bob.expect("Restored"), r"raises #\d+.gold from 1 to 100")
        bob.expect("Bob (restore character")
        self.assertEqual(self.console('let a = character("ann")', "[a.location, a.contents]"), "[cellar, [sword]]")
        self.assertRegex(self.server.log(), r"Bob: restore character")

    def test_a_player_who_is_restored_while_away_stays_away_with_one_weapon(self) -> None:
        self.start()
        ann = self.play("Ann")
        ann.type("get sword then wield sword", "You wield")
        self.console('affect(character("ann"), blessed, 100)')
        before = self.latest()
        ann.type("drop sword then north then get axe then wield axe", "You wield")
        ann.send("quit\r\n")
        ann.rest()
        self.console(f'restore character("ann") to {before}')
        left = 'effect_left(character("ann"), blessed)'
        self.assertEqual(self.console(left), self.console(left))
        self.play("Ann", "connect")
        self.assertEqual(self.console("axe.location.location", "all(wielded)"), "cellar\n[sword]")
        self.assertNotIn("error", self.server.log())

    def test_undo_puts_no_answered_question_again_and_leaves_logins_alone(self) -> None:
        self.start()
        bob = self.play("Bob")
        login = int(self.latest())
        for number in (login, login - 1):
            self.assertIn("coming or going", self.console_error(f"undo {number}"))
        self.console("grant bob builder")
        self.console("move(axe, hall)")
        bob.type("destroy cellar", "for good?")
        bob.type("yes", PROMPT)
        self.console(f"undo {self.latest('cellar')}")
        bob.type("north", "Cellar")

    def test_undoing_a_description_leaves_its_editor_closed(self) -> None:
        self.start()
        bob = self.play("Bob")
        self.console("grant bob builder")
        bob.type("describe here", "1] ")
        bob.type("It is draughty.", "2] ")
        bob.type(".", PROMPT)
        self.console(f"undo {self.latest('hall')}")
        self.assertNotIn("draughty", self.console("[hall.description]"))
        bob.type("north", "Cellar")

    def test_a_guest_who_has_left_is_not_brought_back_with_no_player(self) -> None:
        self.start()
        guest = self.join("guest")
        guest.type("take sword", PROMPT)
        number, then = self.console("sword.location"), self.latest()
        guest.send("quit\r\n")
        eventually(lambda: self.console("all(player)") == "[]")
        self.assertIn("no one could play it", self.console_error(f"restore {number} to {then}"))

    def test_the_admin_is_the_actor(self) -> None:
        self.start()
        self.play("Dan").type("north", "Cellar")
        admin = self.play("Bob")
        self.console("grant bob admin")
        admin.type('@ move(character("dan"), actor.location); "moved"', '"moved"')
        self.assertEqual(self.console('character("dan").location', "actor == nil"), "hall\ntrue")

    def test_edited_files_are_never_loaded_by_an_undo(self) -> None:
        self.start()
        self.console("move(sword, cellar)")
        self.world.write_text(INN + "entity attic is room\n")
        self.assertIn("`reload` first", self.console_error("undo 2"))
        self.console("reload", "undo 2")


class ThePast(InnTest):
    def test_a_copy_and_an_export_show_it_while_the_server_runs(self) -> None:
        self.start()
        ann = self.play("Ann")
        self.join()
        ann.type("earn", "You have 100.")
        then = self.latest()
        time.sleep(1.1)
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
        ann.type("earn", "You have 200.")
        for when in (then, now):
            self.assertEqual(self.copy('character("ann").gold', "len(online())", at=when), "100\n2")
        self.assertEqual(self.copy('character("ann").gold = 5', "history gold", at=then).split()[0], then)
        self.assertEqual(self.copy('character("ann").gold'), "200")
        exported = self.ilk("export", self.world, "--state", self.state, "--at", then).stdout
        json.loads(exported)
        (self.folder / "then.json").write_text(exported)
        self.assertEqual(self.ilk("console", "then.json", typed="[p.gold for p in all(player)]\n").stdout, "[100]\n")

    def test_rewind_takes_a_stopped_world_back_and_leaves_the_accounts(self) -> None:
        self.start()
        ann, guest = self.play("Ann"), self.join()
        ann.type("earn", "You have 100.")
        then = self.latest()
        ann.type("earn", "You have 200.")
        guest.type(f"create Dora {PASSWORD}", "Dora")
        self.play("Bob").type("get sword", "You take")
        bob = self.console('character("bob")')
        self.console("grant bob builder", "password ann a-new-secret")
        rewind = ("rewind", self.world, "--state", self.state, "--to")
        self.assertIn("stop it first", self.ilk(*rewind, then).stderr)
        self.server.stop()
        self.assertIn("goes back only to", self.ilk(*rewind, "1d").stderr)

        done = self.ilk(*rewind, then)
        self.assertIn(f"Rewound to change {then}", done.stdout)
        self.assertEqual(len(list(self.state.glob("backups/before-rewind-*.db"))), 1)
        self.start()
        players = "[[p.gold, p.location] for p in all(player)]"
        self.assertEqual(self.console("sword.location", players), "hall\n[[100, nil]]")
        self.join("connect Ann a-new-secret")
        self.play("Bob", "connect")
        self.play("Dora", "connect")
        self.assertEqual(self.console('character("dora").name'), '"Dora"')
        self.assertGreater(int(self.console('character("bob")')[1:]), int(bob[1:]))
        self.assertEqual(self.console('role(character("bob"))'), '"builder"')

        self.server.stop()
        self.assertEqual(self.ilk(*rewind, re.findall(r"rewind to (\d+)", done.stdout)[0]).returncode, 0)
        facts = ('character("ann").gold', 'character("bob")', "len(all(player))")
        self.assertEqual(self.copy(*facts), f"200\n{bob}\n3")

    def test_an_account_gets_its_destroyed_character_back(self) -> None:
        self.start()
        ann = self.play("Ann")
        ann.type("get sword", "You take")
        then, first = self.latest(), self.console('character("ann")')
        self.console(f"destroy({first})")
        ann.rest()
        self.play("Ann", "connect")
        self.console(f"restore {first} to {then}", 'destroy(character("ann"))')
        self.play("Ann", "connect").type("inventory", "sword")
        self.console(f"destroy({first})")
        self.play("Ann", "connect")
        self.server.stop()

        rewind = ("rewind", self.world, "--state", self.state, "--to", then)
        self.world.write_text(INN.replace("entity sword", "entity swrod"))
        self.assertIn("no longer declare `sword`", self.ilk(*rewind).stderr)
        self.world.write_text(INN)
        self.assertEqual(self.ilk(*rewind).returncode, 0)
        self.start()
        self.assertEqual(self.console('character("ann")', "sword.location"), f"{first}\n{first}")


class Backups(InnTest):
    def test_one_is_made_a_day_and_only_the_oldest_dailies_go(self) -> None:
        backups = self.state / "backups"
        backups.mkdir(parents=True)
        for name in ("daily-2020-01-01.db", "daily-2020-01-02.db", "daily-2020-01-03.db", "mine.db"):
            (backups / name).write_text("old")
        self.start("--backups", "3")
        self.console("move(sword, cellar)")
        eventually(lambda: "backed up to" in self.server.log())
        *old, today, mine = sorted(file.name for file in backups.iterdir())
        self.assertEqual((old, mine), (["daily-2020-01-02.db", "daily-2020-01-03.db"], "mine.db"))
        self.server.stop()
        self.state = self.folder / "other"
        self.state.mkdir()
        shutil.copy(backups / today, self.state / "world.db")
        self.start("--state", str(self.state))
        self.assertEqual(self.console("len(all(room))"), "2")

    def test_an_earlier_format_survives_a_kill_at_any_moment_of_its_migration(self) -> None:
        self.world = STORES / "world.ilk"
        for number in (1, 2):
            sample = f"format_{number}.db"
            whole = self.folder / sample
            whole.mkdir()
            shutil.copy(STORES / sample, whole / "world.db")
            expected = self.ilk("export", self.world, "--state", whole).stdout
            for delay in (0, 0.001, 0.003, 0.006, 0.012):
                self.state = shutil.copytree(whole, self.folder / f"{sample}-{delay}")
                command = [str(ILK), "serve", str(self.world), "--port", "0", "--state", str(self.state)]
                with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
                    while not (self.state / "backups").exists() and server.poll() is None:
                        time.sleep(0.0002)
                    time.sleep(delay)
                    server.kill()
                self.start("--state", str(self.state))
                self.server.stop()
                for store, wanted in (("world.db", 3), (f"backups/format-{number}.db", number)):
                    with closing(sqlite3.connect(self.state / store)) as database:
                        self.assertEqual(database.execute("PRAGMA user_version").fetchone(), (wanted,))
                exported = self.ilk("export", self.world, "--state", self.state).stdout
                self.assertEqual(json.loads(exported)["entities"].keys(), json.loads(expected)["entities"].keys())


if __name__ == "__main__":
    unittest.main()
