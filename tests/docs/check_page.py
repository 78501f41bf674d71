"""check_page.py ILK PAGE: runs the examples of a Markdown page, and follows its links within the project.

The `ilk` and `json` blocks, from the top or from the last `<!-- new world -->`, make one growing world. Each
`transcript` block is replayed on a fresh copy of the world so far. Other blocks are not read.

After `<!-- served world -->` the world is served, with a store. Each `ilk` block is then its one file, saved
afresh, and each `transcript` block is typed at the live console.
"""

import re
import subprocess
import sys
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^ *```(?P<language>\w*)[^\n]*\n(?P<text>.*?)^ *``` *$", re.MULTILINE | re.DOTALL)
PART = re.compile(FENCE.pattern + r"|^<!-- (?P<start>new|served) world -->", FENCE.flags)
LINK = re.compile(r"\]\((?![a-z]+:)([^)#\s]+)")


@dataclass
class Block:
    language: str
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
        if part["language"] is None:
            worlds.append([Block("served", 0, "")] if part["start"] == "served" else [])
        elif part["language"] in ("ilk", "json", "transcript"):
            line = page.count("\n", 0, part.start()) + 1
            worlds[-1].append(Block(part["language"], line, textwrap.dedent(part["text"])))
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


def faults_in_entries(command: list[str], block: Block) -> list[str]:
    faults = []
    for entry, expected in re.findall(r"^@ (.*)\n((?:[^@].*\n)*)", block.text, re.MULTILINE):
        shown = subprocess.run(command, input=entry, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
        if not re.fullmatch(".*".join(map(re.escape, " ".join(expected.split()).split("..."))), " ".join(shown.split())):
            faults.append(f"line {block.line}: `{entry}` gave:\n{shown}")
    return faults


def faults_in_served_world(ilk: str, blocks: list[Block]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        world, state = Path(folder, "game.ilk"), f"{folder}/state"
        world.write_text(blocks[0].text, encoding="utf-8")
        serve = [ilk, "serve", str(world), "--port", "0", "--state", state]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                if server.stdout is None or not server.stdout.readline():
                    return [f"line {blocks[0].line}: the world cannot be served"]
                faults = []
                for block in blocks[1:]:
                    if block.language == "transcript":
                        faults += faults_in_entries([ilk, "console", "--state", state], block)
                    else:
                        world.write_text(block.text, encoding="utf-8")
                return faults
            finally:
                server.terminate()


def broken_links(file: Path, page: str) -> list[str]:
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page))
    return [f"{file}: there is no {target}" for target in LINK.findall(prose) if not (file.parent / target).exists()]


def main(ilk: str, file: Path) -> int:
    page = file.read_text(encoding="utf-8")
    faults = broken_links(file, page)
    for blocks in worlds_of(page):
        is_served = blocks[0].language == "served"
        faults += faults_in_served_world(ilk, blocks[1:]) if is_served else faults_in_world(ilk, blocks)
    for fault in faults:
        print(re.sub(r"\S*/block\d+\.\w+", str(file), fault))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
