"""record.py ILK DATA: plays the sample stores afresh with that program and its packages, which are a release's.

Each is a backup taken in the middle of play, so it is also what a crash would have left.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from harness import PASSWORD, PROMPT, Player, Server

HERE = Path(__file__).resolve().parent

# Who types each line; "@" is the console.
SALTMARSH = [
    ("Ann", "talk to merrin"),
    ("Ann", "n then e then buy cudgel, jerkin and tinderbox then wield cudgel then wear jerkin"),
    ("Ann", "w then w then take torch then light torch"),
    ("Ann", "alias hi say Hello, $*!"),
    ("Bob", "talk to merrin"),
    ("@", 'move(character("Bob"), knoll)'),
    ("Bob", "talk to fenn"),
    ("Bob", "ignore Ann"),
    ("Bob", "mute chat"),
    ("@", 'do move(character("Bob"), sluice_house); affect(character("Bob"), blessed, 600) end'),
    ("Bob", "hold winch"),
    ("Cat", "talk to merrin"),
    ("@", 'do attach(character("Cat"), owed_wages); attach(character("Cat"), owed_an_eel) end'),
    ("@", 'do attach(character("Dan"), lamplighter); attach(all(gorse)[0], burning) end'),
    ("@", 'do move(character("Ann"), hold); all(reef_crab)[0].armour = 30; character("Ann").level = 9 end'),
    ("Ann", "kill crab"),
    ("@", "grant Dan builder"),
    ("Dan", "describe here"),
    ("Dan", "Half a draft."),
]
HAMLET = [
    ("Ann", "take flask, lantern, club and egg then fill flask then light lantern then sell egg then drop 5 coins"),
    ("Ann", "wield club then open door then n then kill ox"),
    ("@", 'do start_fight(ram, ox); affect(character("Ann"), poisoned, 9); die(all(hen)[0], nil) end'),
    ("Bob", "poll"),
    ("@", "grant Cat builder"),
    ("Cat", "dig east Orchard"),
    ("Cat", "create container called crate"),
    ("Cat", "destroy crate"),
    ("Dan", "alias hi say Hello, $*!"),
    ("Dan", "east"),
    ("@", 'do create(bonnet, [location: character("Dan")]); affect(character("Dan"), blessed, 600) end'),
    ("Dan", "wear bonnet"),
    ("@", "kick Dan"),
]


def record(program: Path, world: Path, lines: list[tuple[str, str]], sample: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder), "--state", "state", world=world, program=program)
        players = {name: Player(server.port) for name in ("Ann", "Bob", "Cat", "Dan")}
        for name, player in players.items():
            player.type(f"create {name} {PASSWORD}", "Exits")
            player.expect(PROMPT)
        sample.unlink(missing_ok=True)
        for who, line in [*lines, ("@", f"backup {sample}")]:
            if who == "@":
                subprocess.run([program, "console", "--state", "state"], input=line, text=True, cwd=folder, check=True)
            else:
                # The server answers this itself, after the line.
                print(players[who].type(f"{line}\r\n@width 99", "99"))
        server.stop()


if __name__ == "__main__":
    record(Path(sys.argv[1]), Path(sys.argv[2]) / "worlds/saltmarsh", SALTMARSH, HERE / "saltmarsh_0_1.db")
    record(Path(sys.argv[1]), HERE / "hamlet.ilk", HAMLET, HERE / "hamlet_0_1.db")
