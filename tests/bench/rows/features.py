"""Waiting, function values, patterns, history, migration and the packages, at a usual size n and at ten times it: CPU
time, with the answer checked. A job of n parts should grow 10×, and a fixed one among n things no more than that.
"""

import functools
from collections.abc import Callable
from contextlib import closing

from harness import PROMPT, Player
from processes import cpu_seconds, expect
from results import Row, growth_row
from rows.growth import console_job, lines
from servers import console_of, served

WAITING = """
atom mote
field <beats mote>: int = 0
<doze m:mote times:int>: for i in 1..times do await pause(1); m.beats += 1 end
<dive m:mote depth:int>: if depth > 0 then await dive(m, depth - 1) else await doze(m, 100) end
<beat m:mote>: m.beats += 1
<beat_later m:mote>: after(1, () -> beat(m))
"""
MOTES = "let xs = [create(mote) for i in 1..n]"
BEATS = "sum([x.beats for x in xs])"
waiting_job = functools.partial(console_job, setup=MOTES, world=lambda n: WAITING)

PURSES = """
atom purse
entity vault
field <gold purse>: int = 0
"""
MIGRATED = """
atom purse
entity vault
field <pence purse>: int = 0
migrate "pence": for p in all(purse) do p.pence = p.gold * 100 end
retire gold
"""


def saved_job(name: str, work: str, size: int, entry: str, check: str, answer: str, edited: str = "") -> Row:
    """Times an entry at a server's console. Change 2 has made n purses, and then each has had a change of its own."""

    def seconds_at(n: int) -> float:
        with served({"world.ilk": PURSES}, "--steps", "0") as server, console_of(server) as console:
            console.type(f"let n = {n}\nlet xs = [create(purse, [location: vault]) for i in 1..n]")
            console.type(lines(lambda i: f"xs[{i}].gold = 1", 0, n - 1))
            if edited:
                (server.log_file.parent / "world" / "world.ilk").write_text(edited)
            before = cpu_seconds(server.process.pid)
            printed = console.type(entry)
            seconds = cpu_seconds(server.process.pid) - before
            expect(name, console.type(check) if check else [str(len(printed))], console.type(answer))
        return seconds

    return growth_row(name, work, size, seconds_at)


def paged(n: int) -> float:
    world = 'use essentials\nentity hall is room\natom recite is verb\n'
    world += '<recite n:int>: for i in 1..n do send(actor, "verse") end'
    with served({"world.ilk": world}) as server, closing(Player(server.port)) as player:
        player.type("guest\r\npager 20", "at a time")
        player.expect(PROMPT)
        before = cpu_seconds(server.process.pid)
        pages = [player.type(f"recite {n}", PROMPT)]
        while "for more" in pages[-1]:
            pages.append(player.type("", PROMPT))
        expect("the lines", sum(page.count("verse") for page in pages), n)
        return cpu_seconds(server.process.pid) - before


def package_job(name: str, work: str, size: int, commands: list[str], world: Callable[[int], str],
                setup: str = "") -> Row:
    """Ann types the commands a hundred times in all, and each must succeed."""
    hall = """
    entity hall is room with exit north: yard end
    entity yard is room with exit south: hall end
    entity ann is player with name: "Ann"; location: hall end
    """
    typed = ", ".join(f'"{command}"' for command in commands)
    run = f"len([line for i in 1..{100 // len(commands)} for line in [{typed}] if command(ann, line)])"
    return console_job(name, f"100 {work}", size, run, "100", setup, lambda n: world(n) + hall)


def quests(n: int) -> str:
    def quest(i: int) -> str:
        start = f"[take, relic{i}]" if i % 2 else f"[carry, relic{i}]"
        return f"atom relic{i} is item\natom quest{i} is quest with begins_on: {start}; stages: [seeking] end"

    return "use quests\natom seeking is stage\n" + lines(quest, 1, n)


def recipes(n: int) -> str:
    def recipe(i: int) -> str:
        return f'atom recipe{i} is recipe with words: ["pot {i}"]; products: [pot: 1] end'

    return "use crafting\natom pot is item\n<crafted any any x:pot>: destroy(x)\n" + lines(recipe, 1, n)


