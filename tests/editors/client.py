"""A small client of the Language Server Protocol, which counts in UTF-16 as an editor does."""

import json
import select
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from harness import ILK, PATIENCE


def position_in(text: str, offset: int) -> dict[str, int]:
    lines = text[:offset].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_in(text: str, position: dict[str, int]) -> int:
    lines = text.split("\n")
    before = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le")
    return sum(len(line) + 1 for line in lines[: position["line"]]) + len(before)


def path_of(uri: str) -> Path:
    return Path(unquote(uri.removeprefix("file://")))


class Editor:
    def __init__(self, root: Path | None, capabilities: Any = None) -> None:
        self.process = subprocess.Popen([ILK, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.texts: dict[Path, str] = {}
        self.problems: dict[Path, Any] = {}
        self.unread = b""
        self.count = 0
        parameters = {"rootUri": root and root.as_uri(), "capabilities": capabilities or {}}
        self.capabilities = self.ask("initialize", parameters)["result"]["capabilities"]
        self.tell("initialized", {})

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def write(self, body: bytes) -> None:
        assert self.process.stdin
        data = b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        while data:
            data = data[self.process.stdin.write(data) :]

    def tell(self, method: str, parameters: Any, **more: int) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more}).encode())

    def read(self) -> Any:
        assert self.process.stdout
        while True:
            header, found, rest = self.unread.partition(b"\r\n\r\n")
            if found and len(rest) >= (size := int(header.split()[1])):
                break
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "the server says nothing"
            more = self.process.stdout.read(1 << 20)
            assert more, "the server has ended"
            self.unread += more
        message, self.unread = json.loads(rest[:size]), rest[size:]
        if message.get("method") == "textDocument/publishDiagnostics":
            self.problems[path_of(message["params"]["uri"])] = message["params"]["diagnostics"]
        return message

    def ask(self, method: str, parameters: Any) -> Any:
        self.count += 1
        self.tell(method, parameters, id=self.count)
        while (message := self.read()).get("id") != self.count:
            pass
        return message

    def text_of(self, file: Path) -> str:
        return self.texts[file] if file in self.texts else file.read_bytes().decode("utf-8-sig")

    def show(self, file: Path, text: str | None = None) -> Any:
        """Opens or changes a file without saving it, and gives its problems."""
        self.count += 1
        text = self.text_of(file) if text is None else text
        document = {"uri": file.as_uri(), "version": self.count}
        if file in self.texts:
            self.tell("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})
        else:
            self.tell("textDocument/didOpen", {"textDocument": {**document, "languageId": "ilk", "text": text}})
        self.texts[file] = text
        while self.read().get("params", {}).get("version") != self.count:
            pass
        return self.problems[file]

    def at(self, method: str, file: Path, marked: str, **more: Any) -> Any:
        """Asks about the place that `|` marks in a quotation from the file."""
        text = self.text_of(file)
        position = position_in(text, text.index(marked.replace("|", "")) + marked.index("|"))
        parameters = {"textDocument": {"uri": file.as_uri()}, "position": position, **more}
        answer = self.ask(f"textDocument/{method}", parameters)
        return answer["result"] if "result" in answer else answer["error"]["message"]

    def quote(self, file: Path, span: Any) -> str:
        text = self.text_of(file)
        return text[offset_in(text, span["start"]) : offset_in(text, span["end"])]

    def edited(self, file: Path, edits: Any) -> str:
        text = original = self.text_of(file)
        for edit in sorted(edits, key=lambda edit: -offset_in(original, edit["range"]["start"])):
            start, end = (offset_in(original, edit["range"][side]) for side in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        return text
