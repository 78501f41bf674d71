"""Menus, completion and the panels of things, by GMCP: the server's CPU time for each answer, as a room fills."""

import json
from collections.abc import Callable
from contextlib import closing

from harness import DO, GMCP, IAC, SE, Player, gmcp_in, subnegotiation
from processes import cpu_seconds, expect
from results import Row, growth_row
from servers import served

REQUESTS = 50
KINDS = ("item", "item, lightable", "container", "creature")
Request = Callable[[Player, int], None]


def storeroom(things: int) -> dict[str, str]:
    """Each has a name of its own, and one in four holds things or takes gifts."""
    names = [f"{''.join(chr(ord('a') + int(digit)) for digit in f'{i:04}')} trinket" for i in range(things)]
    entities = "".join(
        f'entity t{i} is {KINDS[i % len(KINDS)]} with\n name: "{name}"\n location: hall\nend\n'
        for i, name in enumerate(names)
    )
    return {"world.ilk": f"use stock, combat, doors, light\nentity hall is room\n<start>: hall\n{entities}"}


def ask(player: Player, name: str, body: dict[str, object]) -> str:
    player.send(subnegotiation(GMCP, f"{name} {json.dumps(body)}".encode()))
    return player.expect(name) + player.expect(IAC + SE)


def ask_for_menu(player: Player, thing: int) -> None:
    expect("the menu", '"drop aaaa trinket"' in ask(player, "Ilk.Verbs", {"id": thing}), True)


def ask_for_completion(player: Player, _: int) -> None:
    expect("the completion", '"take aaab trinket"' in ask(player, "Ilk.Complete", {"line": "take tri"}), True)


def type_a_command(player: Player, _: int) -> None:
    player.type("say hello", "You say")


def time_requests(request: Request, things: int) -> float:
    with served(storeroom(things)) as server, closing(Player(server.port)) as player:
        player.send(IAC + DO + GMCP + subnegotiation(GMCP, b'Core.Supports.Set ["Ilk.Things 1"]'))
        heard = player.type("guest\r\ntake aaaa trinket\r\nsay ready", "You say")
        offers = gmcp_in(heard, "Ilk.Things")[-1]
        assert isinstance(offers, list)
        carried = next(offer["id"] for offer in offers if offer["panel"] == "carried")
        before = cpu_seconds(server.process.pid)
        for _ in range(REQUESTS):
            request(player, carried)
        return cpu_seconds(server.process.pid) - before


def requests_row(name: str, what: str, request: Request) -> Row:
    return growth_row(name, f"{REQUESTS} {what} among n things", 20, lambda n: time_requests(request, n))


ROWS = [
    requests_row("menu", "menus of a thing in hand", ask_for_menu),
    requests_row("completion", "completions of a noun that fits all", ask_for_completion),
    requests_row("panels", "commands, with the panels kept true,", type_a_command),
]
