"""check_page.py ILK PAGE: runs the examples of a Markdown page, and follows its links within the project.

The `ilk` and `json` blocks, from the top or from the last `<!-- new world -->`, make one growing world. Each
`transcript` block is replayed on a fresh copy of the world so far. Other blocks are not read.

`<!-- served from here -->` serves the world so far as one file, with a store, and `<!-- served world -->` a new one.
An `ilk` block is then the whole file, saved afresh, and a `diff` block edits it. A transcript's `@` lines are typed
at the live console, and its `>` lines by telnet, where the expected lines need only be among what comes back.
`<!-- killed and served again -->` is a crash.
"""

import re
import select
import socket
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^ *```(?P<language>\w*)[^\n]*\n(?P<text>.*?)^ *``` *$", re.MULTILINE | re.DOTALL)
MARKS = "new world|served world|served from here|killed and served again"
PART = re.compile(FENCE.pattern + rf"|^<!-- (?P<mark>{MARKS}) -->", FENCE.flags)
LINK = re.compile(r"\]\((?![a-z]+:)([^)#\s]+)")
EXCHANGE = re.compile(r"^([@>]) (.*)\n((?:[^@>].*\n)*)", re.MULTILINE)
UNSEEN = re.compile(rb"\xff[\xfb-\xfe].|\xff.|\x1b\[[\d;]*m", re.DOTALL)  # telnet's commands, and colours
PATIENCE = 60  # seconds; only a page that is wrong waits this long


class Fault(Exception):
    pass


@dataclass
class Block:
    language: str  # or a mark
    line: int
    text: str

    def write(self, folder: Path) -> Path:
        """Blank lines go first, so that an error's line is the page's."""
        file = folder / f"block{self.line:05}.{self.language}"
        file.write_text("\n" * self.line + self.text, encoding="utf-8")
        return file


def worlds_of(page: str) -> list[list[Block]]:
    worlds: list[list[Block]] = [[]]
    for part in PART.finditer(page):
        line = page.count("\n", 0, part.start()) + 1
        if part["mark"] in ("new world", "served world"):
            worlds.append([])
        if part["mark"] not in (None, "new world"):
            worlds[-1].append(Block(part["mark"], line, ""))
        elif part["language"] in ("ilk", "json", "transcript"):
            worlds[-1].append(Block(part["language"], line, textwrap.dedent(part["text"])))
        elif part["language"] == "diff":
            worlds[-1].append(Block("diff", line, part["text"]))
    return [blocks for blocks in worlds if blocks]


def faults_in_world(ilk: str, blocks: list[Block]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        world = Path(folder, "world")
        world.mkdir()
        (world / "empty.ilk").touch()
        runs = []
        for block in blocks:
            file = block.write(world)
            if block.language == "transcript":
                runs.append(subprocess.run([ilk, "test", world, file], capture_output=True, text=True))
        if blocks[-1].language != "transcript":
            runs.append(subprocess.run([ilk, "check", world], capture_output=True, text=True))
    return [run.stdout + run.stderr + f"ilk ended with status {run.returncode}" for run in runs if run.returncode]


def pattern_of(expected: str) -> str:
    return ".*".join(map(re.escape, " ".join(expected.split()).split("...")))


def patched(source: str, diff: Block) -> str:
    """A diff that takes nothing out and has no context is added at the end."""
    lines = diff.text.splitlines()
    old, new = ("".join(line[1:] + "\n" for line in lines if not line.startswith(sign)) for sign in "+-")
    if old and source.count(old) != 1:
        raise Fault(f"line {diff.line}: the world has the lines to change {source.count(old)} times")
    return source.replace(old, new) if old else source + new


class Server:
    """`ilk serve`, with one player's connection."""

    def __init__(self, ilk: str, world: Path) -> None:
        self.ilk, self.state = ilk, str(world.parent / "state")
        serve = [ilk, "serve", str(world), "--port", "0", "--state", self.state]
        self.process = subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        listening = self.process.stdout.readline() if self.process.stdout else ""
        if not listening:
            check = subprocess.run([ilk, "check", world], capture_output=True, text=True)
            sys.exit(f"the world cannot be served\n{check.stderr}")
        self.player = socket.create_connection(("127.0.0.1", int(listening.rpartition(":")[2])), PATIENCE)

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()
        self.player.close()

    def enter(self, entry: str, expected: str) -> None:
        console = [self.ilk, "console", "--state", self.state]
        shown = subprocess.run(console, input=entry, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
        if not re.fullmatch(pattern_of(expected), " ".join(shown.split())):
            raise Fault(f"`{entry}` gave:\n{shown}")

    def type(self, line: str, expected: str) -> None:
        self.player.sendall(f"{line}\r\n".encode())
        received, shown = b"", ""
        while not re.search(pattern_of(expected), " ".join(shown.split())):
            if not select.select([self.player], [], [], PATIENCE)[0] or not (more := self.player.recv(1 << 16)):
                raise Fault(f"`{line}` gave:\n{shown}")
            received += more
            shown = UNSEEN.sub(b"", received).decode(errors="replace")


def faults_in_served_world(ilk: str, source: str, blocks: list[Block]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        world = Path(folder, "game.ilk")
        world.write_text(source, encoding="utf-8")
        server = Server(ilk, world)
        try:
            for block in blocks:
                if block.language == "killed and served again":
                    server.kill()
                    server = Server(ilk, world)
                elif block.language == "transcript":
                    for sign, typed, expected in EXCHANGE.findall(block.text):
                        (server.enter if sign == "@" else server.type)(typed, expected)
                else:
                    source = patched(source, block) if block.language == "diff" else block.text
                    world.write_text(source, encoding="utf-8")
        except Fault as fault:
            return [f"line {block.line}: {fault}"]
        finally:
            server.kill()
    return []


def faults_in_blocks(ilk: str, blocks: list[Block]) -> list[str]:
    languages = [block.language for block in blocks]
    if languages[0] == "served world":
        return faults_in_served_world(ilk, blocks[1].text, blocks[2:])
    if "served from here" not in languages:
        return faults_in_world(ilk, blocks)
    at = languages.index("served from here")
    source = "".join(block.text for block in blocks[:at] if block.language == "ilk")
    return faults_in_world(ilk, blocks[:at]) + faults_in_served_world(ilk, source, blocks[at + 1:])


def broken_links(file: Path, page: str) -> list[str]:
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page))
    return [f"{file}: there is no {target}" for target in LINK.findall(prose) if not (file.parent / target).exists()]


def main(ilk: str, file: Path) -> int:
    page = file.read_text(encoding="utf-8")
    faults = broken_links(file, page)
    for blocks in worlds_of(page):
        faults += faults_in_blocks(ilk, blocks)
    for fault in faults:
        print(re.sub(r"\S*/block\d+\.\w+", str(file), fault))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
