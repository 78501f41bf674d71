"""Holds the sources to the order that docs/architecture.md draws."""
import re
import unittest
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]
LIBRARIES = ("atoms", "functions", "world", "server")


def drawn_order(page: str) -> dict[str, int]:
    """Each part's rank. Parts that are joined by `+` share one."""
    drawing = page.split("```order\n")[1].split("```")[0]
    ranks: dict[str, int] = {}
    library = ""
    for rank, word in enumerate(drawing.replace("<", " ").split()):
        if word.endswith("/"):
            library = word
        else:
            ranks.update({library + name: rank for name in word.split("+")})
    return ranks


def part_of(path: str) -> str:
    """A folder within a library, or a loose header with its source."""
    return "/".join(path.split("/")[:2]).split(".")[0]


def sources() -> dict[str, str]:
    return {str(path.relative_to(ROOT)): path.read_text()
            for library in LIBRARIES for path in sorted((ROOT / library).rglob("*.[ch]pp"))}


def faults(ranks: dict[str, int], texts: dict[str, str]) -> Iterator[str]:
    parts = {part_of(path) for path in texts}
    yield from (f"{part} is not drawn" for part in sorted(parts - ranks.keys()))
    yield from (f"{part} is drawn, but is not there" for part in sorted(ranks.keys() - parts))
    for path, text in texts.items():
        for header in re.findall(r'^#include "(.*\.hpp)"', text, re.MULTILINE):
            if header not in texts:
                yield f"{path} includes {header}, which is no path from the root"
            elif ranks.get(part_of(header), -1) > ranks.get(part_of(path), len(ranks) * 2):
                yield f"{path} includes {header}, which comes later"


class Order(unittest.TestCase):
    maxDiff = None

    def test_each_part_includes_only_those_before_it(self) -> None:
        ranks = drawn_order((ROOT / "docs/architecture.md").read_text())
        self.assertEqual(list(faults(ranks, sources())), [], "see the order in docs/architecture.md")

    def test_each_kind_of_fault_is_found(self) -> None:
        ranks = drawn_order("```order\nworld/ low < high < gone\n```")
        texts = {"world/low/a.hpp": '#include "world/high.hpp"\n#include "b.hpp"',
                 "world/high.hpp": '#include "world/low/a.hpp"', "world/new.cpp": ""}
        self.assertEqual(list(faults(ranks, texts)), [
            "world/new is not drawn", "world/gone is drawn, but is not there",
            "world/low/a.hpp includes world/high.hpp, which comes later",
            "world/low/a.hpp includes b.hpp, which is no path from the root"])
