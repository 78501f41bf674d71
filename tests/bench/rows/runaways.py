"""A script runs away on `ilk serve`, with the default limits, while a player types `look` fifty times a second and a
healthy definition of `tick` tells that player of each period. Then a reload cures it, and a second one follows.
"""

import functools
import threading
import time
from dataclasses import dataclass

import harness
from processes import Failure, resident_bytes, scratch
from results import Options, Result, Row, figure, verdict
from servers import console_of

PERIOD = 0.25
YARD = f"""
use stock
entity yard is room with exit north: yard end
atom rat, beacon
entity lamp is beacon
field <meals rat>: int = 0
<period tick>: {PERIOD}
<tick beacon>: for p in online() do send(p, "The lamp flashes.") end
"""
RATS = "for i in 1..300 do create(rat) end"
MOST_LATE_MS = 100


@dataclass
class Runaway:
    """The worst that was seen while it ran."""

    work: str
    look: float
    period: float
    cure: float
    reload: float
    megabytes: float

    def cells(self) -> dict[str, str]:
        times = {"slowest `look`": self.look, "latest period": self.period, "the cure": self.cure,
                 "the next reload": self.reload}
        is_met = max(self.look, self.period) * 1e3 < MOST_LATE_MS
        return {"runaway": self.work, **{f"{name}, ms": figure(seconds * 1e3) for name, seconds in times.items()},
                "MB": figure(self.megabytes), "target": verdict(f"late by under {MOST_LATE_MS} ms", is_met)}


class Watcher(threading.Thread):
    """A second player, who notes when the lamp flashes."""

    def __init__(self, port: int) -> None:
        super().__init__(daemon=True)
        self.player = harness.Player(port)
        self.player.type("guest", "The lamp flashes.")
        self.flashes = [time.monotonic()]
        self.is_wanted = True

    def run(self) -> None:
        while self.is_wanted:
            self.player.expect("The lamp flashes.")
            self.flashes.append(time.monotonic())

    def worst_lateness(self) -> float:
        self.is_wanted = False
        self.join()
        return max(0, max(later - earlier for earlier, later in zip(self.flashes, self.flashes[1:])) - PERIOD)


def measure(work: str, code: str, cure: str, start: str, seconds: float, pauses: bool, _: Options) -> list[Result]:
    with scratch({"world/w.ilk": YARD + code}) as folder:
        server = harness.Server(folder, "--state", "state", "--command-rate", "0", world=folder / "world")
        try:
            with console_of(server) as console:
                player, watcher = harness.Player(server.port), Watcher(server.port)
                player.type("guest", "Exits")
                watcher.start()
                console.type(start)
                looks, memory, end = [], 0, time.monotonic() + seconds
                while (asked := time.monotonic()) < end:
                    player.type("look", "Exits")
                    looks.append(time.monotonic() - asked)
                    memory = max(memory, resident_bytes(server.process.pid))
                    time.sleep(0.02)
                period = watcher.worst_lateness()
                if ("paused <" in server.log()) != pauses:
                    raise Failure(f"the log says: {server.log()[-500:]}")

                (folder / "world" / "w.ilk").write_text(YARD + cure)
                reloads = []
                for _reload in ("the cure", "the next"):
                    asked = time.monotonic()
                    console.type("reload")
                    reloads.append(time.monotonic() - asked)
        finally:
            server.process.kill()
            server.process.wait()
    return [Runaway(work, max(looks), period, reloads[0], reloads[1], memory / 1e6)]


def row(name: str, work: str, code: str, cure: str, start: str, seconds: float = 5, pauses: bool = True) -> Row:
    return Row(name, functools.partial(measure, work, code, cure, start, seconds, pauses))


TAME = "<tick r:rat>: nil"
ROWS = [
    row("endless_tick", "300 rats with an endless loop in `tick`", "<tick rat>: while true do end", TAME, RATS),
    row("slow_tick", "300 rats whose `tick` takes nine tenths of the limit",
        "<tick r:rat>: for i in 1..3000000 do r.meals += 1 end", TAME, RATS, pauses=False),
    row("endless_timers", "300 timers with an endless loop", "<gnaw rat>: while true do end", "<gnaw rat>: nil",
        RATS + "; for r in all(rat) do after(1, gnaw, r) end"),
    row("doubling_timer", "a timer that doubles", "<breed>: do after(0, breed); after(0, breed) end", "<breed>: nil",
        "after(0, breed)"),
    row("doubling_system", "a system that doubles its entities", "<tick rat>: create(rat)", TAME, RATS, seconds=10),
]
