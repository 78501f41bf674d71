"""circle_world.py DIR: writes a made-up world in tbaMUD's format, with tbaMUD's counts of records and bytes."""

import random
import sys
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

ZONES, ROOMS, MOBILES, OBJECTS, RESETS = 189, 12_700, 3_705, 4_765, 18_514
WORDS = """the a of and to in from old stone narrow road wall light dark cold wind tower river north beyond
small leads stands ancient broken moss floor ceiling smell distant forest path gate market wooden iron""".split()
ROW = 8  # rooms lie on a grid this wide
MESSAGES = ["No such thing.", "You have none.", "Not for me.", "Too dear.", "No credit.", "%d, then.", "Here is %d."]
# type, wear flags, values
OBJECT_TYPES = [(9, "ad", "5 0 0 0"), (5, "an", "0 2 4 3"), (15, "a", "50 5 -1 0"), (19, "a", "6 0 0 0")]
OBJECT_TYPES += [(9, "ae", "2 0 0 0"), (18, "a", "0 0 0 0"), (17, "a", "8 8 1 0"), (12, "0", "0 0 0 0")]


def share(total: int, zone: int) -> int:
    return total // ZONES + (zone % ZONES < total % ZONES)


@dataclass
class Zone:
    number: int
    is_last: bool
    doors: list[tuple[int, int]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.chance = random.Random(self.number)
        self.rooms, self.mobiles, self.objects = (
            range(self.number * 100, self.number * 100 + share(total, self.number))
            for total in (ROOMS, MOBILES, OBJECTS)
        )

    def phrase(self, words: int) -> str:
        return " ".join(self.chance.choices(WORDS, k=words))

    def prose(self, sentences: int) -> str:
        text = "  ".join(self.phrase(12).capitalize() + "." for _ in range(sentences))
        return textwrap.fill(text, 79, initial_indent="   ") + "\n"

    def extra(self, percent: int) -> str:
        return f"E\n{self.phrase(3)}~\n{self.prose(3)}~\n" if self.chance.randrange(100) < percent else ""

    def exits(self, room: int) -> dict[int, int]:
        column = room % 100 % ROW
        ways = {1: room + 1, 3: room - 1} | ({0: room - ROW, 2: room + ROW} if column % 4 == 0 else {})
        ways = {way: to for way, to in ways.items() if to in self.rooms}
        if room % 100 == 1:
            ways |= ({} if self.is_last else {4: room + 100}) | ({5: room - 100} if self.number > 1 else {})
        return ways

    def room(self, vnum: int) -> str:
        flags = self.chance.choice([0, 0, 0, 1, 4, 8, 9])
        description = self.prose(self.chance.choice([3, 4, 4, 5, 6]))
        text = f"#{vnum}\n{self.phrase(3).title()}~\n{description}~\n{self.number} {flags} 0 0 0 1\n"
        for way, to in self.exits(vnum).items():
            view = self.phrase(9).capitalize() + ".\n" if self.chance.randrange(100) < 35 else ""
            is_door = min(vnum, to) % 12 == 5
            self.doors += [(vnum, way)] * is_door
            lock = f"door oak~\n1 {self.objects[5]}" if is_door else "~\n0 0"
            text += f"D{way}\n{view}~\n{lock} {to}\n"
        return text + self.extra(20) + "S\n"

    def names(self) -> str:
        noun = self.phrase(2)
        return f"{noun} {self.phrase(1)}~\na {noun}~\nA @Y{noun}@n is here, {self.phrase(4)}."

    def mobile(self, vnum: int) -> str:
        level, flags = self.chance.randint(1, 34), self.chance.choice([8, 10, 72, 104, 200, 76])
        return (
            f"#{vnum}\n{self.names()}\n~\n{self.prose(3)}~\n{flags} 0 0 0 0 0 0 0 {level * 10} E\n"
            f"{level} {20 - level // 3} {9 - level // 2} {level // 5}d{level // 5}+{level * 10} 1d{level}+1\n"
            f"{level * 10} {level * level * 100}\n8 8 {vnum % 3}\nBareHandAttack: {vnum % 15}\nE\n"
        )

    def object(self, vnum: int) -> str:
        kind, wear, values = OBJECT_TYPES[vnum % 100 % len(OBJECT_TYPES)]
        numbers = f"{kind} 0 0 0 0 {wear} 0 0 0 0 0 0 0\n{values}\n5 {vnum % 900} 0 0 0\n"
        return f"#{vnum}\n{self.names()}~\n~\n{numbers}{self.extra(50)}" + "A\n18 1\n" * (vnum % 4 == 0)

    def shop(self, keeper: int) -> str:
        wares = "".join(f"{vnum}\n" for vnum in self.objects[:6])
        messages = "".join(f"%s {message}~\n" for message in MESSAGES)
        return f"#{keeper}~\n{wares}-1\n1.20\n0.50\n5\n9\n-1\n{messages}0\n0\n{keeper}\n0\n{keeper}\n-1\n0\n28\n0\n0\n"

    def resets(self) -> list[str]:
        """No limit is ever reached, so each M, G, E, O and P makes one thing."""
        lines = [f"D 0 {room} {way} 1" for room, way in self.doors]
        while len(lines) < share(RESETS, self.number):
            room, things = self.chance.choice(self.rooms), self.objects
            lines.append(f"M 0 {self.chance.choice(self.mobiles)} 99 {room}")
            lines += self.chance.choice([
                [], [], [],
                [f"E 1 {self.chance.choice(things[1::8])} 99 16", f"E 1 {self.chance.choice(things[::8])} 99 5"],
                [f"G 1 {self.chance.choice(things)} 99 -1"],
                [f"R 0 {room} {things[7]} -1", f"O 0 {things[7]} 99 {room}"],
                [f"O 0 {things[2]} 99 {room}", f"P 1 {self.chance.choice(things[3:])} 99 {things[2]}"],
            ])
        return lines[: share(RESETS, self.number)]

    def files(self) -> dict[str, str]:
        rooms = "".join(map(self.room, self.rooms))
        heading = f"#{self.number}\nNobody~\n{self.phrase(3).title()}~\n{self.rooms[0]} {self.rooms[0] + 99} 15 2"
        return {
            "wld": rooms + "$~\n",
            "mob": "".join(map(self.mobile, self.mobiles)) + "$\n",
            "obj": "".join(map(self.object, self.objects)) + "$~\n",
            "shp": "CircleMUD v3.0 Shop File~\n" + "".join(map(self.shop, self.mobiles[:2])) + "$~\n",
            "zon": heading + " d 0 0 0 1 34\n" + "".join(f"{line} \t(a remark)\n" for line in self.resets()) + "S\n$\n",
        }


def world_files(zones: int = ZONES) -> dict[str, str]:
    files = {}
    for number in range(1, zones + 1):
        for part, text in Zone(number, number == zones).files().items():
            files[f"{part}/{number}.{part}"] = text
    for part in ("wld", "mob", "obj", "shp", "zon"):
        files[f"{part}/index"] = "".join(f"{number}.{part}\n" for number in range(1, zones + 1)) + "$\n"
    return files


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    for name, content in world_files().items():
        file = Path(sys.argv[1], name)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content)
