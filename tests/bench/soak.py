"""Lets random players loose on a world, reloading it throughout and, in the second half, upgrading, stopping or
killing the server. It fails on a script's error, on memory that grows, on a waiting call that is lost, and on items or
coins that come or go by accident, in the present or in the history.
"""

import argparse
import asyncio
import json
import random
import re
import sys
from contextlib import closing, suppress
from pathlib import Path

import harness
from processes import HERE, Console, Failure, expect, resident_bytes, run_ilk, scratch
from servers import UNLIMITED, script_errors

STAGES = 16  # each ends with an audit, and then a reload, an undo, an upgrade or a restart
BALANCED = '["items": 0, "coins": 0, "nowhere": 0, "sentries": 0, "rounds": 0]'
DIRECTIONS = "north south east west northeast northwest southeast southwest up down".split()
ODD_PHRASES = ["all", "it", "them", "me", "here", "2.coin", "all but", "{actor}", "<red>", "ünï 海", "9" * 30, ""]
USUAL = ["look", "take <item>", "take all", "drop <item>", "examine <thing>", "inventory"]
ANSWERS = ["1", "2", "yes", "."]  # to a menu, and to an editor


class Soak:
    def __init__(self, folder: Path, players: int, seed: int) -> None:
        self.folder, self.players, self.random = folder, players, random.Random(seed)
        self.typed = self.visits = 0
        self.server = self.start()
        self.forms: list[str] = []
        self.nouns: list[str] = []
        self.words: list[str] = []

    def start(self) -> harness.Server:
        return harness.Server(self.folder, "--state", "state", *UNLIMITED, world=self.folder / "world")

    def ask(self, entry: str) -> list[str]:
        with Console("--state", self.folder / "state") as console:
            return console.type(entry)

    def next_command(self, seen: str) -> str:
        """Mostly about what the player has just read, so that many commands succeed."""
        words = set(re.findall(r"[a-z0-9]+", seen.lower()))

        def one_of(choices: list[str]) -> str:
            return self.random.choice([word for word in choices if word in words] or choices)

        def fill(place: re.Match[str]) -> str:
            if self.random.random() < 0.1:
                return self.random.choice(ODD_PHRASES)
            if place[0] == "<number>":
                return str(self.random.randrange(12))
            players: list[str] = [word for word in words if re.fullmatch(r"(guest|soak)\d+", word)]
            if players and place[0] in ("<creature>", "<player>", "<text>") and self.random.random() < 0.5:
                return self.random.choice(sorted(players))
            if place[0] in ("<spell>", "<recipe>"):
                return self.random.choice(self.words)
            return one_of(DIRECTIONS if place[0] == "<direction>" else self.nouns)

        if seen.rstrip().endswith(("?", "]")) and self.random.random() < 0.5:
            return self.random.choice(ANSWERS)
        return re.sub(r"<[^>]*>", fill, self.random.choice(self.random.choice([["<direction>"], USUAL, self.forms])))

    async def visit(self, number: int) -> None:
        """About a command a second, until either side hangs up. One player in twenty has an account."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
        seen = ""

        async def listen() -> None:
            nonlocal seen
            with suppress(ConnectionError):
                while text := await reader.read(1 << 16):
                    seen = (seen + text.decode(errors="ignore"))[-1500:]

        listening = asyncio.create_task(listen())
        with closing(writer):
            account = f"Soak{number} {harness.PASSWORD}"
            writer.write(b"guest\n" if number % 20 else f"create {account}\nconnect {account}\n".encode())
            self.visits += 1
            while not (await asyncio.wait([listening], timeout=2 * self.random.random()))[0]:
                if self.random.random() < 0.002:
                    break
                writer.write(self.next_command(seen).encode() + b"\n")
                self.typed += 1

    async def play(self, number: int) -> None:
        while True:
            await asyncio.sleep(3 * self.random.random())
            # A stopped server's port is no longer ours to call.
            if self.server.process.poll() is None:
                with suppress(ConnectionError):
                    await self.visit(number)

    def audit(self) -> None:
        if self.server.process.poll() is not None:
            raise Failure(f"the server ended with status {self.server.process.returncode}")
        expect("the audit", self.ask("soak_audit()")[0], BALANCED)

    def audit_the_past(self, change: int) -> None:
        past = (self.folder / "world", "--state", self.folder / "state", "--at", str(change))
        expect(f"the audit at change {change}", run_ilk("console", *past, typed="soak_audit()\n")[1].strip(), BALANCED)

    def disturb(self, stage: int) -> str:
        if stage > STAGES // 2 and stage % 4 == 1:
            expect("the upgrade", self.ask("upgrade")[-1].split(",")[0], "Upgraded")
            return "upgraded"
        if stage % 8 == 3:
            change = self.ask(f"soak_mark() = {stage}\nhistory soak_mark")[0].split()[0]
            expect("the value after an undo", self.ask(f"undo {change}\nsoak_mark()")[-1], 0)
            return "undid a change"
        if stage < STAGES // 2 or stage % 2:
            (self.folder / "world" / "edited.ilk").write_text(f"<soak_edition>: {stage}")
            expect("the edited definition", self.ask("reload\nsoak_edition()")[-1], stage)
            return "reloaded"
        if is_crash := stage % 4 == 0:
            self.server.process.kill()
            self.server.process.wait()
        self.server.stop()
        self.server = self.start()
        return "killed and restarted" if is_crash else "stopped and restarted"

    async def least_memory(self, seconds: float) -> float:
        """In MB. The least, since hashing a password takes 64 for a moment."""
        samples = []
        for _ in range(20):
            await asyncio.sleep(seconds / 20)
            samples.append(resident_bytes(self.server.process.pid))
        return min(samples[10:]) / 2**20

    async def run(self, seconds: float) -> None:
        self.forms = self.ask("soak_forms()")
        self.nouns = sorted({name.split()[-1].lower() for name in self.ask("soak_nouns()") if name.strip()})
        self.words = self.ask("soak_words()")
        players = [asyncio.create_task(self.play(number)) for number in range(self.players)]
        memory = []
        for stage in range(STAGES):
            memory.append(await self.least_memory(seconds / STAGES))
            self.audit()
            entities, waiting = self.ask("len(all(entity))\nsoak_waiting()")
            figures = f"{self.typed:,} commands, {self.visits:,} visits, {entities} entities, {waiting} waiting calls"
            figures += f", {memory[-1]:.1f} MB"
            print(f"{stage + 1}/{STAGES}: {figures}; {self.disturb(stage)}", flush=True)
            self.audit()
            for player in players:
                if player.done():
                    player.result()
        last_change = int(self.ask("history")[0].split()[0])
        self.server.stop()
        for change in self.random.sample(range(1, last_change), STAGES):
            self.audit_the_past(change)
        if errors := script_errors(self.server):
            raise Failure("the log has errors:\n" + "\n".join(errors[:40]))
        settled, late = memory[STAGES // 4], memory[STAGES // 2]
        if late > 1.2 * settled + 2:
            raise Failure(f"memory grew from {settled:.1f} MB to {late:.1f} MB between restarts")


def main() -> int:
    parser = argparse.ArgumentParser("./run soak", description=__doc__)
    parser.add_argument("world", nargs="?", type=Path, default=HERE / "soak_world", help="one on `stock`")
    parser.add_argument("--minutes", type=float, default=20, help="default 20")
    parser.add_argument("--players", type=int, default=500, help="default 500")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    files = {
        "world/use.json": json.dumps({"use": [str(arguments.world.resolve())]}),
        "world/audit.ilk": (HERE / "audit.ilk").read_text(),
    }
    with scratch(files) as folder:
        soak = Soak(folder, arguments.players, arguments.seed)
        try:
            asyncio.run(soak.run(60 * arguments.minutes))
        except Failure as failure:
            print(f"FAILED: {failure}\nThe log ends:", *soak.server.log().splitlines()[-10:], sep="\n", file=sys.stderr)
            return 1
        finally:
            soak.server.process.kill()
    print("No script erred, the books balance then and now, and memory stayed flat.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
