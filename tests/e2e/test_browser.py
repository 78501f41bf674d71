"""The page, in Chromium."""

import http.client
import shutil
import socket
import ssl
import threading
from contextlib import suppress
from typing import ClassVar

from harness import PASSWORD, PATIENCE, ServerTest, eventually
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.remote.webelement import WebElement


def start_chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.accept_insecure_certs = True
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    arguments = [
        "--headless=new",
        "--no-sandbox",  # CI runs as root
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    options.arguments.extend(arguments)
    return webdriver.Chrome(service=Service(shutil.which("chromedriver") or "chromedriver"), options=options)


class Relay:
    """Stands between the browser and the server, as a network that can fail."""

    def __init__(self, target: int) -> None:
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.sockets: list[socket.socket] = []
        threading.Thread(target=self.accept, args=(target,), daemon=True).start()

    def accept(self, target: int) -> None:
        with suppress(OSError):
            while True:
                pair = [self.listener.accept()[0], socket.create_connection(("127.0.0.1", target))]
                self.sockets += pair
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    @staticmethod
    def copy(source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def cut(self) -> None:
        while self.sockets:
            with self.sockets.pop() as end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        with self.listener:
            self.listener.shutdown(socket.SHUT_RDWR)
        self.cut()


class Page(ServerTest):
    browser: ClassVar[webdriver.Chrome]

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = start_chromium()
        cls.addClassCleanup(cls.browser.quit)

    def visit(self, port: int = 0, scheme: str = "http", width: int = 1200) -> None:
        metrics = {"width": width, "height": 700, "deviceScaleFactor": 1, "mobile": width < 600}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.complaints()
        self.browser.get(f"{scheme}://127.0.0.1:{port or self.server.web_port}/")
        self.addCleanup(self.browser.get, "about:blank")
        self.see("Proving Ground")

    def complaints(self) -> object:
        """What has reached the browser's console since the last call."""
        return self.browser.execute("getLog", {"type": "browser"})["value"]

    def element(self, selector: str) -> WebElement:
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def count(self, selector: str) -> int:
        return len(self.browser.find_elements(By.CSS_SELECTOR, selector))

    def see(self, text: str, selector: str = "[role=log]") -> None:
        eventually(lambda: text in self.element(selector).text)

    def type(self, line: str, until: str, selector: str = "[role=log]") -> None:
        self.element("#command").send_keys(line + Keys.ENTER)
        self.see(until, selector)

    def recall(self, *keys: str) -> str:
        self.element("#command").send_keys(*keys)
        return str(self.element("#command").get_property("value"))

    def test_a_browser_player_and_a_telnet_player_talk(self) -> None:
        self.serve("--web-port", "0")
        telnet = self.join(f"create bob {PASSWORD}")
        self.visit()
        self.type("guest", "Great Hall")
        self.type("say hello from the page", "You say")
        telnet.expect('Guest1 says, "hello from the page"')
        markup = "<img src=x onerror=alert(1)><b>hi</b>"
        telnet.send(f"say {markup}\r\n")
        self.see(markup)
        self.assertEqual(self.count("#log img, #log b"), 0)
        self.assertEqual(self.complaints(), [])

    def test_colour_gauges_exits_and_the_map(self) -> None:
        self.serve("--web-port", "0")
        self.visit()
        self.element("#choices button").click()
        self.see("Great Hall", "h1")
        self.type("paint", "orange and bold")
        orange = self.browser.find_element(By.XPATH, "//span[.='orange']")
        self.assertEqual(orange.value_of_css_property("color"), "rgba(255, 136, 0, 1)")
        self.type("bleed", "30 / 120", "#gauges")
        self.assertEqual(self.element("[role=meter]").get_attribute("aria-valuenow"), "30")
        self.assertEqual((self.count("#map .here"), self.count("#map .unseen")), (1, 1))
        self.element("#choices button").click()
        self.see("Yard", "h1")
        self.assertEqual((self.count("#map .here"), self.count("#map .seen")), (1, 1))
        self.element("#map .seen").click()
        self.see("Great Hall", "h1")

    def test_history_holds_commands_and_no_passwords(self) -> None:
        self.serve("--web-port", "0")
        self.visit()
        self.type(f"create ann {PASSWORD}", "Great Hall")
        self.type("paint", "orange")
        self.type("@password", "Current password", "#prompt")
        self.assertEqual(self.element("#command").get_attribute("type"), "password")
        self.type("a wrong guess", "Wrong password")
        self.assertEqual(self.recall(Keys.UP), "@password")
        self.assertEqual(self.recall(Keys.UP, Keys.UP, Keys.UP), "paint")
        self.assertEqual(self.recall(Keys.DOWN, Keys.DOWN), "")
        self.assertNotRegex(self.browser.page_source, f"{PASSWORD}|a wrong guess")

    def test_a_paste_is_sent_line_by_line(self) -> None:
        self.serve("--web-port", "0")
        self.visit()
        paste = """const clipboardData = new DataTransfer();
            clipboardData.setData("text", arguments[0]);
            document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));"""
        self.browser.execute("w3cExecuteScript", {"script": paste, "args": ["guest\r\npaint\nsay unfin"]})
        self.see("orange and bold")
        self.assertEqual(self.recall("ished"), "say unfinished")

    def test_a_lost_connection_comes_back_logged_in_but_a_takeover_does_not(self) -> None:
        self.serve("--web-port", "0")
        relay = Relay(self.server.web_port)
        self.addCleanup(relay.close)
        watcher = self.join()
        self.visit(relay.port)
        self.type(f"create ann {PASSWORD}", "Great Hall")
        relay.cut()
        watcher.expect("Ann has left")
        watcher.expect("Ann has entered")
        self.see("Ann", "#status")
        self.type("paint", "orange")
        self.join(f"connect ann {PASSWORD}")
        self.see("Disconnected", "#status")

    def test_a_phone_shows_everything_without_scrolling_sideways(self) -> None:
        self.serve("--web-port", "0")
        self.visit(width=360)
        self.type("guest", "Great Hall")
        self.type("bleed", "Health", "#gauges")
        self.type("say " + "w" * 200, "You say")
        for selector in ("#log", "#command", "#entry button", "#choices button", "#map", "#gauges"):
            box = self.element(selector).rect
            self.assertTrue(box["x"] + box["width"] <= 360 and 0 < box["y"] + box["height"] <= 700, selector)
        self.assertLessEqual(int(str(self.element("#log").get_property("scrollWidth"))), 360)

    def test_with_a_certificate_the_page_is_played_over_tls(self) -> None:
        self.serve("--web-port", "0", *self.certify())
        self.visit()
        self.assertTrue(self.browser.current_url.startswith("https://"))
        self.type("guest", "Great Hall")


class Hosts(ServerTest):
    def test_the_servers_names_come_from_the_option_and_the_certificate(self) -> None:
        self.serve("--web-port", "0", "--hostname", "Named.example", *self.certify("certified.example"))
        trust = ssl.create_default_context(cafile=self.folder / "cert.pem")
        trust.check_hostname = False
        for host, status in (("named.example", 200), ("certified.example:443", 200), ("other.example", 403)):
            connection = http.client.HTTPSConnection("127.0.0.1", self.server.web_port, timeout=PATIENCE, context=trust)
            self.addCleanup(connection.close)
            connection.request("GET", "/", headers={"Host": host})
            self.assertEqual(connection.getresponse().status, status, host)
