"""`ilk serve` on `stock`, with saving on, driven over loopback: the server's CPU time for a command, and what players
wait. In brackets, how many times ilk's cost a peer's is.
"""

import functools
import sys
from dataclasses import dataclass

from processes import HERE
from results import Comparison, Figure, Options, Result, Row
from servers import AS_GUEST, TINYMUX, Address, address_of, disk_sync_ms, floor, mudload, served, tinymux

MUX, FLOOR = "TinyMUX", "bare Asio"
BURROW = {"burrow.ilk": (HERE / "telnet" / "burrow.ilk").read_text()}
TOWN = {"town.ilk": (HERE / "telnet" / "town.ilk").read_text()}

HALL = (
    "A long stone hall runs north under a roof of blackened beams. Rushes cover the floor, a fire burns low in the "
    "hearth, and narrow windows let in a little grey light from the yard."
)
MUX_LOGIN = ["--login", "Welcome=>create {name} secretpw1"]
MUX_DIG = ["@dig/teleport Hall", f"@desc here={HALL}"]
MUX_DIG += [f"{verb} {thing}" for thing in ("lantern", "sword", "bench") for verb in ("@create", "drop")]
MUX_DIG += ["@open north"]


@dataclass
class Script:
    """One command, and for each server how a client gets ready for it and knows the end of its reply."""

    command: str
    ilk: list[str]
    mux: list[str]
    floor: list[str]


LOOK = Script(
    "look",
    [*AS_GUEST, "--login", "Lobby=>burrow", "--ready", "Opened.", "--until", "Exits: north"],
    [*MUX_LOGIN, "--login", "Limbo=>" + r"\r\n".join(MUX_DIG), "--ready", "Opened.", "--until", r"exits:\r\nnorth"],
    ["--ready", "Welcome", "--until", "> "],
)
SAY = Script(
    "say Hello there, everyone.",
    [*AS_GUEST, "--ready", "Lobby", "--until", "You say"],
    [*MUX_LOGIN, "--ready", "Limbo", "--until", "You say"],
    ["--ready", "Welcome", "--until", "You say"],
)


def compare(work: str, script: Script, load: str, targets: dict[str, float], options: Options) -> list[Result]:
    def cost(server: Address, steps: list[str]) -> float:
        figures = mudload(server, *load.split(), "--seconds", options.seconds, *steps, commands=[script.command])
        return figures["server_cpu_us_per_command"]

    def one_round() -> dict[str, float]:
        with served(BURROW) as ilk:
            costs = {"ilk": cost(address_of(ilk), script.ilk)}
        if options.with_peers and TINYMUX.exists():
            with tinymux() as server:
                costs[MUX] = cost(server, script.mux)
        elif options.with_peers:
            print("tinymux is not installed, and is left out", file=sys.stderr)
        if options.with_peers:
            with floor() as server:
                costs[FLOOR] = cost(server, script.floor)
        return costs

    rounds = [one_round() for _ in range(options.repeats)]
    least = {name: min(costs[name] for costs in rounds) for name in rounds[0]}
    return [Comparison(work, "µs", least.pop("ilk"), least, targets)]


def idle(_: Options) -> list[Result]:
    with served(BURROW) as server:
        figures = mudload(address_of(server), "--clients", 10_000, "--seconds", 0, "--ready", "> ")
    return [Figure("memory for each of 10,000 idle connections", "KB", figures["rss_kb_per_client"], at_most=4)]


def crowd(options: Options) -> list[Result]:
    reads = ["look", "examine pebble", "say Has anyone seen the ferryman?", "inventory"]
    changes = ["take pebble", "north", "drop pebble", "east"]
    mix = [command for pair in zip(reads, changes) for command in pair]
    load = ("--clients", "10000", "--rate", "1", "--seconds", str(4 * options.seconds), "--login-parallel", "64")
    with served(TOWN, "--steps", "0") as server:
        figures = mudload(address_of(server), *load, *AS_GUEST, "--ready", "Exits", "--until", "[done]", commands=mix)

    def worst_p99(commands: list[str]) -> float:
        return max(figures[f"p99_ms_of_{mix.index(command)}"] for command in commands)

    sync = disk_sync_ms()
    return [
        Figure("10,000 players among 100,000 things: p99 of the slowest read", "ms", worst_p99(reads), at_most=10),
        Figure("the same: p99 of the slowest change", "ms", worst_p99(changes), at_most=10 + 2 * sync),
        Figure("the same: CPU, of one core", "%", figures["server_cpu_percent"]),
        Figure("the same: memory", "MB", figures["rss_kb_after"] / 1024, at_most=300),
        Figure("one disk sync", "ms", sync),
    ]


def comparison(name: str, work: str, script: Script, load: str, targets: dict[str, float]) -> Row:
    return Row(name, functools.partial(compare, work, script, load, targets))


ONE_SPEAKER, NEAR_FLOOR = "--clients 51 --active 1", {FLOOR: 1 / 1.15}
ROWS = [
    comparison("look_100", "look, 100 clients", LOOK, "--clients 100", {MUX: 1.5}),
    comparison("look_1000", "look, 1,000 clients", LOOK, "--clients 1000", {MUX: 2}),
    comparison("say_to_50", "say, heard by 50, flat out", SAY, ONE_SPEAKER, NEAR_FLOOR),
    comparison("say_paced", "say, heard by 50, 50 a second", SAY, ONE_SPEAKER + " --rate 50", NEAR_FLOOR),
    comparison("say_by_50", "say, by 50 at once", SAY, "--clients 50", {MUX: 2}),
    Row("idle", idle),
    Row("crowd", crowd),
]
