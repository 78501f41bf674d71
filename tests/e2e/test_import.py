"""`ilk import circle`, and playing what it writes."""

import random
import re
import resource
import shutil
import signal
import sqlite3
import subprocess
import unittest
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from harness import ILK, PATIENCE, PROMPT, ROOT, ServerTest

EEL_TOWN = Path(__file__).resolve().parent / "circle"
PROVING_GROUND = Path(__file__).resolve().parent / "tbamud"
REAL_WORLDS = ROOT.parent / "shared" / "circle"


def ilk(
    *arguments: str | Path, typed: str = "", before: Callable[[], None] | None = None
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [ILK, *arguments], input=typed, capture_output=True, text=True, timeout=PATIENCE, preexec_fn=before
    )


def counts(report: str) -> dict[str, tuple[int, int]]:
    """Read and imported, by part."""
    return {part: (int(read), int(kept)) for part, read, kept in re.findall(r"(?m)^(\w+) +(\d+) +(\d+) +\d+$", report)}


class ImportTest(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out"

    def import_cleanly(self, source: Path) -> str:
        done = ilk("import", "circle", source, self.out)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.check_loads()
        self.assertEqual(ilk("fmt", "--check", self.out).returncode, 0)
        return done.stdout

    def check_loads(self) -> None:
        checked = ilk("check", self.out)
        self.assertEqual((checked.returncode, checked.stderr), (0, ""))

    def copy_of_eel_town(self) -> Path:
        return Path(shutil.copytree(EEL_TOWN, self.folder / "source", dirs_exist_ok=True))

    def check_refused(self, done: subprocess.CompletedProcess[str], message: str, left: list[str]) -> None:
        self.assertEqual(done.returncode, 1)
        self.assertIn(message, done.stderr)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), left)

    def test_the_result_plays(self) -> None:
        self.import_cleanly(EEL_TOWN)
        replay = ilk("test", self.out, EEL_TOWN / "play.transcript")
        self.assertEqual(replay.returncode, 0, replay.stdout + replay.stderr)

    def test_the_triggers_play(self) -> None:
        self.import_cleanly(PROVING_GROUND / "lib" / "world")
        for name in ("triggers", "library"):
            replay = ilk("test", self.out, PROVING_GROUND / f"{name}.transcript")
            self.assertEqual(replay.returncode, 0, replay.stdout + replay.stderr)

    def test_a_script_loads_whatever_it_gives_a_field(self) -> None:
        lists = re.findall(r"_fields =([^;]*);", (ROOT / "world/import/dg/terms.cpp").read_text())
        fields = re.findall(r"\w+", "".join(lists))
        self.assertIn("strlen", fields)
        script = "".join(f"%echo% %actor.{field}% %actor.{field}(1)%\n" for field in fields)
        source = self.copy_of_eel_town()
        (source / "trg" / "30.trg").write_text(f"#3000\nfields~\n0 g 100\n~\n{script}~\n$~\n")
        self.assertEqual(counts(self.import_cleanly(source))["triggers"], (1, 1))

    def test_a_new_account_chooses_a_class(self) -> None:
        self.import_cleanly(EEL_TOWN)
        self.serve(world=self.out)
        player = self.connect()
        player.type("create Zoe longenough", "Choose a class.")
        player.type("thief", "Choose your pronouns.")
        player.type("she", "You are a thief.")

    def test_an_old_password_works_and_is_rehashed(self) -> None:
        self.import_cleanly(PROVING_GROUND / "lib" / "world")
        self.assertEqual((self.out / "accounts.txt").stat().st_mode & 0o077, 0)
        self.assertNotIn("opensesame", "".join(file.read_text() for file in self.out.iterdir()))
        self.serve(world=self.out)
        self.connect().type("create Ann longenough", "already taken")
        self.connect("127.0.0.2").type("connect Ann carp", "Wrong password.")
        self.connect("127.0.0.3").type("connect Bob opensesame", "Wrong password.")
        ann = self.join("connect Ann eels")
        self.assertIn("Ann the Early is a cleric of level 4", ann.type("score", "Strength"))
        self.assertIn("a lucky pebble", ann.type("inventory", "12 coins"))
        ann.type("mark", "Mark: long ago")
        ann.type("quit", "Goodbye.")
        self.server.stop()
        with closing(sqlite3.connect(next(self.folder.glob("**/world.db")))) as store:
            saved = "".join(store.iterdump()).lower()
        old_hash = (self.out / "accounts.txt").read_text().split()[1]
        self.assertEqual([form in saved for form in (old_hash.lower(), old_hash.encode().hex())], [False, False])
        self.serve(world=self.out)
        self.join("connect Ann eels")

    def test_the_report_counts_and_places_each_loss(self) -> None:
        found = counts(self.import_cleanly(EEL_TOWN))
        self.assertEqual([found[part] for part in ("rooms", "exits", "resets")], [(4, 4), (7, 5), (13, 10)])
        report = (self.out / "report.txt").read_text()
        self.assertIn("30.wld:28: west of room 3001 is room 4000", report)
        self.assertIn("30.zon:10: M names mobile 4000", report)
        self.assertIn("30.shp:2: shop 3000 names obj_3999", report)

    def test_telnet_shows_colour_and_leaves_pictures_unwrapped(self) -> None:
        self.import_cleanly(EEL_TOWN)
        self.serve("--guests", "1", world=self.out)
        player = self.join()
        player.type("@colour 16", PROMPT)
        player.type("@width 40", PROMPT)
        room = player.type("look", PROMPT)
        self.assertIn("Cobbles slope toward a well. Someone has\r\nnailed a ", room)
        self.assertRegex(room, r"\x1b\[[\d;]*91mnotice")
        self.assertIn("| ~ pay <b>     |\r\n#   {or} \\ not  |", player.type("read notice", PROMPT))

    def test_only_the_files_of_an_index_count(self) -> None:
        source = self.copy_of_eel_town()
        (source / "wld" / "31.wld").write_text("not a world file")
        shutil.rmtree(source / "shp")
        self.assertEqual(counts(self.import_cleanly(source))["shops"], (0, 0))

    def test_an_index_names_only_files_beside_it(self) -> None:
        source = self.copy_of_eel_town()
        for name in ("31.mob", "../obj/30.obj"):
            (source / "mob" / "index").write_text(f"30.mob\n{name}\n$\n")
            self.check_refused(ilk("import", "circle", source, self.out), "mob/index:2: error: ", ["source"])

    def test_a_malformed_file_leaves_nothing_behind(self) -> None:
        file = self.copy_of_eel_town() / "obj" / "30.obj"
        file.write_text(file.read_text().replace("6 0 0 0", "6 0 0"))
        self.check_refused(ilk("import", "circle", file.parents[1], self.out), f"{file}:7: error: ", ["source"])

    def test_a_failed_write_leaves_nothing_behind(self) -> None:
        def limit_files() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        self.check_refused(ilk("import", "circle", EEL_TOWN, self.out, before=limit_files), "cannot write", [])
        self.out.mkdir()
        self.check_refused(ilk("import", "circle", EEL_TOWN, self.out, before=limit_files), "cannot write", ["out"])
        self.assertEqual(list(self.out.iterdir()), [])

    def test_an_empty_folder_is_filled_and_not_replaced(self) -> None:
        self.out.mkdir(mode=0o700)
        before = self.out.stat()
        self.import_cleanly(EEL_TOWN)
        after = self.out.stat()
        self.assertEqual((after.st_ino, after.st_mode), (before.st_ino, before.st_mode))
        self.assertEqual(list(self.out.glob(".*")), [])

    def test_the_wrong_folder_is_refused(self) -> None:
        self.check_refused(ilk("import", "circle", EEL_TOWN / "wld", self.out), "has no wld/index", [])
        self.assertEqual(ilk("import", "rom", EEL_TOWN, self.out).returncode, 2)

    def test_out_is_never_overwritten(self) -> None:
        self.out.mkdir()
        self.assertEqual(ilk("import", "circle", EEL_TOWN, f"{self.out}/").returncode, 0)
        (self.out / "world.ilk").write_text("// edited")
        self.check_refused(ilk("import", "circle", EEL_TOWN, self.out), "already exists", ["out"])
        self.assertEqual((self.out / "world.ilk").read_text(), "// edited")

    def test_any_numbers_give_a_world_that_loads(self) -> None:
        odd = ["0", "1", "-1", "2", "15", "17", "23", "3000", "3001", "3003", "99999999999", "-99999999999"]
        loaded = 0
        for seed in range(30):
            chance, source = random.Random(seed), self.copy_of_eel_town()
            for file in sorted(source.glob("*/30.*")):
                number = r"(?m)(?<= )-?\d+|^-?\d+(?= )"
                file.write_text(
                    re.sub(number, lambda n: chance.choice(odd) if chance.random() < 0.3 else n[0], file.read_text())
                )
            with self.subTest(seed=seed):
                if ilk("import", "circle", source, self.out).returncode == 0:
                    self.check_loads()
                    loaded += 1
            shutil.rmtree(self.out, ignore_errors=True)
        self.assertGreater(loaded, 20)

    @unittest.skipUnless(REAL_WORLDS.is_dir(), "the real worlds are not beside the checkout")
    def test_real_worlds(self) -> None:
        shopping = '@ character("tester").coins = 50\ns\ns\nw\nn\nbuy loaf\n'
        parts = ("zones", "rooms", "exits", "mobiles", "objects", "shops", "resets")
        for name, read, exits in (
            ("circlemud", [6, 591, 1316, 218, 268, 33, 960], 1294),
            ("tbamud", [5, 361, 791, 194, 342, 26, 617], 750),
        ):
            with self.subTest(name):
                self.out = self.folder / name
                found = counts(self.import_cleanly(REAL_WORLDS / name))
                self.assertEqual(([found[part][0] for part in parts], found["exits"][1]), (read, exits))
                self.assertIn("You buy a bread", ilk("play", self.out, typed=shopping).stdout)
