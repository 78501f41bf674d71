"""Code as builders write it, through `ilk console`: CPU time for a whole job, with equal checksums.
In brackets, how many times ilk's cost a peer's is.
"""

import functools
import shutil
import statistics
import subprocess
import sys
from dataclasses import dataclass

from processes import HERE, Console, expect
from results import Comparison, Figure, Options, Result, Row

FOLDER = HERE / "everyday"
LUA, LUAJIT = "Lua 5.4", "LuaJIT"
PEERS = {LUA: "lua5.4", LUAJIT: "luajit"}


@dataclass
class Job:
    name: str
    checksum: int
    periods: int = 0  # that the clock runs before the checksum is asked for
    is_on_own_fields: bool = False
    file: str = "jobs"  # each of the others has one setup for all its jobs


JOBS = [
    Job("bounce", 102607, 50, is_on_own_fields=True),
    Job("collide", 884),
    Job("path", 21109040),
    Job("brawl", 494573),
    Job("describe", 3900000),
    Job("mend", 5849584, 60, is_on_own_fields=True),
    Job("orbit", 167662, 100, is_on_own_fields=True),
    Job("patrol", 5265526, 150, is_on_own_fields=True),
    Job("herd", 4028865, 100),
    Job("heat", 32763),
    Job("flood", 221278),
    Job("burden", 12040800),
    Job("market", 8829051),
    Job("ladder", 450168333),
    Job("gossip", 2992400),
    Job("buff", 746707, file="mobs"),
    Job("sulk", 46170, file="mobs"),
    Job("stray", 497444, file="mobs"),
    Job("smite", 723534, file="mobs"),
    Job("cool", 746687, file="mobs"),
    Job("rank", 135, file="mobs"),
    Job("cells", 392, file="mobs"),
    Job("nearest", 320, file="mobs"),
    Job("records", 8249998, file="mobs"),
    Job("train", 539789, file="mobs"),
    Job("hatch", 20000100000, file="mobs"),
    Job("delve", 799800000, file="mobs"),
    Job("curve", 498991024, file="mobs"),
    Job("taunt", 3778895, file="mobs"),
]
# Move one up once ilk has been changed for its sake.
UNTUNED = [
    Job("loot", 47753, file="town"),
    Job("census", 337762, file="town"),
    Job("sober", 128664, file="town"),
    Job("route", 147505, file="town"),
    Job("fold", 35130, file="town"),
    Job("feud", 2464, file="town"),
    Job("scald", 13998147, file="town"),
    Job("barter", 2499001, file="town"),
    Job("tithe", 45144638, file="town"),
    Job("hail", 30160, file="town"),
]
times_lua: dict[str, float] = {}  # of the jobs that have run


def seconds_in_ilk(job: Job) -> float:
    with Console(FOLDER) as console:
        console.type(f"setup_{job.name if job.file == 'jobs' else job.file}()")
        seconds, printed = console.time(f"advance({job.periods}); run_{job.name}()")
    expect("ilk", " ".join(printed), job.checksum)
    return seconds


def seconds_in_peer(program: str, job: Job) -> float:
    seconds, checksum = subprocess.check_output([program, f"{job.file}.lua", job.name], cwd=FOLDER, text=True).split()
    expect(program, checksum, job.checksum)
    return float(seconds)


@functools.cache
def is_installed(program: str) -> bool:
    if not shutil.which(program):
        print(f"{program} is not installed, and is left out", file=sys.stderr)
    return bool(shutil.which(program))


def compare(job: Job, options: Options) -> list[Result]:
    """They take turns, so that a busy spell on the machine falls on all of them."""
    peers = [peer for peer, program in PEERS.items() if options.with_peers and is_installed(program)]
    rounds = [[seconds_in_ilk(job), *(seconds_in_peer(PEERS[peer], job) for peer in peers)]
              for _ in range(options.repeats)]
    cost, *others = (min(runs) * 1e3 for runs in zip(*rounds))
    costs = dict(zip(peers, others))
    if LUA in costs:
        times_lua[job.name] = costs[LUA] / cost
    return [Comparison(job.name, "ms", cost, costs, {LUA: 2, LUAJIT: 1.2} if job.is_on_own_fields else {LUA: 2})]


def compare_last(jobs: list[Job], title: str, options: Options) -> list[Result]:
    """The mean follows the last job, if all of them ran."""
    results = compare(jobs[-1], options)
    if all(job.name in times_lua for job in jobs):
        mean = statistics.geometric_mean(times_lua[job.name] for job in jobs)
        results.append(Figure(f"the geometric mean of {title}", f"× {LUA}", mean, at_least=4))
    return results


def rows_of(jobs: list[Job], title: str) -> list[Row]:
    last = Row(jobs[-1].name, functools.partial(compare_last, jobs, title))
    return [*(Row(job.name, functools.partial(compare, job)) for job in jobs[:-1]), last]


ROWS = rows_of(JOBS, "the jobs that were tuned for") + rows_of(UNTUNED, "the others")
