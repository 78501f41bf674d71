"""editing.py FILE: how long `ilk lsp` takes to report an error after an edit to that file. $ILK names the program.

Each edit adds a wrong name to a file that is right, after a random pause, so some fall in the middle of a full check.
"""

import random
import statistics
import sys
import time
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1] / folder) for folder in ("e2e", "editors")]

from client import Editor  # noqa: E402


def processor_seconds(editor: Editor) -> float:
    return int(Path(f"/proc/{editor.process.pid}/schedstat").read_text().split()[0]) / 1e9


def with_slip(text: str, file: Path, name: str) -> str:
    if file.suffix == ".json":
        return text.replace("{", f'{{"forget": "<{name} any>",', 1)
    return f"{text}\n<created room>: {name}\n"


def main(file: Path) -> None:
    editor = Editor(None)
    text = editor.text_of(file)
    waits: list[tuple[float, float]] = []
    for number in range(31):
        before = time.monotonic(), processor_seconds(editor)
        problems = editor.show(file, with_slip(text, file, f"slip{number}"))
        waits.append((time.monotonic() - before[0], processor_seconds(editor) - before[1]))
        assert any(f"slip{number}" in problem["message"] for problem in problems), problems
        editor.show(file, text)
        time.sleep(random.Random(number).uniform(0.05, 2))
    editor.close()
    for label, (first, *rest) in zip(("waited", "processor"), zip(*waits)):
        print(f"{label}: to open {first * 1000:.0f} ms; after an edit, median {statistics.median(rest) * 1000:.0f} ms, "
              f"worst {max(rest) * 1000:.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
