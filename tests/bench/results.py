"""What a row of the benchmark gives, and how it is shown. A result's `cells` are its table's columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol


class Result(Protocol):
    def cells(self) -> dict[str, str]:
        ...


@dataclass
class Options:
    names: list[str]  # of the rows that will run
    with_peers: bool
    repeats: int
    seconds: float  # of each run under load


@dataclass
class Row:
    name: str
    measure: Callable[[Options], Sequence[Result]]


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def verdict(target: str, is_met: bool) -> str:
    return f"{target}: {'met' if is_met else '**missed**'}"


@dataclass
class Comparison:
    """Costs of the same work. A target is how many times ilk's cost a peer's should be, at the least."""

    work: str
    unit: str
    ilk: float
    peers: dict[str, float]
    targets: dict[str, float] = field(default_factory=dict)

    def cells(self) -> dict[str, str]:
        ratios = {peer: cost / self.ilk for peer, cost in self.peers.items()}
        peers = {peer: f"{figure(self.peers[peer])} ({ratio:.2f}×)" for peer, ratio in ratios.items()}
        verdicts = [
            verdict(f"{least:.3g}× {peer}", ratios[peer] >= least)
            for peer, least in self.targets.items()
            if peer in ratios
        ]
        return {"work": self.work, "unit": self.unit, "ilk": figure(self.ilk), **peers, "target": "; ".join(verdicts)}


@dataclass
class Figure:
    """One measure of ilk alone."""

    work: str
    unit: str
    value: float
    at_most: float | None = None
    at_least: float | None = None

    def cells(self) -> dict[str, str]:
        target = ""
        if self.at_most is not None:
            target = verdict(f"at most {figure(self.at_most)}", self.value <= self.at_most)
        if self.at_least is not None:
            target = verdict(f"at least {figure(self.at_least)}", self.value >= self.at_least)
        return {"measure": self.work, "unit": self.unit, "ilk": figure(self.value), "target": target}


# Caches alone make ten times the data cost up to some 25 times as much; a quadratic job costs 100 times.
SUSPECT_GROWTH = 30


@dataclass
class Growth:
    """The seconds that a job takes at a size, and at ten times that size."""

    work: str
    size: int
    small: float
    large: float

    def cells(self) -> dict[str, str]:
        growth = self.large / self.small
        return {
            "job": self.work,
            "n": f"{self.size:,}",
            "ms at n": figure(self.small * 1e3),
            "ms at 10 n": figure(self.large * 1e3),
            "µs each at 10 n": figure(self.large * 1e5 / self.size),
            "growth": f"**{growth:.0f}×, worse than linear**" if growth > SUSPECT_GROWTH else f"{growth:.1f}×",
        }


def growth_row(name: str, work: str, size: int, seconds_at: Callable[[int], float]) -> Row:
    """The row for a job of `size` steps. A slow run is not repeated: noise matters little to it."""

    def least(n: int, repeats: int) -> float:
        first = seconds_at(n)
        return first if first > 0.3 else min([first] + [seconds_at(n) for _ in range(repeats - 1)])

    return Row(name, lambda o: [Growth(work, size, least(size, o.repeats), least(10 * size, o.repeats))])


def markdown(results: Sequence[Result]) -> str:
    """One table for each kind of result."""
    tables = []
    for kind in dict.fromkeys(type(result) for result in results):
        rows = [result.cells() for result in results if type(result) is kind]
        columns = sorted(dict.fromkeys(name for row in rows for name in row), key=lambda name: name == "target")
        lines = [columns, ["---"] * len(columns)] + [[row.get(name, "") for name in columns] for row in rows]
        tables.append("".join("| " + " | ".join(line) + " |\n" for line in lines))
    return "\n".join(tables)
