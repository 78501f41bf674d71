"""Calls that wait, on a server that saves; and tuples keyed by ints."""

import time

from processes import Console, cpu_seconds, expect, resident_bytes, scratch
from results import Figure, Options, Result, Row
from servers import console_of, served

CALLS = 100_000
WORLD = {
    "world.ilk": """
atom mote
field <wakes>: int = 0
<doze m:mote seconds:number>: for i in 1..1000000 do
  await pause(seconds)
  wakes() += 1
end
<drowse m:mote delay:number>: do
  await pause(delay)
  while true do await pause(1); wakes() += 1 end
end

field <terrain int int>: int = 0
<lay x:int side:int>: for y in 0..side - 1 do terrain(x, y) = 0 end
<walk side:int steps:int>: do
  let [x, y] = [0, 0]
  for i in 1..steps do
    x = (x + i % 2) % side
    y = (y + i % 3) % side
    terrain(x, y) += 1
  end
end
<trodden>: sum([apply(terrain, at) for at in assigned(terrain)])
"""
}


def size(_: Options) -> list[Result]:
    """Ten times as many are made, so that what the allocator holds in reserve counts for little."""
    with scratch(WORLD) as folder, Console(folder) as console:
        console.type(f"let motes = [create(mote) for i in 1..{CALLS * 10}]; nil")
        before = resident_bytes(console.process.pid)
        console.type("\n".join(f"for i in 0..999 do doze(motes[{k} + i], 1) end" for k in range(0, CALLS * 10, 1000)))
        each = (resident_bytes(console.process.pid) - before) / (CALLS * 10)
        expect("the calls", console.type("interrupt(doze)"), [str(CALLS * 10)])
    return [Figure("a call that waits in a loop, with an entity and a number", "bytes", each, at_most=300)]


def wakes(options: Options) -> list[Result]:
    seconds = max(10, options.seconds)
    with served(WORLD) as server, console_of(server) as console:
        console.type(f"for i in 1..{CALLS // 10} do drowse(create(mote), random()) end\n" * 10)
        time.sleep(3)

        def sample() -> tuple[float, float, int]:
            return time.monotonic(), cpu_seconds(server.process.pid), int(console.type("wakes()")[0])

        first = sample()
        time.sleep(seconds)
        elapsed, used, woken = (after - before for before, after in zip(first, sample()))
        expect("the calls that still wait", console.type("len(all(mote)) - interrupt(drowse)"), ["0"])
    # On a busy machine the calls fall behind, so the CPU time is taken for each wake.
    return [
        Figure("100,000 calls that wake each second: wakes", "a second", woken / elapsed, at_least=0.95 * CALLS),
        Figure("the same: CPU for 100,000 wakes, of one core's second", "%", 100 * used * CALLS / woken, at_most=33),
    ]


def grid(options: Options) -> list[Result]:
    """Each step is a transaction of its own, and is on the disk before the next."""
    steps = 500

    def microseconds(side: int) -> float:
        with served(WORLD) as server, console_of(server) as console:
            console.type("\n".join(f"lay({x}, {side})" for x in range(side)))
            walk = "\n".join(f"terrain({i * 7 % side}, {i * 13 % side}) += 1" for i in range(steps))
            spent = []
            for _ in range(options.repeats):
                before = cpu_seconds(server.process.pid)
                console.type(walk)
                spent.append(cpu_seconds(server.process.pid) - before)
            expect("the steps", console.type("trodden()"), [str(steps * options.repeats)])
        return min(spent) / steps * 1e6

    def nanoseconds_unsaved(side: int) -> float:
        with scratch(WORLD) as folder, Console(folder) as console:
            console.type(f"for x in 0..{side - 1} do lay(x, {side}) end")
            spent = [console.time(f"walk({side}, 1000000)")[0] for _ in range(options.repeats)]
            expect("the steps", console.type("trodden()"), [str(1_000_000 * options.repeats)])
        return min(spent) * 1e3

    small = microseconds(5)
    return [
        Figure("a saved step in a grid of 5 by 5: CPU", "µs", small),
        Figure("the same in 500 by 500", "µs", microseconds(500), at_most=small * 1.5),
        Figure("a step within one transaction, 5 by 5", "ns", nanoseconds_unsaved(5)),
        Figure("the same in 500 by 500", "ns", nanoseconds_unsaved(500)),
    ]


ROWS = [Row("waiting_size", size), Row("waiting_wakes", wakes), Row("grid", grid)]
