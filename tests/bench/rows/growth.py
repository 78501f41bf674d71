"""Each job at a usual size n and at ten times it, through the command line: CPU time, with its answer checked.
Linear growth is 10×.
"""

import functools
import json
from collections.abc import Callable

from processes import Console, Failure, expect, run_ilk, scratch
from results import Row, growth_row

Sized = Callable[[int], str]

WORLD = """
atom box, pebble
aspect hot
field <size pebble>: int = 1
field <notes box>: list = []
field <rings box>: int = 0
entity left, right is box
<ring b:box>: do b.rings += 1 end
<ring_for pebble>: ring(left)
<refuse p:pebble>: do p.size += 1; fail "No." end
<attached p:hot&pebble>: do p.size += 1 end
<pebbles n:int>: [create(pebble, [location: left]) for i in 1..n]
"""


def console_job(
    name: str, work: str, size: int, run: str, answer: str, setup: str = "", world: Sized = lambda n: WORLD
) -> Row:
    """Times `run`, an entry a line, after `setup`. In all three, n is the size; `run` must end by giving `answer`."""

    def seconds_at(n: int) -> float:
        with scratch({"world.ilk": world(n)}) as folder, Console(folder) as console:
            console.type(f"let n = {n}\n{setup}")
            seconds, printed = console.time("\n".join(f"do {entry} end" for entry in run.splitlines()))
            expect(name, printed[-1:], console.type(answer))
        return seconds

    return growth_row(name, work, size, seconds_at)


def lines(template: Callable[[int], str], first: int, last: int) -> str:
    return "".join(template(i) + "\n" for i in range(first, last + 1))


def deep_kinds(n: int) -> str:
    return "atom k0\n<depth k0>: 0\n" + lines(lambda i: f"atom k{i} is k{i - 1}", 1, n)


def deep_chain(n: int) -> str:
    return deep_kinds(n) + lines(lambda i: f"<depth k{i}>: next() + 1", 1, n) + f"entity leaf is k{n}"


def broad_kinds(n: int) -> str:
    return "atom base\n" + lines(lambda i: f"atom k{i} is base\n<worth k{i}>: 1\n<meet k{i} base>: 1", 1, n)


def many_parents(n: int) -> str:
    parents = ", ".join(f"k{i}" for i in range(1, n + 1))
    return f"{broad_kinds(n)}atom child is {parents}"


def many_aspects(n: int) -> str:
    return "atom thing, base\naspect mark\n" + lines(lambda i: f"aspect a{i} is mark\n<worth a{i}>: 1", 1, n)


def sixteen_aspects(_: int) -> str:
    definitions = lines(lambda i: f"<bits a{i}>: next() + {1 << (i - 1)}\n<meet a{i} a{17 - i}>: 1", 1, 16)
    return f"{many_aspects(16)}<bits thing>: 0\n<meet thing thing>: 1\n{definitions}"


SHAPED = """let marks = kinds(mark)
<shaped i:int marks:list>: do
  let e = create(thing)
  for m in marks do
    if i % 2 == 1 then attach(e, m) end
    i = i / 2
  end
  e
end
"""
CROWDED = """
use stock
entity hall is room
entity ann is player with
  location: hall
end
entity ruby is item with
  name: "ruby"
  location: hall
end
<furnish n:int>: for i in 1..n do create(item, [name: "pebble p{i}", location: hall]) end
"""
ARENA = """
use combat
atom orc is creature with
  name: "orc"
  max_health: 1000
end
<hit_chance any any>: 100
<duel>: do
  let pit = create(room)
  start_fight(create(orc, [location: pit]), create(orc, [location: pit]))
end
"""


def rooms_in_json(n: int) -> dict[str, str]:
    entities: dict[str, object] = {}
    for i in range(n):
        exits = {"north": f"room{(i + 1) % n}", "south": f"room{(i - 1) % n}"}
        entities[f"room{i}"] = {"is": "room", "name": f"Room {i}", "description": "Dust lies here. " * 9, "exit": exits}
        entities[f"urn{i}"] = {"is": "container", "name": "urn", "location": f"room{i}"}
    return {"world.json": json.dumps({"use": ["stock"], "entities": entities}, indent=2)}


