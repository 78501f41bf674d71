"""Servers on loopback, each in a folder of its own, and the load driver that plays on them."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import harness
from processes import ILK, PATIENCE, Console, Failure, scratch

UNLIMITED = ["--guests", "20000", "--max-per-address", "0", "--command-rate", "0"]
AS_GUEST = ["--login", "=>guest"]
TINYMUX = Path("/usr/lib/tinymux/game/bin")
TINYMUX_SETTINGS = """
ip_address 127.0.0.1
hostnames no
command_quota_increment 100000000
command_quota_max 100000000
pcreate_per_hour 1000000
starting_money 10000
"""


@dataclass
class Address:
    pid: int
    port: int


def mudload(server: Address, *options: str | float, commands: Sequence[str] = ()) -> dict[str, float]:
    """The figures of one run; telnet/options.hpp lists the options. An unanswered command is a failure."""
    line = [ILK.with_name("mudload"), "--port", server.port, "--pid", server.pid, *options]
    line += [word for command in commands for word in ("--command", command)]
    done = subprocess.run([str(word) for word in line], capture_output=True, text=True, timeout=2 * PATIENCE)
    if done.returncode != 0:
        raise Failure(f"mudload: {done.stderr}{done.stdout}")
    figures: dict[str, float] = json.loads(done.stdout)
    return figures


def address_of(server: harness.Server) -> Address:
    return Address(server.process.pid, server.port)


def console_of(server: harness.Server) -> Console:
    return Console("--state", server.log_file.parent / "state")


def script_errors(server: harness.Server) -> list[str]:
    return list(dict.fromkeys(re.findall(r"\berror: .*", server.log())))


@contextmanager
def served(files: Mapping[str, str], *options: str) -> Iterator[harness.Server]:
    """`ilk serve` on a new world of these files, with saving on. A script's error is a failure."""
    with scratch({f"world/{name}": text for name, text in files.items()}) as folder:
        server = harness.Server(folder, "--state", "state", *UNLIMITED, *options, world=folder / "world")
        try:
            yield server
            if errors := script_errors(server):
                raise Failure(errors[0])
        finally:
            server.process.kill()
            server.process.wait()


def free_port() -> int:
    """For a peer that cannot pick its own."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


def until_listening(port: int) -> None:
    harness.eventually(lambda: f"0100007F:{port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text())


@contextmanager
def floor() -> Iterator[Address]:
    with subprocess.Popen([ILK.with_name("floor")], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            yield Address(process.pid, int(process.stdout.readline()))
        finally:
            process.kill()


@contextmanager
def tinymux() -> Iterator[Address]:
    """A new game from the starter database of Debian's package, with its throttles lifted."""
    port = free_port()
    with scratch() as folder:
        shutil.copytree("/usr/share/tinymux/game", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("bin"))
        # bin/slave, which would look addresses up, is left out.
        (folder / "bin").mkdir()
        (folder / "bin" / "stubslave").symlink_to(TINYMUX / "stubslave")
        settings = [line for line in (folder / "netmux.conf").read_text().splitlines() if not line.startswith("port ")]
        (folder / "bench.conf").write_text("\n".join([*settings, f"port {port}", TINYMUX_SETTINGS]))
        with subprocess.Popen(
            [TINYMUX / "netmux", "-c", "bench.conf", "-p", "netmux.pid", "-e", "."],
            cwd=folder,
            env={"LD_LIBRARY_PATH": str(TINYMUX)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            try:
                until_listening(port)
                yield Address(process.pid, port)
            finally:
                # With its helper; and SIGTERM can leave it spinning while many clients are leaving.
                os.killpg(process.pid, signal.SIGKILL)


def disk_sync_ms() -> float:
    """The median time for a small append to reach the disk that the servers use."""
    times = []
    with scratch() as folder, open(folder / "probe", "wb", buffering=0) as file:
        for _ in range(31):
            start = time.monotonic()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            times.append(time.monotonic() - start)
    return 1e3 * sorted(times)[len(times) // 2]