MOOR = """use wilderness
atom heath is wild_room
entity moor is wilderness with usual_terrain: heath end
"""
TOMB = """use wilderness
entity tomb is private_area with lasts_empty: 1 end
entity porch is room with part_of: tomb; exit up: hall end
<exit hall down>: porch
"""
BOARD = "use mail\nentity board is thing, notice_board with most_notices: 100000; location: hall end\n"
GRID = """
let grid = [create(room) for i in 1..n]; move(ann, grid[n / 2])
let steps = [north: -50, south: 50, west: -1, east: 1]
for i in 50..n - 51 do for way, step in steps do exit(grid[i], way) = grid[i + step] end end
"""
FOLLOWERS = """
for i in 1..n do attach(create(creature), grouped, [leader: create(creature)]) end
attach(create(creature, [location: hall]), grouped, [leader: ann])
"""
WALK = ["north", "south"]

ROWS = [
    waiting_job("waits", "n calls that wait ten times each", 2_000,
                f"for x in xs do doze(x, 10) end\nadvance(10)\n{BEATS}", "10 * n"),
    waiting_job("waits_deep", "a call n deep that waits 100 times", 50,
                f"dive(xs[0], n)\nadvance(100)\n{BEATS}", "100"),
    waiting_job("waits_interrupt", "start n calls that wait, and interrupt each", 5_000,
                "for x in xs do doze(x, 1) end; sum([interrupt(x, doze) for x in xs])", "n"),
    waiting_job("function_timers", "set n timers with function values, and run them", 5_000,
                f"for x in xs do beat_later(x) end\nadvance(1)\n{BEATS}", "n"),
    console_job("function_values", "make n function values, and call each", 50_000,
                "sum([f(1) for f in [x -> x * i - i + 1 for i in 1..n]])", "n"),
    console_job("function_sort", "sort n numbers by a function value", 50_000, "sort(shuffle(1..n), x -> -x)[0]", "n"),
    console_job("pattern_lines", "match n lines", 20_000,
                r'len([i for i in 1..n if matches("roll {i}d6", `(\d+)d(\d+)`)])', "n"),
    console_job("pattern_text", "find and replace n matches in one text", 20_000,
                r'len(all_matches(replace_matches(t, `\d+`, m -> m[0] + "é"), `\d+é`))', "n",
                'let t = repeat("<red>né</red> 12 ", n)'),
    console_job("pattern_many", "match with n patterns", 500,
                'len([i for i in 1..n if matches("x{i}", "x{i}$")])', "n"),
    saved_job("history_listing", "`history X` among n changes", 500, "history xs[0]", "", "2"),
    saved_job("history_undo", "`undo` the first of n changes", 500, "undo 3", "sum([x.gold for x in xs])", "n - 1"),
    saved_job("history_restore", "`restore` a place with n things", 500, "restore vault to 2",
              "sum([x.gold for x in xs])", "0"),
    saved_job("migration", "`reload` that migrates n things", 500, "reload", "sum([x.pence for x in xs])", "100 * n",
              MIGRATED),
    growth_row("paging", "a reply of n lines, 20 to a page", 2_000, paged),
    package_job("quests", "steps in a world of n quests", 50, WALK, quests),
    package_job("crafting", "things made in a world of n recipes", 50, ["craft pot 7"], recipes),
    package_job("groups", "lines to a group, among n groups", 200, ["gtell Hello."],
                lambda n: "use groups\n", FOLLOWERS),
    package_job("boards", "readings of a notice, of n on the board", 50, ["read 7"], lambda n: BOARD,
                'for i in 1..n do pin_notice(board, "Bob", "News", "None.") end'),
    package_job("maps", "maps among n rooms", 1_000, ["map"], lambda n: "use essentials\n", GRID),
    package_job("wilderness", "steps in a wilderness with n rooms made", 1_000, ["east"], lambda n: MOOR,
                "for i in 1..n do room_at(moor, i % 1000, 10 + i / 1000) end; move(ann, room_at(moor, 0, 0))"),
    package_job("private_areas", "steps into a private area and out, among n rooms", 1_000, ["down", "up"],
                lambda n: TOMB, "for i in 1..n do create(room) end"),
]
