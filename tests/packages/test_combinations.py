"""The small packages work in any combination, and in any order of `use`."""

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
