"""`upgrade`. The other program is the build that $ILK_OTHER names, or else this one with its symbols stripped."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import threading
from pathlib import Path
from typing import TypeVar

from harness import (
    ECHO, IAC, ILK, NAWS, PASSWORD, PATIENCE, PROMPT, ROOT, WILL, WONT, WORLD, Player, Server, ServerTest, as_text,
    eventually, subnegotiation,
)
from transports import CompressedPlayer, TlsPlayer, WebPlayer, frame

AnyPlayer = TypeVar("AnyPlayer", bound=Player)

RULES = """
field <tally player>: int = 0
transient field <mood player>: text = "calm"
entity red_key is item with
  name: "red key"
  location: hall
end
entity blue_key is item with
  name: "blue key"
  location: hall
end

atom notch, sulk, muse, enrol is verb
<notch n:int>: do
  actor.tally += 1
  send(actor, "notch:{n}:{actor.tally};")
end
<sulk>: actor.mood = "sulky"
<muse>: send(actor, "You feel {actor.mood}.")
<enrol>: send(actor, "Arise, " + await next_line(actor, "Your title? "))
"""


class Upgrading(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.world = Path(shutil.copytree(WORLD, self.folder / WORLD.name))
        (self.world / "rules.ilk").write_text(RULES)
        self.path = self.folder / "ilk"
        self.install(ILK)

    def start(self, *options: str) -> None:
        self.server = Server(self.folder, "--command-rate", "0", *options, world=self.world, program=self.path)
        self.addCleanup(self.server.stop)

    def install(self, program: Path) -> None:
        self.path.unlink(missing_ok=True)
        self.path.symlink_to(program)

    def install_script(self, text: str) -> None:
        self.path.unlink()
        self.path.write_text(f"#!/bin/sh\n{text}\n")
        self.path.chmod(0o700)

    def other_build(self) -> Path:
        if named := os.environ.get("ILK_OTHER"):
            return Path(named).resolve()
        (self.folder / "other" / "share").mkdir(parents=True)
        (self.folder / "other" / "share" / "ilk").symlink_to(ROOT / "data")
        subprocess.run(["strip", "-o", self.folder / "other" / "ilk", ILK], check=True)
        return self.folder / "other" / "ilk"

    def upgrade(self, to: Path | None = None) -> str:
        if to:
            self.install(to)
        said = self.console("upgrade")
        self.assertRegex(said, r"Upgraded, with a pause of \d+ ms\.\Z")
        self.assertEqual(self.running(), self.path.resolve())
        return said

    def running(self) -> Path:
        return Path(f"/proc/{self.server.process.pid}/exe").resolve()

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.server.process.pid}/fd"))

    def children(self) -> list[str]:
        return Path("/proc/{0}/task/{0}/children".format(self.server.process.pid)).read_text().split()

    def kept(self, player: AnyPlayer) -> AnyPlayer:
        self.addCleanup(player.close)
        return player

    def guest(self, player: AnyPlayer) -> AnyPlayer:
        self.kept(player).type("guest", "Exits")
        return player

    @property
    def certificate(self) -> str:
        return str(self.folder / "cert.pem")


class Players(Upgrading):
    def test_no_line_is_lost_or_run_twice_by_any_way_in_between_two_builds(self) -> None:
        self.start("--tls-port", "0", "--web-port", "0", *self.certify())
        server = self.server
        ways = [
            self.guest(Player(server.port)),
            self.guest(CompressedPlayer(server.port)),
            self.guest(TlsPlayer(server.tls_port, self.certificate)),
            self.guest(WebPlayer(server.web_port, self.certificate)),
        ]
        done = threading.Event()
        heard: dict[Player, str] = {}

        def type_ahead(player: Player) -> None:
            said, sent = "", 0
            while not done.wait(0.005):
                lines = [f"notch {sent + i}\r\n" for i in range(1, 6)]
                player.send(b"".join(map(frame, lines)) if isinstance(player, WebPlayer) else "".join(lines))
                sent += len(lines)
                said += player.expect(f"notch:{sent - 3}:")
            heard[player] = said + player.type(f"notch {sent + 1}", f"notch:{sent + 1}:{sent + 1};")

        typists = [threading.Thread(target=type_ahead, args=(player,)) for player in ways]
        for typist in typists:
            typist.start()
        try:
            for program in (self.other_build(), ILK, ILK):
                self.upgrade(program)
        finally:
            done.set()
            for typist in typists:
                typist.join()
        for player in ways:
            notches = re.findall(r"notch:(\d+):(\d+);", heard[player])
            self.assertGreater(len(notches), 5)
            self.assertEqual(notches, [(str(n), str(n)) for n in range(1, len(notches) + 1)])
            self.assertNotRegex(heard[player], "Proving Ground|stone hall|leaves")
        self.assertEqual(len(self.children()), 1, "one relay serves both, however many upgrades follow")

        server.stop()
        for player in ways:
            self.assertIn("shutting down", player.rest())
        compressed = ways[1]
        assert isinstance(compressed, CompressedPlayer)
        self.assertTrue(compressed.stream.eof, "the stream ends, with the checksum of all of it")

    def test_everyone_goes_on_where_they_were(self) -> None:
        self.start()
        ann, guest, asked = self.join(f"create ann {PASSWORD}"), self.join(), self.join()
        ann.send(IAC + WILL + NAWS + subnegotiation(NAWS, bytes([0, 47, 0, 24])))
        ann.type("sulk\r\nexamine lantern\r\nmuse", "sulky")
        guest.type("take key", "blue")
        asked.type("enrol", "Your title? ")
        ann.send("abili")
        online = self.console("online()")
        gong = 'entity gong is item\n<created gong>: for p in online() do send(p, "Bong!") end'
        (self.world / "more.ilk").write_text(gong)
        self.assertIn("gong", self.upgrade())
        self.assertEqual(self.console("online()"), online)
        ann.expect("Bong!")
        self.assertRegex(ann.type("ties", "]"), "width\\W+47")
        ann.type("muse", "You feel sulky.")
        ann.type("take it", "You take")
        guest.type("blue", "You take")
        asked.type("Sir Kay", "Arise, Sir Kay")
        self.join().type("who", "Guest3")
        guest.type(f"create bob {PASSWORD}", "You are now Bob")
        self.assertEqual(self.server.log().count("has connected"), 4)

    def test_whoever_sat_at_a_password_prompt_is_still_outside_and_can_go_on(self) -> None:
        self.start()
        ann = self.join(f"create ann {PASSWORD}")
        ann.type("@password", "Current password: ")
        ann.type(PASSWORD, "New password: ")
        outsider, newcomer, idler = self.connect(), self.connect(), self.connect()
        outsider.type("ann", "Password: ")
        newcomer.type("bob\r\nsecret11", "Repeat the password: ")
        idler.expect(PROMPT)
        self.upgrade()
        self.assertEqual(self.console("len(online())"), "1")
        said = outsider.type("look", "Wrong password.") + outsider.expect("Password: ")
        self.assertNotRegex(said, f"Great Hall|{as_text(IAC + WONT + ECHO)}")
        newcomer.type("secret11", "Great Hall")
        idler.type("guest", "Great Hall")
        ann.type("secret22\r\nsecret22", "Your password is changed.")
        outsider.type("secret22", "Great Hall")

    def test_logins_that_are_being_checked_or_that_come_in_the_pause_are_let_in(self) -> None:
        self.start()
        self.join(f"create ann {PASSWORD}").close()
        upgrading = threading.Thread(target=self.upgrade)
        upgrading.start()
        while upgrading.is_alive():
            player = self.join(f"connect ann {PASSWORD}")
            player.type("quit", "Goodbye")
        self.assertIn("finished an upgrade", self.server.log())

    def test_half_a_message_and_half_a_request_are_finished_afterwards(self) -> None:
        self.start("--web-port", "0")
        page = self.guest(WebPlayer(self.server.web_port))
        rest = frame("ch 7", 0x80)
        page.send(frame("not", 0x01) + frame("hello", 0x89) + rest[:7])
        page.expect("hello")
        fetcher = self.kept(Player(self.server.web_port))
        fetcher.send("GET /status HTTP/1.1\r\nHo")
        self.upgrade()
        page.send(rest[7:])
        page.expect("notch:7:1;")
        fetcher.send("st: 127.0.0.1\r\n\r\n")
        self.assertIn('"players":1', fetcher.rest())

    def test_a_guest_whose_browser_was_cut_off_can_come_back_afterwards(self) -> None:
        self.start("--web-port", "0")
        page = self.kept(WebPlayer(self.server.web_port, path="/play?forms"))
        page.send(frame("Ilk.Login.Guest", 0x82))
        [token] = re.findall(r'token\W+([\w-]{20,})', page.expect("Exits"))
        page.type("notch 1", "notch:1:1;")
        page.close()
        self.upgrade()
        page = self.kept(WebPlayer(self.server.web_port, path="/play?forms"))
        page.send(frame("Char.Login.Credentials " + json.dumps({"account": "Guest1", "token": token}), 0x82))
        page.expect("success")
        page.type("notch 2", "notch:2:2;")

    def test_a_slow_reader_gets_all_that_was_waiting(self) -> None:
        self.start("--tls-port", "0", *self.certify())
        readers = [self.join(), self.guest(TlsPlayer(self.server.tls_port, self.certificate))]
        self.console("atom spout is verb", '<spout>: send(actor, repeat("z", 100000) + " spent")')
        for reader in readers:
            reader.send("spout\r\n" * 60 + "notch 1\r\n")
        self.upgrade()
        for reader in readers:
            self.assertEqual([reader.expect("spent").count("z") for _ in range(60)], [100000] * 60)
            reader.expect("notch:1:1;")

    def test_a_tls_handshake_may_span_it_and_the_relay_ends_with_its_players(self) -> None:
        self.start("--tls-port", "0", *self.certify())
        self.upgrade()
        before = self.descriptors()
        silent = self.enterContext(socket.create_connection(("127.0.0.1", self.server.tls_port), PATIENCE))
        halfway = self.kept(Player(self.server.tls_port))
        incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        context = ssl.create_default_context(cafile=self.certificate)
        tls = context.wrap_bio(incoming, outgoing, server_hostname="localhost")
        self.assertRaises(ssl.SSLWantReadError, tls.do_handshake)
        halfway.send(outgoing.read())
        incoming.write(halfway.read())
        self.upgrade()
        with context.wrap_socket(silent, server_hostname="localhost") as late:
            self.assertTrue(late.recv(100))
        greeting = b""
        while b"Proving Ground" not in greeting:
            try:
                greeting += tls.read()
            except ssl.SSLWantReadError:
                halfway.send(outgoing.read())
                incoming.write(halfway.read() or self.fail("it was closed"))
        halfway.close()
        eventually(lambda: not self.children() and self.descriptors() <= before)


class Admins(Upgrading):
    def test_an_admin_in_the_game_and_an_open_console_go_on(self) -> None:
        self.start()
        ann = self.join(f"create ann {PASSWORD}")
        self.console("grant ann admin")
        console = self.terminal(str(ILK), "console", "--state", str(self.state))
        console.expect("ilk> ")
        ann.type("@ upgrade", "finished an upgrade")
        console.type("6 * 7", "42")
        self.assertIn("Ann asked for an upgrade", self.server.log())

    def test_the_old_program_carries_on_and_says_why(self) -> None:
        self.start("--tls-port", "0", *self.certify())
        players = [self.join(), self.guest(TlsPlayer(self.server.tls_port, self.certificate))]
        count = 0

        def is_refused(why: str) -> None:
            nonlocal count
            count += 1
            self.assertRegex(self.console_error("upgrade"), f"upgrade refused: .*{why}")
            self.assertRegex(self.server.log(), f"refused an upgrade: .*{why}")
            self.assertEqual(self.running(), ILK)
            for player in players:
                player.type("notch 0", f"notch:0:{count};")

        (self.world / "more.ilk").write_text("<hum>: sned(actor)\n")
        is_refused("cannot serve this world; .*more.ilk:1.*sned")
        (self.world / "more.ilk").unlink()
        (self.world / "rules.ilk").write_text("")
        is_refused("tally")
        (self.world / "rules.ilk").write_text(RULES)
        (self.folder / "key.pem").rename(self.folder / "lost.pem")
        is_refused("key.pem")
        (self.folder / "lost.pem").rename(self.folder / "key.pem")

        self.path.unlink()
        is_refused("cannot run .*ilk: No such file")
        self.install(self.world / "rules.ilk")
        is_refused("cannot run .*ilk: Permission denied")
        for script, why in (
            ("exit 0", "is not an ilk"),
            ("exec yes", "is not an ilk"),
            ("kill -KILL $$", "ended by a signal"),
            (f'touch {self.world}/rules.ilk; exec {ILK} "$@"', "changed while"),
            # It passes its trial, and fails only when it has taken the old program's place.
            (f'[ "$ILK_UPGRADE" = trial ] || set serve nowhere; exec {ILK} "$@"', "cannot read nowhere"),
        ):
            self.install_script(script)
            is_refused(why)
        self.upgrade(ILK)
        self.join().type("census", "3 online")

    def test_repeating_it_leaves_nothing_open_and_a_kill_afterwards_loses_nothing(self) -> None:
        self.start()
        ann = self.join(f"create ann {PASSWORD}")
        counts = []
        for notch in range(1, 4):
            self.upgrade()
            ann.type("notch 0", f"notch:0:{notch};")
            counts.append(self.descriptors())
        eventually(lambda: self.descriptors() <= counts[0])
        self.assertIn("in use by another server", self.ilk("serve", self.world, "--port", "0").stderr)
        self.server.process.kill()
        self.server.process.wait()
        self.start()
        self.join(f"connect ann {PASSWORD}").type("notch 0", "notch:0:4;")
