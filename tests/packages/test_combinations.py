"""The packages work in any combination, and in any order of `use`."""

import itertools
import random
import re
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

from harness import ILK, ROOT

PACKAGES = ["doors", "light", "wearing", "surfaces", "materials", "details", "menus"]
BUNDLED = sorted(page.parent.name for page in (ROOT / "data").glob("*/README.md"))
WHOLE_GAMES = {"diku", "triggers"}  # they replace many of the others' rules
STOCK_TESTS = ROOT / "data" / "stock" / "tests"
MANOR = ROOT / "data" / "examples" / "manor"


class Combinations(unittest.TestCase):
    def replay(self, packages: Sequence[str], world: Path, transcripts: Sequence[Path]) -> None:
        """Plays the transcripts on that world, with these packages in place of its own."""
        uses = "".join(f"use {package}\n" for package in packages)
        body = re.sub(r"(?m)^use \w+$", "", world.read_text(encoding="utf-8"))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "world.ilk").write_text(uses + body, encoding="utf-8")
            result = subprocess.run([ILK, "test", folder, *transcripts], capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 0, f"{packages}\n{result.stdout}{result.stderr}")

    def test_no_choice_of_packages_disturbs_the_basic_game(self) -> None:
        transcripts = [STOCK_TESTS / f"{name}.transcript" for name in ("carrying", "going", "looking", "players")]
        for count in range(len(PACKAGES) + 1):
            for chosen in itertools.combinations(PACKAGES, count):
                self.replay(["stock", *chosen], STOCK_TESTS / "house.ilk", transcripts)

    def test_the_order_of_packages_does_not_matter(self) -> None:
        dice = random.Random(1)
        for _ in range(30):
            order = dice.sample(["stock", *PACKAGES], len(PACKAGES) + 1)
            self.replay(order, MANOR / "manor.ilk", [MANOR / "tests" / "together.transcript"])

    def test_every_pair_loads_in_both_orders(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            world = Path(folder, "world.ilk")
            for first, second in itertools.permutations(BUNDLED, 2):
                world.write_text(f"use {first}\nuse {second}\n", encoding="utf-8")
                result = subprocess.run([ILK, "check", world], capture_output=True, text=True, check=False)
                self.assertEqual((result.returncode, result.stderr), (0, ""), f"{first}, then {second}")

    def test_all_together_they_leave_the_basic_game_alone(self) -> None:
        # Making a character would take the first lines for its answers.
        others = [package for package in BUNDLED if package not in ("characters", "circle", *WHOLE_GAMES)]
        dice = random.Random(2)
        for _ in range(5):
            transcripts = [STOCK_TESTS / f"{name}.transcript" for name in ("carrying", "going", "looking", "players")]
            self.replay(dice.sample(others, len(others)), STOCK_TESTS / "house.ilk", transcripts)

    def test_the_worlds_that_use_every_package_do(self) -> None:
        for world in (ROOT / "tests/packages/all_together/world.ilk", ROOT / "tests/bench/soak_world/world.ilk"):
            uses = re.findall(r"(?m)^use (.*)$", world.read_text(encoding="utf-8"))
            self.assertLessEqual(set(BUNDLED) - WHOLE_GAMES, set(re.findall(r"\w+", " ".join(uses))), world)

    def test_every_package_says_which_names_it_keeps(self) -> None:
        for package in BUNDLED:
            code = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "data" / package).glob("*.ilk"))
            self.assertRegex(code, r"(?m)^reserve ", package)

    def test_a_goal_that_cannot_be_asked_is_a_load_error(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            world = Path(folder, "world.ilk")
            lines = ["use quests", "atom rat", "atom cull is stage with goals: [[rat, 3]] end"]
            world.write_text("\n".join(lines), encoding="utf-8")
            result = subprocess.run([ILK, "check", world], capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 1)
        self.assertIn("[rat, 3], in `cull`, must start with a function", result.stderr)

    def test_bad_dice_are_a_load_error(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            world = Path(folder, "world.ilk")
            lines = ['atom rat is creature with hit_dice: "2d" end', 'atom toss is action', '<toss>: roll("1x6")']
            world.write_text("\n".join(["use combat", *lines]), encoding="utf-8")
            result = subprocess.run([ILK, "check", world], capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r'world.ilk:2:\d+: error: "2d" is not a roll of dice')
        self.assertRegex(result.stderr, r'world.ilk:4:\d+: error: "1x6" is not a roll of dice')
