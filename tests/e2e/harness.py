"""A real `ilk serve` on loopback, and the ways to talk to it. The program is named by $ILK."""

import fcntl
import json
import os
import pty
import re
import resource
import select
import socket
import struct
import subprocess
import tempfile
import termios
import time
import unittest
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
ILK = Path(os.environ.get("ILK", ROOT / "build" / "ilk")).resolve()
WORLD = Path(__file__).resolve().parent / "world"
MANOR = WORLD.parent / "manor"
PATIENCE = 60  # seconds; only a failing test waits this long
PASSWORD = "open sesame"

IAC, DONT, DO, WONT, WILL, SB, GA, SE = (bytes([code]) for code in (255, 254, 253, 252, 251, 250, 249, 240))
ECHO, TTYPE, NAWS, MSSP, MCCP2, GMCP = (bytes([code]) for code in (1, 24, 31, 70, 86, 201))
PROMPT = IAC + GA


def subnegotiation(option: bytes, body: bytes) -> bytes:
    return IAC + SB + option + body + IAC + SE


def gmcp_in(output: str, name: str) -> list[object]:
    """The bodies of the messages of that name in what `expect` gave."""
    bodies = re.findall(b"\xff\xfa\xc9" + re.escape(name.encode()) + b" (.*?)\xff\xf0", as_bytes(output))
    return [json.loads(body) for body in bodies]


def as_bytes(text: str | bytes) -> bytes:
    return text if isinstance(text, bytes) else text.encode(errors="surrogateescape")


def as_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def eventually(condition: Callable[[], object]) -> None:
    give_up = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > give_up:
            raise AssertionError("the condition never came to hold")
        time.sleep(0.02)


def certify(folder: Path, name: str = "localhost") -> list[str]:
    """Writes a certificate for the name, and gives the options that use it."""
    cert, key = str(folder / "cert.pem"), str(folder / "key.pem")
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes"]
    request += ["-subj", f"/CN={name}", "-addext", f"subjectAltName=DNS:{name}", "-out", cert, "-keyout", key]
    subprocess.run(request, check=True, capture_output=True)
    return ["--tls-cert", cert, "--tls-key", key]


