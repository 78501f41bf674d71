"""Kills a busy server at random moments, and checks that every answered change is there and none is torn.
In some rounds it is reloading all the while.

For a longer run:  python3 tests/e2e/test_crashes.py ROUNDS [SEED]
"""

import random
import re
import select
import subprocess
import sys
import tempfile
import time
import unittest
from dataclasses import dataclass
from pathlib import Path

from harness import ILK, PATIENCE, Player, Server

PLAYERS = 8
IN_FLIGHT = 4  # commands that each player has sent, and has no answer to
LONGEST_ROUND = 0.15  # seconds; but now and then long enough for the clock's own save
LONG_ROUND = 0.7

# One payment changes two entities, a tuple, a place, an aspect and a timer, and makes and destroys an entity.
# The clock moves money too, over enough entities that a save is gathered between transactions.
WORLD = """
atom player, purse, receipt, mote
aspect odd
atom pay is verb
field <paid purse>: int = 0
field <coins entity>: int = 0
field <serial receipt>: int
field <payments>: int = 0
field <purses>: [purse]

entity bank
<created bank>: do
  purses() = [create(purse) for i in 1..PLAYERS]
  for i in 1..3000 do create(mote) end
end

<new_player text>: create(player)
<expire purse int>: nil

<pay n:int>: do
  let p = purses()[n]
  cancel(expire, p, p.paid)
  p.paid += 1
  after(1000000, expire, p, p.paid)
  p.coins += 3
  bank.coins -= 3
  payments() += 1
  for old in p.contents do destroy(old) end
  create(receipt, [location: p, serial: p.paid])
  if p is odd then detach(p, odd) else attach(p, odd) end
  send(actor, "paid {p.paid};")
end

<period drift>: 0.05
<drift m:mote>: do
  m.coins += 1
  bank.coins -= 1
end

<is_whole p:purse>: p.coins == 3 * p.paid and (p is odd) == (p.paid % 2 == 1) and
  [r.serial for r in p.contents] == [p.paid for once in [1] if p.paid > 0] and
  (p.paid == 0 or due(expire, p, p.paid) != nil) and due(expire, p, p.paid - 1) == nil

<audit>: [
  sum([e.coins for e in all(entity)]) == 0,
  payments() == sum([p.paid for p in purses()]),
  len(all(receipt)) == len([p for p in purses() if p.paid > 0]),
  [p for p in purses() if not is_whole(p)] == [],
  all(player) == []]
""".replace("PLAYERS", str(PLAYERS))


@dataclass
class Purse:
    answered: int = 0
    sent: int = 0


def audit(folder: Path, purses: list[Purse]) -> None:
    typed = "audit()\n[p.paid for p in purses()]\n"
    command = [str(ILK), "console", "--state", str(folder / "state" / "mint")]
    done = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=PATIENCE)
    assert done.stdout.startswith("[true, true, true, true, true]\n"), f"torn: {done.stdout}{done.stderr}"
    for purse, paid in zip(purses, map(int, re.findall(r"\d+", done.stdout)), strict=True):
        assert purse.answered <= paid <= purse.sent, f"{paid} payments were saved of {purse}"
        purse.answered = purse.sent = paid


def note_answers(player: Player, purse: Purse) -> None:
    whole, _, player.unread = player.unread.rpartition(b";")
    purse.answered = max([purse.answered, *map(int, re.findall(rb"paid (\d+)", whole))])


def play_until_killed(server: Server, purses: list[Purse], seconds: float) -> None:
    players = [Player(server.port) for _ in purses]
    for player in players:
        player.send("guest\r\n")
    end = time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        ready = select.select([player.socket for player in players], [], [], left)[0]
        for index, (player, purse) in enumerate(zip(players, purses)):
            if player.socket in ready:
                player.unread += player.read()
                note_answers(player, purse)
                player.send(f"pay {index}\r\n" * (purse.answered + IN_FLIGHT - purse.sent))
                purse.sent = purse.answered + IN_FLIGHT
    assert server.process.poll() is None, server.log()
    server.process.kill()
    server.process.wait()
    for player, purse in zip(players, purses):
        player.rest()
        note_answers(player, purse)
        player.close()


def reload_until_killed(folder: Path, server: Server, purses: list[Purse], seconds: float) -> None:
    """The files have a new entity, which competes for a number with what play creates."""
    with (folder / "mint.ilk").open("a") as world:
        world.write(f"entity vault_{world.tell()}\n")
    command = [str(ILK), "console", "--state", str(folder / "state" / "mint")]
    unread = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=unread, stderr=unread) as admin:
        assert admin.stdin is not None
        admin.stdin.write(b"reload\n" * 1000)
        admin.stdin.close()
        play_until_killed(server, purses, seconds)
    assert "refused" not in server.log(), server.log()


def run_rounds(rounds: int, seed: int) -> int:
    """Gives the number of payments that were saved. It goes on past `rounds` until there is one."""
    chance = random.Random(seed)
    purses = [Purse() for _ in range(PLAYERS)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        world = folder / "mint.ilk"
        world.write_text(WORLD)
        for played in range(rounds + 100):
            server = Server(folder, "--command-rate", "0", world=world)
            try:
                audit(folder, purses)
                if played >= rounds and (saved := sum(purse.answered for purse in purses)):
                    return saved
                longest = LONG_ROUND if chance.random() < 0.1 else LONGEST_ROUND
                if played % 3 == 2:
                    reload_until_killed(folder, server, purses, chance.uniform(0, 2 * LONG_ROUND))
                else:
                    play_until_killed(server, purses, chance.uniform(0, longest))
            finally:
                server.stop()
    raise AssertionError("no payment was ever saved")


class Crashes(unittest.TestCase):
    def test_nothing_answered_is_lost_and_nothing_is_torn(self) -> None:
        run_rounds(10, seed=1)


if __name__ == "__main__":
    wanted = int(sys.argv[1])
    payments = run_rounds(wanted, int(sys.argv[2]) if len(sys.argv) > 2 else 1)
    print(f"{wanted} kills: none of {payments} payments was lost or torn")
