"""The history: what it writes, and what it takes to use. Bytes are those that the store's thread gives the kernel."""

import time
from contextlib import ExitStack, closing
from pathlib import Path

import harness
from processes import Console, expect, run_ilk
from results import Figure, Options, Result, Row
from rows.game import imported_files
from rows.store import LOGIN, MINT
from servers import address_of, console_of, mudload, served

EARN = ("--until", "Earned.", *LOGIN)
SCATTER = "let rooms = all(room)\nfor i in 0..59 do move(online()[i], rooms[i * floor(len(rooms) / 60)]) end"


def bytes_saved(server: harness.Server) -> int:
    pid = server.process.pid
    threads = [thread for thread in Path(f"/proc/{pid}/task").iterdir() if thread.name != str(pid)]
    return sum(int((thread / "io").read_text().split("wchar: ")[1].split()[0]) for thread in threads)


def guest_of(server: harness.Server, greeting: str) -> closing[harness.Player]:
    player = harness.Player(server.port)
    player.type("guest", greeting)
    return closing(player)


def command(_: Options) -> list[Result]:
    count = 10_000  # enough to be folded, and checkpointed
    with served(MINT, "--backups", "0") as server, guest_of(server, "Ready.") as player:
        before = bytes_saved(server)
        for _i in range(count):
            player.type("earn", "Earned.")
        written = bytes_saved(server) - before
    return [Figure("written for a lone player's change", "KB", written / count / 1e3, at_most=4)]


def idle(_: Options) -> list[Result]:
    with served(imported_files(), "--backups", "0") as server, ExitStack() as players:
        for _i in range(60):
            players.enter_context(guest_of(server, "Exits"))
        with console_of(server) as console:
            console.type(SCATTER)
        time.sleep(3)
        before = bytes_saved(server)
        time.sleep(30)
        written = bytes_saved(server) - before
    return [Figure("written in 30 s, with 60 idle players across the imported world", "KB", written / 1e3, at_most=260)]


def timed(console: Console, entry: str) -> tuple[float, list[str]]:
    start = time.monotonic()
    lines = console.type(entry)
    return 1e3 * (time.monotonic() - start), lines


def million(_: Options) -> list[Result]:
    with served(MINT) as server, console_of(server) as console:
        console.type('cellar.name = "Crypt"\nlobby.name = "Porch"')
        while int(console.type("earned()")[0]) < 1_000_000:
            mudload(address_of(server), "--clients", "500", "--seconds", "2", *EARN, commands=["earn"])
        rare, lines = timed(console, "history cellar")
        expect("the cellar's changes", [line.split()[0] for line in lines], ["2"])
        common, lines = timed(console, "history earned")
        expect("the count of lines", len(lines), 20)
        folder = server.log_file.parent
        start = time.monotonic()
        past = (folder / "world", "--state", folder / "state", "--at", "2")
        _cpu, output = run_ilk("console", *past, typed="earned()\n")
        opened = time.monotonic() - start
        expect("the count at the start", output.split(), ["0"])
        undone, _lines = timed(console, "undo 2")
        restored, _lines = timed(console, "restore lobby to 2")
        expect("the names", console.type("[is_assigned(name, cellar), lobby.name]"), ['[false, "Lobby"]'])
        changes = int(console.type("history")[0].split()[0])
        size = (folder / "state" / "world.db").stat().st_size
    return [
        Figure("with a million changes kept: `history X`, for the oldest", "ms", rare, at_most=50),
        Figure("the same, for the latest", "ms", common, at_most=50),
        Figure("the same: `--at` the start", "s", opened, at_most=5),
        Figure("the same: `undo` of the oldest", "ms", undone),
        Figure("the same: `restore` to the start", "ms", restored),
        Figure("the same: the store, for each change", "bytes", size / changes),
    ]


def trimming(options: Options) -> list[Result]:
    with served(MINT, "--history", "200KB") as server, console_of(server) as console:
        load = ("--clients", "100", "--rate", "100", "--seconds", str(max(5, options.seconds)))
        figures = mudload(address_of(server), *load, *EARN, commands=["earn"])
        expect("the first changes", console.type("history before 100"), ["The history has no such change."])
    return [Figure("10,000 changes a second, while history is trimmed: p99", "ms", figures["p99_ms"], at_most=10)]


ROWS = [
    Row("history_command", command),
    Row("history_idle", idle),
    Row("history_million", million),
    Row("history_trimming", trimming),
]
