"""What the first release with `upgrade` hands over, written out here as server/parcel.hpp lays it down.

Servers that are running somewhere write just this, so it is never to be edited to suit a later program.
"""

import os
import re
import socket
import subprocess
import zlib

from harness import ILK, PASSWORD, WORLD, ServerTest
from transports import frame

NEVER = 2**63 - 1


def packed(value: object) -> bytes:
    def text(item: object) -> bytes:
        return packed(len(packed(item))) + packed(item)

    if isinstance(value, int):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + packed(value >> 7)
    if isinstance(value, dict):
        return b"".join(text(name) + text(field) for name, field in value.items())
    if isinstance(value, list):
        return b"".join(map(text, value))
    return value if isinstance(value, bytes) else str(value).encode()


class FirstHandover(ServerTest):
    def test_it_is_still_understood(self) -> None:
        self.serve()
        self.join(f"create ann {PASSWORD}")
        self.join()
        ann, guest = map(int, re.findall(r"#(\d+)", self.console("online()")))
        self.server.process.kill()
        self.server.process.wait()

        port = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        self.server.port = port.getsockname()[1]
        players = [self.connect() for _ in range(3)]
        sockets = [self.enterContext(port.accept()[0]).fileno() for _ in players]

        def connection(index: int, service: str, protocol: object) -> dict[str, object]:
            return {
                "service": service, "socket": sockets[index], "address": "127.0.0.1", "deadline": NEVER,
                "counts_as_player": 1, "unsent": "", "protocol": protocol, "from_another_release": "is skipped",
            }

        by_telnet = {
            "reader": {"typing": {"line": "abili"}, "state": 0},
            "options": {"86": 2},
            "compressor": {"checksum": 1, "has_begun": 1},
            "terminal": {"name": "Mudlet", "width": 147, "is_utf8": 1},
            "session": {
                "character": ann, "name": "Ann", "has_account": 1, "cut_off_at": NEVER,
                "inbox": {"items": [b"\0census"]}, "outbox": {"items": [b"\0Owed."]},
            },
        }
        by_browser = {
            "websocket": {"may_read": 1, "may_write": 1, "unfinished": frame("aga", 0x01)},
            "session": {"character": guest, "name": "Guest1", "guest_number": 1, "cut_off_at": NEVER},
        }
        outside = {
            "session": {
                "errand": 1, "errand_subject": "ann", "owes_prompt": 0, "cut_off_at": NEVER,
                "question": {"text": "Password: ", "is_secret": 1},
            },
        }
        with open(os.memfd_create("handover"), "wb", buffering=0) as file, self.server.log_file.open("ab") as log:
            file.write(packed({
                "online": [{"entity": ann}, {"entity": guest}],
                "conversations": [{"actor": {"entity": guest}, "last": {"line": "paint"}}],
                "server": {"started": 1, "sessions": {"roster": {"spare_guest_numbers": []}}},
                "ports": [{"service": "listening", "socket": port.fileno()}],
                "connections": [
                    connection(0, "listening", by_telnet), connection(1, "web", by_browser),
                    connection(2, "listening", outside),
                ],
                "descriptors": [port.fileno(), *sockets],
            }))
            self.server.process = subprocess.Popen(
                [ILK, "serve", WORLD, "--port", "0", "--web-port", "0"], cwd=self.folder, stderr=log,
                env={**os.environ, "ILK_UPGRADE": str(file.fileno())}, pass_fds=[file.fileno(), port.fileno(), *sockets]
            )

        stream, heard = zlib.decompressobj(), b""
        stream.decompress(b"\x48\x0D")
        players[0].send("ties\r\n")
        while b"Mudlet" not in heard:
            heard += stream.decompress(players[0].read() or self.fail(self.server.log()))
        self.assertRegex(heard.decode(errors="ignore"), r"(?s)Owed\..*2 online.*abilities: player.*147")
        players[1].send(frame("in", 0x80))
        players[1].expect("orange")
        players[2].type("look", "Wrong password.")
        self.join().type("who", "Guest2")
