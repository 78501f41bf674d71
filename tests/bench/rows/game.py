"""Players wander a whole imported world, a command a second each. With $TBAMUD, a built checkout of that server, the
world is its own and it is the peer. Otherwise the world is a made-up one of that size, which has no triggers.
"""

import asyncio
import functools
import os
import shutil
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import circle_world
import harness
from processes import run_ilk, scratch
from results import Comparison, Figure, Options, Result, Row
from servers import Address, address_of, console_of, free_port, served, until_listening
from wander import AS_ILK_GUEST, AS_TBAMUD_WARRIOR, wander

PEER = "tbaMUD"
CHECKOUT = os.environ.get("TBAMUD")
PEER_SETTINGS = "dflt_ip = 127.0.0.1\nnameserver_is_slow = 1\nmax_playing = 1000\nprotocol_negotiation = 0\n"


@functools.cache
def imported_files() -> dict[str, str]:
    with scratch({} if CHECKOUT else circle_world.world_files(circle_world.ZONES)) as folder:
        run_ilk("import", "circle", Path(CHECKOUT, "lib", "world") if CHECKOUT else folder, folder / "out")
        return {file.name: file.read_text() for file in (folder / "out").glob("*.ilk")}


@contextmanager
def tbamud(checkout: Path) -> Iterator[Address]:
    port = free_port()
    with scratch() as folder:
        shutil.copytree(checkout / "lib", folder / "lib")
        (folder / "lib" / "etc" / "config").write_text(PEER_SETTINGS)
        command = [str(checkout.resolve() / "bin" / "circle"), "-q", str(port)]
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
            try:
                until_listening(port)
                yield Address(process.pid, port)
            finally:
                process.kill()


def crowd(players: int, cpu_target: float, memory_targets: dict[str, float], options: Options) -> list[Result]:
    seconds = 10 * options.seconds
    with served(imported_files()) as server:
        ours = asyncio.run(wander(address_of(server), AS_ILK_GUEST, players, seconds))
    cpu, memory = {}, {}
    if CHECKOUT and options.with_peers:
        with tbamud(Path(CHECKOUT)) as peer:
            theirs = asyncio.run(wander(peer, AS_TBAMUD_WARRIOR, players, seconds))
        cpu[PEER], memory[PEER] = theirs.cpu_us_per_command, theirs.memory_mb
    return [
        Comparison(f"CPU for a command, {players} players", "µs", ours.cpu_us_per_command, cpu, {PEER: cpu_target}),
        Comparison(f"memory, {players} players", "MB", ours.memory_mb, memory, memory_targets),
        Figure(f"from a command to a prompt, {players} players: p99", "ms", ours.p99_ms, at_most=10),
    ]


def longest_wait_ms(player: harness.Player, work: Callable[[], object]) -> float:
    """For a reply, while the work is done and for a moment after."""
    worker = threading.Thread(target=work)
    worker.start()
    longest, end = 0.0, 0.0
    while worker.is_alive() or time.monotonic() < end:
        typed_at = time.monotonic()
        player.type("exits", harness.PROMPT)
        longest = max(longest, time.monotonic() - typed_at)
        end = time.monotonic() + 0.3 if worker.is_alive() else end
        time.sleep(0.002)
    return 1e3 * longest


def pauses(options: Options) -> list[Result]:
    with served(imported_files()) as server, closing(harness.Player(server.port)) as player:
        player.type("guest", "Exits")
        player.expect(harness.PROMPT)
        zone = sorted((server.log_file.parent / "world").glob("zone_*.ilk"))[30]
        with console_of(server) as console:

            def pause_for(entry: str, done: str) -> float:
                zone.write_text(zone.read_text().replace('description: "', 'description: "Edited. ', 1))
                count = server.log().count(done)
                longest = longest_wait_ms(player, lambda: console.type(entry))
                assert server.log().count(done) == count + 1, f"`{entry}` was not done"
                return longest

            first = pause_for("reload", "reloaded")
            reload = min(pause_for("reload", "reloaded") for _ in range(options.repeats))
            upgrade = min(pause_for("upgrade", "finished an upgrade") for _ in range(options.repeats))
    return [
        Figure("play's pause, to reload one edited file: the first time", "ms", first, at_most=20),
        Figure("the same, later", "ms", reload, at_most=20),
        Figure("play's pause, to upgrade", "ms", upgrade, at_most=1000),
    ]


ROWS = [
    Row("wander_200", functools.partial(crowd, 200, 0.5, {})),
    Row("wander_800", functools.partial(crowd, 800, 1, {PEER: 1})),
    Row("pauses", pauses),
]