def rooms_in_ilk(n: int) -> dict[str, str]:
    def room(i: int) -> str:
        return f"""entity room{i} is room with
          name: "Room {i}"
          description: if len(self.contents) > 1 then "It is crowded in {{self.name}}." else "Dust lies here." end
          exit north: room{(i + 1) % n}
        end
        <created room{i}>: create(item, [name: "urn", location: room{i}])"""

    files = {f"zone{first}.ilk": lines(room, first, first + 99) for first in range(0, n, 100)}
    return {"use.ilk": "use stock", **files}


def command_job(name: str, work: str, size: int, files: Callable[[int], dict[str, str]], *command: str) -> Row:
    """Times a whole command on a world of n rooms, with one thing in each."""

    def seconds_at(n: int) -> float:
        with scratch(files(n)) as folder:
            seconds, output = run_ilk(*command, folder)
        if f"{2 * n} entities" not in output and f"Room {n - 1}" not in output:
            raise Failure(f"ilk {command[0]} printed {output[:200]}")
        return seconds

    return growth_row(name, work, size, seconds_at)


def load_kinds(world: Sized, n: int) -> float:
    with scratch({"world.ilk": world(n)}) as folder:
        return run_ilk("check", folder)[0]


def round_trips(n: int) -> float:
    with scratch({"world.ilk": WORLD}) as folder, Console(folder) as console:
        seconds, printed = console.time("left.rings += 1\nleft.rings\n" * (n // 2))
    expect("the last entry", printed[-1], n // 2)
    return seconds


def live_definitions(n: int) -> float:
    with scratch({"world.ilk": "atom base"}) as folder, Console(folder) as console:
        seconds, printed = console.time(lines(lambda i: f"atom k{i} is base\n<worth k{i}>: {i}\nworth(k{i})", 1, n))
    expect("the last entry", printed[-1], n)
    return seconds


def transcript(n: int) -> float:
    played = "> take ruby\nYou take the ruby.\n> drop ruby\nYou drop the ruby.\n" * (n // 2)
    with scratch({"world.ilk": CROWDED, "tests/long.transcript": played}) as folder:
        return run_ilk("test", folder)[0]


FILL = "let xs = pebbles(n)"
EACH_KIND = "let xs = [create(k) for k in kinds(base)]"
crowded_job = functools.partial(console_job, setup="furnish(n)", world=lambda n: CROWDED)

ROWS = [
    command_job("load_json", "`check` of n rooms in JSON", 5_000, rooms_in_json, "check"),
    command_job("load_ilk", "`check` of n rooms with code, 100 to a file", 2_000, rooms_in_ilk, "check"),
    command_job("graph", "`graph --map` of n rooms", 2_000, rooms_in_json, "graph", "--map"),
    growth_row("entries", "n console entries", 5_000, round_trips),
    growth_row("live_kinds", "declare, define and call n kinds at the console", 500, live_definitions),
    growth_row("transcript", "`test` of n commands", 5_000, transcript),

    console_job("text_append", "build a text of n parts with `+=`", 100_000,
                'let t = ""; for i in 1..n do t += "né " end; len(t)', "3 * n"),
    console_job("text_split", "join, replace, split and index n words", 50_000,
                'let t = replace(join(["wörd{i}" for i in 1..n], " "), "ö", "o"); len(split(upper(t)))', "n"),
    console_job("text_index", "read each of a text's n characters by index", 5_000,
                'let c = 0; for i in 0..len(t) - 1 do if t[i] == "é" then c += 1 end end; c', "n / 2",
                'let t = repeat("né", n / 2)'),
    console_job("list_append", "append n times, then assign each element", 100_000,
                "let xs = []; for i in 1..n do xs += [i] end; for i in 0..n - 1 do xs[i] = 1 end; sum(xs)", "n"),
    console_job("list_field", "append n times to a field", 20_000,
                "for i in 1..n do left.notes += [i] end; len(left.notes)", "n"),
    console_job("list_sort", "shuffle, sort, unique and tally n numbers", 50_000,
                "len(tally(unique(sort(shuffle(1..n)))))", "n"),
    console_job("map_build", "put n texts in a map, and read each", 30_000,
                'let m = [:]; for i in 1..n do m["k{i}"] = 1 end; sum([m[k] for k in m])', "n"),
    console_job("all", "`all` of a rare kind n times, among n things", 30_000,
                "sum([len(all(box)) for i in 1..n])", "2 * n", FILL),
    console_job("all_many", "`all` of n things, ten times", 50_000,
                "sum([len(all(pebble)) for i in 1..10])", "10 * n", FILL),
    console_job("scattered", "read a field of n things in random order", 50_000,
                "let c = 0; for x in xs do c += x.size end; c", "n", "let xs = shuffle(pebbles(n))"),
    console_job("move", "move n things out of one container, in random order", 50_000,
                "for x in xs do move(x, right) end; len(right.contents)", "n", "let xs = shuffle(pebbles(n))"),
    console_job("move_undo", "the same, and undo it", 50_000,
                'try do for x in xs do move(x, right) end; fail "No." end; len(left.contents)', "n",
                "let xs = shuffle(pebbles(n))"),
    console_job("contents", "move n things, counting `contents` after each", 2_000,
                "let c = 0; for x in xs do move(x, right); c = len(right.contents) end; c", "n", FILL),
    console_job("create", "create n things, and destroy them in random order", 50_000,
                "for x in shuffle(pebbles(n)) do destroy(x) end; len(all(pebble))", "0"),
    console_job("attach_hook", "attach to n things, with a hook, and detach", 50_000,
                "for x in xs do attach(x, hot); detach(x, hot) end; sum([x.size for x in xs])", "2 * n", FILL),
    console_job("try", "n `try`s that change something and fail", 50_000,
                "len([x for x in xs if not try refuse(x)])", "n", FILL),
    console_job("timers", "set n timers at random times, and run them", 100_000,
                "for x in xs do after(random(1, 600), ring_for, x) end\nadvance(600)\nleft.rings", "n", FILL),
    console_job("timers_cancel", "ask for and cancel each of n timers", 30_000,
                "let c = 0; for x in xs do c += due(ring_for, x); cancel(ring_for, x) end; int(c)", "9 * n",
                FILL + "\nfor x in xs do after(9, ring_for, x) end"),
    console_job("timers_alike", "set n timers with one tuple, and run them", 30_000,
                "for i in 1..n do after(random(1, 600), ring, left) end\nadvance(600)\nleft.rings", "n", FILL),

    console_job("next_chain", "10,000 calls down a `next()` chain n long", 50,
                "sum([depth(leaf) for i in 1..10000])", "10000 * n", world=deep_chain),
    growth_row("kinds_deep", "load a line of n kinds, each below the last", 90,
               functools.partial(load_kinds, deep_chain)),
    growth_row("kinds_broad", "load n kinds with two definitions each", 1_000,
               functools.partial(load_kinds, broad_kinds)),
    console_job("kinds_parents", "first call on a kind with n parents", 300,
                "worth(create(child))", "1", world=many_parents),
    console_job("definitions", "first call of each of a function's n definitions", 1_000,
                "sum([worth(x) for x in xs])", "n", EACH_KIND, broad_kinds),
    console_job("definitions_2", "the same with two positions, 10 n random pairs", 1_000,
                "sum([meet(choose(xs), choose(xs)) for i in 1..10 * n])", "10 * n", EACH_KIND, broad_kinds),
    console_job("aspects", "attach each of n aspects to a thing, and call", 500,
                "let c = 0; for a in kinds(mark) do let e = create(thing); attach(e, a); c += worth(e) end; c", "n",
                world=many_aspects),
    console_job("shapes", "n distinct sets of aspects, and a `next()` chain on each", 2_000,
                "sum([bits(shaped(i, marks)) for i in 1..n])", "n * (n + 1) / 2", SHAPED, sixteen_aspects),
    console_job("shapes_2", "10 n calls on random pairs of n distinct shapes", 2_000,
                "sum([meet(choose(xs), choose(xs)) for i in 1..10 * n])", "10 * n",
                SHAPED + "let xs = [shaped(i, marks) for i in 1..n]", sixteen_aspects),

    crowded_job("parser", "100 commands in a room with n things", 1_000,
                'len([i for i in 1..50 if command(ann, "take ruby") and command(ann, "drop ruby")])', "50"),
    crowded_job("parser_all", "`take all` and `drop all` of n things", 300,
                'command(ann, "take all"); let c = len(ann.contents); command(ann, "drop all"); c', "n + 1"),
    crowded_job("look_crowded", "ten `look`s at n things", 1_000,
                'len([i for i in 1..10 if command(ann, "look")])', "10"),
    console_job("combat", "ten rounds of combat among n monsters", 1_000,
                "advance(20)\nlen([x for x in all(orc) if health(x) < 1000])", "n",
                "for i in 1..n / 2 do duel() end", lambda n: ARENA),
]
