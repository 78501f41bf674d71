"""Measures ilk beside its peers, and prints tables in Markdown. The program is $ILK, or build/ilk."""

import argparse
import fnmatch
import importlib
import subprocess
import sys
import time
from types import ModuleType

from processes import HERE, Failure
from results import Options, Result, Row, markdown


def load_sections() -> dict[str, ModuleType]:
    """Each file in rows/ is a section: its docstring, and its list ROWS."""
    return {file.stem: importlib.import_module(f"rows.{file.stem}") for file in sorted(HERE.glob("rows/[a-z]*.py"))}


def parse_arguments(sections: dict[str, ModuleType]) -> argparse.Namespace:
    listing = "\n".join(f"  {name}: {' '.join(row.name for row in part.ROWS)}" for name, part in sections.items())
    parser = argparse.ArgumentParser(
        "./run bench",
        description=__doc__,
        epilog=f"sections and their rows:\n{listing}\n\nexample:\n  ./run bench fib 'tick*' --no-peers",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("patterns", nargs="*", metavar="ROW", default=["*"], help="a row or section; * is any text")
    parser.add_argument("--no-peers", action="store_true", help="measure ilk alone")
    parser.add_argument("--repeats", type=int, default=3, metavar="N", help="take the least of N runs of ilk (3)")
    parser.add_argument("--seconds", type=float, default=2, metavar="S", help="of each run under load (2)")
    arguments = parser.parse_args()
    names = [*sections, *(row.name for section in sections.values() for row in section.ROWS)]
    for pattern in arguments.patterns:
        if not fnmatch.filter(names, pattern):
            parser.error(f"no row or section is called {pattern}; --help lists them")
    return arguments


def measure(row: Row, options: Options) -> list[Result]:
    """Shows the results as they come. A row that fails has none."""
    start = time.monotonic()
    try:
        results = list(row.measure(options))
    except (Failure, AssertionError, OSError, subprocess.SubprocessError) as failure:
        print(f"{row.name}: FAILED: {failure}", file=sys.stderr)
        return []
    for result in results:
        print(f"{row.name} [{time.monotonic() - start:.0f} s]:", *result.cells().values(), sep="  ", file=sys.stderr)
    return results


def main() -> int:
    sections = load_sections()
    arguments = parse_arguments(sections)

    def is_wanted(*names: str) -> bool:
        return any(fnmatch.filter(names, pattern) for pattern in arguments.patterns)

    chosen = {name: [row for row in part.ROWS if is_wanted(name, row.name)] for name, part in sections.items()}
    names = [row.name for rows in chosen.values() for row in rows]
    options = Options(names, not arguments.no_peers, max(1, arguments.repeats), arguments.seconds)
    measured = {name: {row.name: measure(row, options) for row in rows} for name, rows in chosen.items() if rows}

    for name, rows in measured.items():
        results = [result for of_row in rows.values() for result in of_row]
        print(f"\n## {name.capitalize()}\n\n{str(sections[name].__doc__).strip()}\n\n{markdown(results)}", end="")
    failed = [name for rows in measured.values() for name, results in rows.items() if not results]
    if failed:
        print(f"\n**Failed:** {', '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
