"""A made-up world the size of tbaMUD: CPU time to import it, and to start it with its resets."""

import re
from pathlib import Path

import circle_world
from processes import Console, cpu_seconds, expect, run_ilk, scratch
from results import Figure, Options, Result, Row, growth_row


def imported(report: str, part: str) -> str:
    return str(re.findall(rf"^{part} +\d+ +(\d+)", report, re.MULTILINE)[0])


def start(world: Path, files: dict[str, str]) -> tuple[float, int]:
    """CPU seconds until the world answers, and the most bytes that it has held by then."""
    resets = "".join(text for name, text in files.items() if name.endswith(".zon"))
    with Console(world) as console:
        console.type("")
        seconds = cpu_seconds(console.pid)
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{console.pid}/status").read_text())[0]
        expect("the resets", console.type("len(all(mobile))")[0], resets.count("\nM "))
    return seconds, int(peak) * 1024


def import_and_start(zones: int) -> tuple[float, float, int]:
    files = circle_world.world_files(zones)
    with scratch(files) as folder:
        seconds, report = run_ilk("import", "circle", folder, folder / "out")
        rooms = sum(circle_world.share(circle_world.ROOMS, zone + 1) for zone in range(zones))
        expect("the import", imported(report, "rooms"), rooms)
        return seconds, *start(folder / "out", files)


def measure(options: Options) -> list[Result]:
    runs = [import_and_start(circle_world.ZONES) for _ in range(options.repeats)]
    importing, starting, peak = (min(run[i] for run in runs) for i in range(3))
    return [
        Figure("import a world the size of tbaMUD", "s", importing, at_most=2),
        Figure("start it, with its resets", "s", starting, at_most=1),
        Figure("its peak memory", "MB", peak / 1e6, at_most=100),
    ]


ROWS = [
    Row("import", measure),
    growth_row("import_growth", "import and start n zones", 40, lambda zones: sum(import_and_start(zones)[:2])),
]
