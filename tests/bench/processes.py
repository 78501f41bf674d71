"""Running ilk as its users do, and reading what that cost from the kernel."""

import ctypes
import os
import re
import resource
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
ILK = Path(os.environ.get("ILK", ROOT / "build" / "ilk")).resolve()
PATIENCE = 120  # seconds that any one step may take


class Failure(Exception):
    """The work was not done, or gave a wrong answer, so there is no figure."""


def expect(what: str, given: object, wanted: object) -> None:
    if str(given) != str(wanted):
        raise Failure(f"{what} gave {str(given)[:200]}, not {wanted}")


def cpu_seconds(pid: int) -> float:
    """Of all its threads, user and system, not rounded to ticks."""
    time.sleep(0.011)  # the kernel brings a running thread's clock up to date only at a tick, which may be 10 ms away
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise Failure(f"process {pid} has ended")
    return time.clock_gettime(clock.value)


def resident_bytes(pid: int) -> int:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()


@contextmanager
def scratch(files: Mapping[str, str] = {}) -> Iterator[Path]:
    """A folder with these files. It is beside the program, since /tmp may be in memory, where syncs are free."""
    with tempfile.TemporaryDirectory(prefix="bench", dir=ILK.parent) as folder:
        for name, text in files.items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
        yield Path(folder)


def run_ilk(*arguments: str | Path, typed: str = "") -> tuple[float, str]:
    """Runs a command to its end, and gives its CPU seconds and its output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([ILK, *arguments], input=typed, capture_output=True, text=True, timeout=PATIENCE)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != 0:
        raise Failure(f"ilk {arguments[0]} failed: {done.stderr[:500]}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout


class Console:
    """`ilk console` on a pipe. Use it in a `with`."""

    END = '"end of entries"'

    def __init__(self, *arguments: str | Path) -> None:
        self.process = subprocess.Popen(
            [ILK, "console", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.pid = self.process.pid

    def __enter__(self) -> "Console":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.communicate()

    def type(self, entries: str) -> list[str]:
        """Gives the lines printed, once all the entries have run."""
        assert self.process.stdin and self.process.stdout
        watchdog = threading.Timer(PATIENCE, self.process.kill)
        # On a thread, since neither pipe could hold all of a long exchange.
        typed = f"{entries}\n{self.END}\n".encode()
        typist = threading.Thread(target=os.write, args=(self.process.stdin.fileno(), typed))
        watchdog.start()
        typist.start()
        lines = []
        while (line := self.process.stdout.readline()) not in ("", self.END + "\n"):
            lines.append(line.rstrip("\n"))
        watchdog.cancel()
        errors = [printed for printed in lines if re.search(r"(^|: )error: ", printed)]
        if errors or not line:
            raise Failure(errors[0][:500] if errors else f"the console ended, or passed {PATIENCE} s: {lines[-3:]}")
        return lines

    def time(self, entries: str) -> tuple[float, list[str]]:
        """Also gives the CPU seconds that they took."""
        self.type("")
        before = cpu_seconds(self.pid)
        lines = self.type(entries)
        return cpu_seconds(self.pid) - before, lines
