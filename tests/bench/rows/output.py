"""The same growth for what goes through `ilk serve`: the server's CPU time, by each way in."""

import functools
from collections.abc import Callable
from contextlib import closing

from harness import IAC, NAWS, WILL, Player, Server, certify, subnegotiation
from processes import cpu_seconds, expect, scratch
from results import Row, growth_row
from rows.telnet import TOWN
from servers import AS_GUEST, address_of, mudload, served
from transports import CompressedPlayer, TlsPlayer, WebPlayer

REPLIES = 20
WORLD = {
    "world.ilk": """
    use stock
    entity hall is room
    atom recite, ramble is verb
    <recite n:int>: do
      for i in 1..n do send(actor, "Line {i} tells of <red>crimson</red> sails on a <b>wine-dark</b> sea.") end
      send(actor, "Finis")
    end
    <ramble n:int>: send(actor, repeat("wörd <red>海辺</red> ", n / 2) + "Finis")
    """
}


def narrow_player(port: int) -> Player:
    player = Player(port)
    player.send(IAC + WILL + NAWS + subnegotiation(NAWS, bytes([0, 60, 0, 24])))
    return player


def time_replies(
    connect: Callable[[Server], Player], n: int, verb: str = "recite", options: tuple[str, ...] = ()
) -> float:
    with served(WORLD, *options) as server, closing(connect(server)) as player:
        player.type("guest", "exits")
        before = cpu_seconds(server.process.pid)
        replies = [player.type(f"{verb} {n}", "Finis") for _ in range(REPLIES)]
        seconds = cpu_seconds(server.process.pid) - before
    expect("the count of lines or words", replies[-1].count("crimson") or 2 * replies[-1].count("rd"), n)
    return seconds


def time_tls_replies(n: int) -> float:
    with scratch() as folder:
        options = certify(folder)
        return time_replies(lambda s: TlsPlayer(s.tls_port, options[1]), n, options=("--tls-port", "0", *options))


def time_logins(login: list[str], n: int) -> float:
    with served(TOWN, "--steps", "0") as server:
        before = cpu_seconds(server.process.pid)
        mudload(address_of(server), "--clients", n, "--login-parallel", 200, "--seconds", 0, *login, "--ready", "Exits")
        return cpu_seconds(server.process.pid) - before


def replies_row(name: str, way: str, seconds_at: Callable[[int], float]) -> Row:
    return growth_row(name, f"{REPLIES} replies of n lines by {way}", 500, seconds_at)


ROWS = [
    replies_row("plain", "telnet", lambda n: time_replies(lambda s: Player(s.port), n)),
    replies_row("mccp2", "MCCP2", lambda n: time_replies(lambda s: CompressedPlayer(s.port), n)),
    replies_row("tls", "TLS", time_tls_replies),
    replies_row(
        "websocket",
        "WebSocket",
        lambda n: time_replies(lambda s: WebPlayer(s.web_port), n, options=("--web-port", "0")),
    ),
    growth_row(
        "wrapping",
        f"{REPLIES} paragraphs of n words, wrapped",
        5_000,
        lambda n: time_replies(lambda s: narrow_player(s.port), n, "ramble"),
    ),
    growth_row("guests", "a burst of n guests", 500, functools.partial(time_logins, AS_GUEST)),
    growth_row(
        "accounts",
        "a burst of n new accounts",
        4,
        functools.partial(time_logins, ["--login", "=>create {name} secretpw1"]),
    ),
]