class Stream:
    """Reads a descriptor up to an expected text."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.unread = b""

    def read(self) -> bytes:
        waiting = select.poll()
        waiting.register(self.descriptor, select.POLLIN)
        if not waiting.poll(PATIENCE * 1000):
            raise AssertionError(f"nothing came after {self.unread[-2000:]!r}")
        try:
            return os.read(self.descriptor, 1 << 16)
        except OSError:  # how a terminal, or a connection that was reset, ends
            return b""

    def expect(self, text: str | bytes) -> str:
        """Gives all up to and including the text."""
        wanted = as_bytes(text)
        while wanted not in self.unread:
            if not (more := self.read()):
                raise AssertionError(f"ended without {wanted!r}, after {self.unread[-2000:]!r}")
            self.unread += more
        before, _, self.unread = self.unread.partition(wanted)
        return (before + wanted).decode(errors="surrogateescape")

    def rest(self) -> str:
        """Gives all until the other end closes."""
        while more := self.read():
            self.unread += more
        return self.unread.decode(errors="surrogateescape")


class Player(Stream):
    """A bare socket, which answers no negotiation unless told to."""

    def __init__(self, port: int, source: str = "127.0.0.1") -> None:
        host = "::1" if ":" in source else "127.0.0.1"
        self.socket = socket.create_connection((host, port), PATIENCE, (source, 0))
        super().__init__(self.socket.fileno())

    def send(self, data: str | bytes) -> None:
        self.socket.sendall(as_bytes(data))

    def type(self, line: str, until: str | bytes) -> str:
        self.send(line + "\r\n")
        return self.expect(until)

    def close(self) -> None:
        self.socket.close()


class Terminal(Stream):
    """A real client program on a pseudo-terminal."""

    def __init__(self, command: Sequence[str], home: Path, columns: int = 80) -> None:
        descriptor, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 40, columns, 0, 0))
        path = os.environ["PATH"] + ":/usr/games"
        environment = {"PATH": path, "HOME": str(home), "TERM": "xterm-256color", "LANG": "C.UTF-8"}
        self.process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, cwd=home, start_new_session=True
        )
        os.close(theirs)
        super().__init__(descriptor)

    def type(self, line: str, until: str) -> str:
        os.write(self.descriptor, line.encode() + b"\r")
        return self.expect(until)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.descriptor)


class Memory(NamedTuple):
    mapped: int
    resident: int


class Server:
    """Runs in `folder`, where its log and its state go."""

    def __init__(
        self, folder: Path, *options: str, world: Path = WORLD, wrapper: Sequence[str] = (), program: Path = ILK
    ) -> None:
        self.log_file = folder / "log"
        with self.log_file.open("ab") as log:
            command = [*wrapper, str(program), "serve", str(world), "--port", "0", *options]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, cwd=folder)
        assert self.process.stdout is not None
        ports = {}
        for _ in range(1 + options.count("--web-port") + options.count("--tls-port")):
            line = self.process.stdout.readline().decode()
            announced = re.fullmatch(r"(\w+) on (?:127\.0\.0\.1|\[::1\]):(\d+)\n", line)
            assert announced, f"the server said {line!r}, and logged {self.log()}"
            ports[announced[1]] = int(announced[2])
        self.process.stdout.close()
        self.port, self.web_port, self.tls_port = ports["listening"], ports.get("web", 0), ports.get("tls", 0)

    def log(self) -> str:
        return self.log_file.read_text()

    def memory(self) -> Memory:
        pages = Path(f"/proc/{self.process.pid}/statm").read_text().split()
        return Memory(*(int(count) * resource.getpagesize() for count in pages[:2]))

    def is_sanitized(self) -> bool:
        """A sanitizer pads each allocation, and holds on to what is freed."""
        return re.search("lib[at]san", Path(f"/proc/{self.process.pid}/maps").read_text()) is not None

    def stop(self) -> None:
        """A server that has not been waited for must stop cleanly, so a sanitizer's finding fails the test."""
        if self.process.returncode is not None:
            return
        self.process.terminate()
        try:
            assert self.process.wait(PATIENCE) == 0, self.log()
        finally:
            self.process.kill()


class ServerTest(unittest.TestCase):
    """Cleans up whatever is started through it."""

    server: Server

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.state = self.folder / "state" / WORLD.name

    def serve(self, *options: str, world: Path = WORLD, wrapper: Sequence[str] = ()) -> None:
        self.server = Server(self.folder, *options, world=world, wrapper=wrapper)
        self.addCleanup(self.server.stop)

    def connect(self, source: str = "127.0.0.1") -> Player:
        player = Player(self.server.port, source)
        self.addCleanup(player.close)
        return player

    def join(self, login: str = "guest", source: str = "127.0.0.1") -> Player:
        """A player who is in the world, and has read up to the first prompt there."""
        player = self.connect(source)
        player.type(login, "Exits")
        player.expect(PROMPT)
        return player

    def ilk(self, *arguments: str | Path, typed: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [ILK, *arguments], input=typed, capture_output=True, text=True, cwd=self.folder, timeout=PATIENCE
        )

    def console(self, *entries: str) -> str:
        done = self.ilk("console", "--state", self.state, typed="\n".join(entries) + "\n")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout.strip()

    def console_error(self, entry: str) -> str:
        done = self.ilk("console", "--state", self.state, typed=entry + "\n")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"\Aerror: .*\n\Z")
        return done.stderr

    @contextmanager
    def short_of_memory(self) -> Iterator[None]:
        """Meanwhile the server can have only 32 MB more."""
        if self.server.is_sanitized():
            self.skipTest("a sanitizer cannot run with little address space")
        pid = self.server.process.pid
        usual = resource.prlimit(pid, resource.RLIMIT_AS)
        resource.prlimit(pid, resource.RLIMIT_AS, (self.server.memory().mapped + (32 << 20), usual[1]))
        yield
        resource.prlimit(pid, resource.RLIMIT_AS, usual)

    def terminal(self, *command: str, columns: int = 80) -> Terminal:
        terminal = Terminal(command, self.folder, columns)
        self.addCleanup(terminal.close)
        return terminal

    def certify(self, name: str = "localhost") -> list[str]:
        return certify(self.folder, name)
