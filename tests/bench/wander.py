"""Players who wander a Circle world at a human pace, on ilk or on tbaMUD, and what that costs the server."""

import asyncio
import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass

from processes import Failure, cpu_seconds, resident_bytes
from servers import Address

MARKUP = re.compile(rb"\xff[\xfb-\xfe].|\xff[\xef-\xf9]|\x1b\[[0-9;]*m", re.S)
EXITS = re.compile(r"Exits: ([a-z, ]+)")
WAYS = {"n", "e", "s", "w", "u", "d", "north", "east", "south", "west", "up", "down"}
OTHER_COMMANDS = ["look"] * 3 + ["inventory", "score", "exits", "equipment", "say Well met.", "get all", "drop all"]
PROMPT = "> "
TIME_TO_ANSWER = 20  # seconds


@dataclass
class Login:
    seconds_apart: float
    steps: Callable[[str], list[tuple[str, str]]]  # for a name: what to await, and what to type then


AS_ILK_GUEST = Login(0.002, lambda _: [(PROMPT, "guest")])
# It accepts one connection each pulse.
AS_TBAMUD_WARRIOR = Login(
    0.12,
    lambda name: [("known?", name), ("(Y/N)", "y"), ("assword", "sesame"), ("assword", "sesame"), ("sex", "m")]
    + [("Class", "w"), ("RETURN", ""), ("choice", "1")],
)


class Wanderer:
    def __init__(self, number: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.name = "Wan" + "".join("bdgklmnprv"[int(digit)] + "o" for digit in f"{number:04}")
        self.dice = random.Random(number)
        self.reader, self.writer = reader, writer
        self.heard = ""
        self.news = asyncio.Event()
        self.ways = ["south"]
        self.listening = asyncio.create_task(self.listen())

    async def listen(self) -> None:
        while chunk := await self.reader.read(1 << 16):
            self.heard += MARKUP.sub(b"", chunk).decode(errors="replace")
            self.news.set()

    async def until(self, expected: str) -> None:
        while expected not in self.heard:
            self.news.clear()
            await asyncio.wait_for(self.news.wait(), TIME_TO_ANSWER)

    def type(self, line: str) -> None:
        self.heard = ""
        self.writer.write(line.encode() + b"\r\n")

    async def play(self, seconds: float, pause: float, walking: float) -> list[float]:
        """Gives the seconds from each command to the next prompt."""
        end, waits = time.monotonic() + seconds, []
        while time.monotonic() < end:
            await asyncio.sleep(self.dice.uniform(0, 2 * pause))
            if listed := EXITS.findall(self.heard):
                self.ways = [way for way in re.findall("[a-z]+", listed[-1]) if way in WAYS] or self.ways
            typed_at = time.monotonic()
            self.type(self.dice.choice(self.ways if self.dice.random() < walking else OTHER_COMMANDS))
            try:
                await self.until(PROMPT)
            except asyncio.TimeoutError:  # dead, and at tbaMUD's menu
                break
            waits.append(time.monotonic() - typed_at)
        return waits


@dataclass
class Costs:
    cpu_us_per_command: float  # all that the server did meanwhile, the world's own life included
    p99_ms: float
    memory_mb: float


async def wander(server: Address, login: Login, players: int, seconds: float) -> Costs:
    async def enter(number: int) -> Wanderer:
        await asyncio.sleep(number * login.seconds_apart)
        player = Wanderer(number, *await asyncio.open_connection("127.0.0.1", server.port))
        for awaited, line in login.steps(player.name):
            await player.until(awaited)
            player.type(line)
        await player.until(PROMPT)
        return player

    crowd = await asyncio.gather(*map(enter, range(players)))
    await asyncio.gather(*(player.play(8, 0.2, walking=1) for player in crowd))  # to spread out
    before = cpu_seconds(server.pid)
    played = await asyncio.gather(*(player.play(seconds, 1, walking=0.4) for player in crowd))
    waits = sorted(wait for of_one in played for wait in of_one)
    if len(waits) < players * seconds / 2:
        raise Failure(f"only {len(waits)} commands were answered")
    spent, memory = cpu_seconds(server.pid) - before, resident_bytes(server.pid)
    for player in crowd:
        player.writer.close()
    return Costs(1e6 * spent / len(waits), 1e3 * waits[len(waits) * 99 // 100], memory / 2**20)
