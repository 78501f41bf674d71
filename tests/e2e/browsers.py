"""Chromium and Firefox, both driven by WebDriver BiDi, and kept from reaching anything but this machine."""

import json
import os
import re
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import websocket  # type: ignore[import]
from harness import PATIENCE, eventually

CHROMIUM_ARGUMENTS = [
    "--headless=new",
    "--no-sandbox",  # CI runs as root
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.update.disabledForTesting": True,
    "app.normandy.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,",
    "dom.push.connection.enabled": False,
    "browser.region.network.url": "",
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}

Json = dict[str, Any]


class Browser:
    """One tab at a time."""

    def __init__(self, name: str) -> None:
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.complaints: list[str] = []  # errors that reached the console
        self.last_id = 0
        self.tab = self.profile = ""
        capabilities: Json = {"acceptInsecureCerts": True}
        if name == "firefox":
            lines = [f'user_pref("{key}", {json.dumps(value)});' for key, value in FIREFOX_PREFERENCES.items()]
            Path(self.home.name, "user.js").write_text("\n".join(lines))
            command = ["firefox-esr", "--headless", "--profile", self.home.name, "--remote-debugging-port", "0"]
        else:
            capabilities["goog:chromeOptions"] = {"args": CHROMIUM_ARGUMENTS}
            command = ["chromedriver", "--port=0"]
        port = self.start(command)
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{port}/session", 3 * PATIENCE, suppress_origin=True, http_no_proxy=["127.0.0.1"]
        )
        self.call("session.new", capabilities={"alwaysMatch": capabilities})
        self.call("session.subscribe", events=["log.entryAdded"])

    def start(self, command: list[str]) -> int:
        log = Path(self.home.name, "log")
        environment = {"PATH": os.environ["PATH"], "HOME": self.home.name, "TMPDIR": self.home.name}
        with log.open("w") as output:
            self.process = subprocess.Popen(
                command, stdout=output, stderr=output, env=environment, start_new_session=True
            )
        announcement = re.compile(r"(?:ws://127\.0\.0\.1:|successfully on port )(\d+)\D")
        eventually(lambda: announcement.search(log.read_text()))
        return int(announcement.findall(log.read_text())[0])

    def quit(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.socket.shutdown()
        self.home.cleanup()

    def call(self, method: str, **parameters: object) -> Json:
        self.last_id += 1
        self.socket.send(json.dumps({"id": self.last_id, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv())).get("id") != self.last_id:
            if message.get("params", {}).get("level") == "error":
                self.complaints.append(message["params"]["text"])
        assert message["type"] == "success", f"{method}: {message}"
        return dict(message["result"])

    def open_tab(self) -> None:
        """With storage of its own."""
        self.profile = self.call("browser.createUserContext")["userContext"]
        self.tab = self.call("browsingContext.create", type="tab", userContext=self.profile)["context"]
        self.complaints = []

    def close_tab(self) -> None:
        self.call("browser.removeUserContext", userContext=self.profile)

    def resize(self, width: int, height: int) -> None:
        self.call("browsingContext.setViewport", context=self.tab, viewport={"width": width, "height": height})

    def go(self, url: str) -> None:
        self.call("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def reload(self) -> None:
        self.call("browsingContext.reload", context=self.tab, wait="complete")

    def run(self, function: str, *arguments: object) -> Any:
        """Calls a JavaScript function in the page. What goes in and comes out is JSON."""
        call = f"(async () => JSON.stringify(await ({function})(...{json.dumps(arguments)}) ?? null))()"
        outcome = self.call("script.evaluate", expression=call, target={"context": self.tab}, awaitPromise=True)
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return json.loads(outcome["result"]["value"])

    def act(self, kind: str, actions: list[Json]) -> None:
        self.call("input.performActions", context=self.tab, actions=[{"type": kind, "id": kind, "actions": actions}])

    def press(self, keys: str, holding: str = "") -> None:
        actions = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        if holding:
            actions = [{"type": "keyDown", "value": holding}, *actions, {"type": "keyUp", "value": holding}]
        self.act("key", actions)

    def click_at(self, x: float, y: float, times: int = 1) -> None:
        click: list[Json] = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
        self.act("pointer", [{"type": "pointerMove", "x": round(x), "y": round(y)}, *click * times])
        # Or the next click would count as one more of these.
        self.call("input.releaseActions", context=self.tab)
