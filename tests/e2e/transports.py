"""Players who come by TLS, with MCCP2, or by WebSocket."""

import ssl
import zlib
from collections.abc import Callable

from harness import DO, IAC, MCCP2, Player, as_bytes, subnegotiation


class TlsPlayer(Player):
    def __init__(self, port: int, certificate: str) -> None:
        super().__init__(port)
        self.socket = ssl.create_default_context(cafile=certificate).wrap_socket(
            self.socket, server_hostname="localhost"
        )

    def read(self) -> bytes:
        return self.socket.recv(1 << 16)


class CompressedPlayer(Player):
    inflate: Callable[[bytes], bytes] = bytes

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.send(IAC + DO + MCCP2)
        self.expect(subnegotiation(MCCP2, b""))
        self.stream = zlib.decompressobj()
        self.inflate = self.stream.decompress
        self.unread = self.inflate(self.unread)

    def read(self) -> bytes:
        while more := super().read():
            if text := self.inflate(more):
                return text
        return b""


def frame(payload: str | bytes, first_byte: int = 0x81) -> bytes:
    """Of under 126 bytes; by default a whole text message."""
    return bytes([first_byte, 0x80 + len(as_bytes(payload)), 0, 0, 0, 0]) + as_bytes(payload)


class WebPlayer(Player):
    """Frames from a server are not masked, so a reply's last word can be awaited in the raw bytes."""

    def __init__(self, port: int, certificate: str = "", path: str = "/play") -> None:
        super().__init__(port)
        if certificate:
            context = ssl.create_default_context(cafile=certificate)
            self.socket = context.wrap_socket(self.socket, server_hostname="localhost")
        self.send(
            f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n\r\n"
        )
        self.expect("101 Switching")

    def read(self) -> bytes:
        return self.socket.recv(1 << 16)

    def type(self, line: str, until: str | bytes) -> str:
        self.send(frame(line))
        return self.expect(until)
