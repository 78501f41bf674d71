"""What the tests of the page share: a browser, the ways to use the page, and a network that can fail."""

import socket
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from browsers import Browser
from harness import PASSWORD, WORLD, ServerTest, eventually

TAB, ENTER, CONTROL, ESCAPE, PAGE_UP, UP, DOWN = "\ue004", "\ue007", "\ue009", "\ue00c", "\ue00e", "\ue013", "\ue015"

# The last one that is shown, and that has that text if one is given.
FIND = """(selector, text) => [...document.querySelectorAll(selector)].findLast(
    (each) => each.checkVisibility() && (!text || each.textContent === text))"""


class Relay:
    """Stands between the browser and the server."""

    def __init__(self, target: int) -> None:
        self.target = target
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.pairs: list[tuple[socket.socket, socket.socket]] = []  # the browser's end, and the server's
        self.muted: set[socket.socket] = set()  # what comes from these is lost
        self.is_down = False
        self.loses_replies = False  # on new connections, once they are open
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        with suppress(OSError):
            while near := self.listener.accept()[0]:
                try:
                    if self.is_down:
                        raise ConnectionRefusedError
                    pair = (near, socket.create_connection(("127.0.0.1", self.target)))
                except OSError:
                    near.close()
                    continue
                self.pairs.append(pair)
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if self.loses_replies and b"Ilk.Session.Start" in data:
                    self.loses_replies = False
                    sink.shutdown(socket.SHUT_RDWR)
                if source not in self.muted:
                    sink.sendall(data)
            if source not in self.muted:
                sink.shutdown(socket.SHUT_WR)

    def go_silent(self, both_ways: bool = True) -> None:
        """The connections that are open now lose what the server sends, and maybe what the browser does."""
        for near, far in self.pairs:
            self.muted |= {near, far} if both_ways else {far}

    def cut(self) -> None:
        while self.pairs:
            for end in self.pairs.pop():
                with end, suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        with self.listener:
            self.listener.shutdown(socket.SHUT_RDWR)
        self.cut()


class PageTest(ServerTest):
    browser_name: ClassVar[str]
    browser: ClassVar[Browser]

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser(cls.browser_name)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self) -> None:
        super().setUp()
        self.browser.open_tab()
        self.addCleanup(self.browser.close_tab)
        self.browser.resize(1200, 800)

    def visit(self, *options: str, world: Path = WORLD) -> None:
        """Serves the world, and opens the page through a relay."""
        self.serve("--web-port", "0", *options, world=world)
        self.state = self.folder / "state" / world.name
        self.relay = Relay(self.server.web_port)
        self.addCleanup(self.relay.close)
        self.browser.go(f"http://127.0.0.1:{self.relay.port}/")
        self.see("Welcome", "#greeting")

    def play(self, world: Path = WORLD, name: str = "") -> None:
        self.visit(world=world)
        if name:
            self.click("#show-create")
            self.submit("#create", account=name, password=PASSWORD, again=PASSWORD)
        else:
            self.click("#guest")
        self.see("Great Hall", "#log")

    def of(self, selector: str, expression: str, text: str = "") -> Any:
        """The expression, about the element as `it`; None if that is not shown."""
        function = f"(selector, text) => {{ const it = ({FIND})(selector, text); return it && ({expression}) }}"
        return self.browser.run(function, selector, text)

    def text(self, selector: str = "#log") -> str:
        return str(self.of(selector, "it.innerText") or "")

    def texts(self, selector: str) -> list[str]:
        shown = "[...document.querySelectorAll(selector)].filter((each) => each.checkVisibility())"
        return list(self.browser.run(f"(selector) => {shown}.map((each) => each.textContent)", selector))

    def box(self, selector: str) -> dict[str, float]:
        return dict(self.of(selector, "it.getBoundingClientRect()"))

    def see(self, text: str, selector: str = "#log") -> None:
        try:
            eventually(lambda: text in self.text(selector))
        except AssertionError:
            self.fail(f"no {text!r} in {selector}: {self.text('body')[-1500:]!r} {self.browser.complaints}")

    def await_frames(self) -> None:
        """Until the page has heard of any scrolling or change of size."""
        self.browser.run("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")

    def click(self, selector: str, text: str = "", times: int = 1) -> None:
        eventually(lambda: self.of(selector, "true", text))
        box = self.of(selector, "(it.scrollIntoView({block: 'nearest'}), it.getClientRects()[0])", text)
        self.browser.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, times)

    def submit(self, form: str, **fields: str) -> None:
        for name, value in fields.items():
            self.click(f"{form} [name={name}]")
            self.browser.press("a", CONTROL)
            self.browser.press(value)
        self.browser.press(ENTER)

    def type(self, line: str, until: str = "", selector: str = "#log") -> None:
        self.browser.press(line + ENTER)
        self.see(until, selector)

    def line_after(self, keys: str) -> str:
        self.browser.press(keys)
        return str(self.of("#command", "it.value"))
