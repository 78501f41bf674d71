"""The web port apart from its page: names, status, metrics, and a proxy in front."""

import http.client
import json
import re
import socket
import ssl
import subprocess
from pathlib import Path
from typing import Any

import websocket  # type: ignore[import]
from harness import PASSWORD, PATIENCE, ROOT, ServerTest, eventually


def trusting(folder: Path) -> ssl.SSLContext:
    trust = ssl.create_default_context(cafile=folder / "cert.pem")
    trust.check_hostname = False
    return trust


def get(
    port: int, path: str, headers: dict[str, str] = {}, trust: ssl.SSLContext | None = None
) -> tuple[int, str]:
    """The status, and the body or where it redirects to."""
    connection = http.client.HTTPConnection("127.0.0.1", port, PATIENCE)
    if trust:
        connection = http.client.HTTPSConnection("127.0.0.1", port, timeout=PATIENCE, context=trust)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.getheader("Location") or response.read().decode()
    finally:
        connection.close()


class WebPortTest(ServerTest):
    def open_socket(self, port: int, source: str = "127.0.0.1", is_tls: bool = False, **options: object) -> Any:
        stream = socket.create_connection(("127.0.0.1", port), PATIENCE, (source, 0))
        stream = trusting(self.folder).wrap_socket(stream) if is_tls else stream
        self.addCleanup(stream.close)
        return websocket.create_connection(f"ws://127.0.0.1:{port}/play", socket=stream, **options)

    @staticmethod
    def read_until(player: Any, text: str) -> None:
        while text not in (frame := player.recv()):
            assert frame, f"closed without {text}"


class Direct(WebPortTest):
    def test_the_servers_names_come_from_the_option_and_the_certificate(self) -> None:
        self.serve("--web-port", "0", "--hostname", "Named.example", *self.certify("certified.example"))
        for host, status in (("named.example", 200), ("certified.example:443", 200), ("other.example", 403)):
            self.assertEqual(get(self.server.web_port, "/", {"Host": host}, trust=trusting(self.folder))[0], status)

    def test_status(self) -> None:
        self.serve("--web-port", "0")
        self.join()
        status = json.loads(get(self.server.web_port, "/status")[1])
        self.assertEqual({**status, "uptime": 0}, {"name": "world", "players": 1, "uptime": 0})
        self.assertIn(status["uptime"], range(1000))

    def test_metrics_are_true_and_satisfy_promtool(self) -> None:
        self.serve("--web-port", "0", *self.certify())
        self.join(f"create ann {PASSWORD}").type("spin", "went wrong")
        metrics = get(self.server.web_port, "/metrics")[1]
        for line in ("ilk_players 1", "ilk_accounts 1", "ilk_commands_total 2", "ilk_script_errors_total 1"):
            self.assertIn(f"\n{line}\n", metrics)
        checked = subprocess.run(["promtool", "check", "metrics"], input=metrics, capture_output=True, text=True)
        self.assertEqual((checked.returncode, checked.stdout + checked.stderr), (0, ""))

    def test_what_a_proxy_says_is_not_believed_unasked(self) -> None:
        self.serve("--web-port", "0", "--hostname", "mud.example")
        for headers in ({"X-Forwarded-For": "127.0.0.1"}, {"Host": "mud.example"}):
            self.assertEqual(get(self.server.web_port, "/metrics", headers)[0], 403)
        player = self.open_socket(self.server.web_port, header=["X-Forwarded-For: 192.0.2.7"])
        player.send("guest")
        self.read_until(player, "Great Hall")
        self.assertRegex(self.console("who"), r"guest +127\.0\.0\.1 ")
        with self.assertRaises(websocket.WebSocketBadStatusException):
            self.open_socket(self.server.web_port, host="mud.example", origin="http://mud.example:8080")
        self.assertIn("give --behind-proxy", self.server.log())

    def test_a_proxy_that_was_not_announced_gets_no_endless_redirect(self) -> None:
        self.serve("--web-port", "0", *self.certify())
        status, place = get(self.server.web_port, "/")
        self.assertEqual(status, 307)
        self.assertIn("--behind-proxy", get(self.server.web_port, "/" + place.split("/")[-1])[1])

    def test_limits_bans_and_metrics_go_by_the_forwarded_address(self) -> None:
        self.serve("--web-port", "0", "--behind-proxy", "--max-per-address", "1", "--metrics-to", "192.0.2.9")
        self.console("ban 192.0.2.3")
        for address, reply in (("1", "Welcome"), ("2", "Welcome"), ("1", "Too many"), ("3", "banned")):
            forwarded = f"X-Forwarded-For: 192.0.2.200, 192.0.2.{address}"
            self.read_until(self.open_socket(self.server.web_port, header=[forwarded]), reply)
        for address, status in (("192.0.2.9", 200), ("127.0.0.1", 200), ("127.0.0.1, 192.0.2.1", 403), ("?", 403)):
            self.assertEqual(get(self.server.web_port, "/metrics", {"X-Forwarded-For": address})[0], status, address)

    def test_tcp_probes_a_silent_peer_within_a_minute(self) -> None:
        self.serve()
        ends = f"0100007F:{self.server.port:04X} 0100007F:{self.join().socket.getsockname()[1]:04X}"

        def keep_alive_timers() -> list[str]:
            return re.findall(ends + r" 01 \S+ 02:(\w+)", Path("/proc/net/tcp").read_text())

        eventually(keep_alive_timers)
        self.assertLess(int(keep_alive_timers()[0], 16), 60 * 100)


class Nginx(WebPortTest):
    def start_nginx(self) -> int:
        """Runs the manual's block, with this test's ports and certificate."""
        block = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs" / "running.md").read_text(), re.DOTALL)[0]
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.setblocking(False)
        port = int(listener.getsockname()[1])
        for theirs, ours in (
            ("listen 443", f"listen 127.0.0.1:{port}"), (":4080", f":{self.server.web_port}"),
            ("/etc/ssl/mud/fullchain.pem", "cert.pem"), ("/etc/ssl/mud/privkey.pem", "key.pem"),
        ):
            self.assertIn(theirs, block)
            block = block.replace(theirs, ours)
        paths = "".join(f"{kind}_temp_path temp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (self.folder / "nginx.conf").write_text(
            f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {paths} {block} }}"
        )
        nginx = subprocess.Popen(
            ["/usr/sbin/nginx", "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"],
            env={"NGINX": f"{listener.fileno()};"},  # it takes over the socket, so no one else can have the port
            pass_fds=[listener.fileno()],
        )
        self.addCleanup(nginx.wait)
        self.addCleanup(nginx.terminate)
        return port

    def test_the_manuals_block_serves_the_game_beside_telnet_over_tls(self) -> None:
        name = "mud.example.org"
        self.serve("--web-port", "0", "--tls-port", "0", "--behind-proxy", *self.certify(name))
        port = self.start_nginx()
        host = {"Host": f"{name}:{port}"}
        for path, status in (("/", 200), ("/main.js", 200), ("/status", 200), ("/metrics", 404)):
            self.assertEqual(get(port, path, host, trust=trusting(self.folder))[0], status, path)
        player = self.open_socket(port, "127.0.0.2", True, host=host["Host"], origin=f"https://{name}:{port}")
        player.send("guest")
        self.read_until(player, "Great Hall")
        self.assertRegex(self.console("who"), r"guest +127\.0\.0\.2 .*browser, TLS")
        with self.assertRaises(websocket.WebSocketBadStatusException):
            self.open_socket(port, is_tls=True, host=host["Host"], origin=f"https://{name}.other.example")
