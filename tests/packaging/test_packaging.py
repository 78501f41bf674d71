"""What is installed works from anywhere, and what describes the program agrees with it."""

import json
import re
import shutil
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from harness import ILK, ROOT, Player, Server

BUILD = ILK.parent
PACKAGING = ROOT / "packaging"


def output_of(*command: str | Path, folder: Path = BUILD) -> str:
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def commands(*path: str) -> dict[tuple[str, ...], set[str]]:
    """Every command, from `ilk` itself down, with its long options."""
    above, _, below = output_of(ILK, *path, "--help").partition("Subcommands:\n")
    found = {path: set(re.findall(r"^  (?:-\w,)?(--[\w-]+)", above, re.MULTILINE))}
    for name in re.findall(r"^  (\w+)", below.split("\n\n")[0], re.MULTILINE):
        found |= commands(*path, name)
    return found


class InstallTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def try_as_a_newcomer(self, prefix: Path) -> None:
        home = self.folder / "home"
        home.mkdir()
        ilk = home / "link"
        ilk.symlink_to(prefix / "bin" / "ilk")
        output_of(ilk, "new", "mine", folder=home)
        self.assertIn(" 0 failed", output_of(ilk, "test", "mine", folder=home))

        server = Server(home, "--web-port", "0", world=prefix / "share/ilk/worlds/saltmarsh", program=ilk)
        self.addCleanup(server.stop)
        with closing(Player(server.port)) as player, closing(Player(server.web_port)) as browser:
            player.type("guest", "Exits")
            browser.type("GET / HTTP/1.1\r\nHost: localhost\r\n", "</html>")

        for name in ("share/man/man1/ilk.1", "share/bash-completion/completions/ilk", "share/doc/ilk/install.md"):
            self.assertTrue((prefix / name).is_file(), name)

        # So it was not the checkout's packages that served.
        shutil.rmtree(prefix / "share/ilk/stock")
        with self.assertRaisesRegex(AssertionError, "unknown package `stock`"):
            output_of(ilk, "check", "mine", folder=home)

    def test_an_install_works_after_it_is_moved(self) -> None:
        output_of("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.try_as_a_newcomer((self.folder / "first").rename(self.folder / "moved here"))

    @unittest.skipUnless(shutil.which("dpkg-deb"), "only a Debian system can make its packages")
    def test_the_debian_package_works_and_names_its_libraries(self) -> None:
        output_of("cpack", "-B", self.folder)
        [package] = self.folder.glob("ilk_*.deb")
        self.assertIn("libsodium", output_of("dpkg-deb", "--field", package, "Depends"))
        output_of("dpkg-deb", "--extract", package, self.folder / "root")
        self.try_as_a_newcomer(self.folder / "root" / "usr")


class DescriptionTest(unittest.TestCase):
    def complete(self, *words: str) -> set[str]:
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                    _ilk "$1" "${COMP_WORDS[-1]}"; echo "${COMPREPLY[@]}" """
        return set(output_of("bash", "-c", script, PACKAGING / "completion.bash", ILK, *words).split())

    def test_completion_offers_every_command_and_option(self) -> None:
        every = commands()
        self.assertIn("--port", every["serve",])
        for path, options in every.items():
            self.assertEqual(self.complete(*path, "-"), options)
            self.assertEqual(self.complete(*path, ""), {below[-1] for below in every if below and below[:-1] == path})
        self.assertEqual(self.complete("che"), {"check"})
        self.assertEqual(self.complete("check"), {"check"})
        self.assertEqual(self.complete("serve", "check", "--port", "1", "--web"), {"--web-port"})

    def test_the_man_page_has_every_command_and_option(self) -> None:
        page = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", BUILD / "packaging" / "ilk.1")
        self.assertNotIn("warning:", page)
        sections = dict(re.findall(r"^   ilk (\w[\w ]*)\n((?:\n|    .*\n)*)", page, re.MULTILINE))
        every = commands()
        for path in every.keys() - {below[:-1] for below in every}:
            for wanted in every[path] - {"--help"} | {"Example:"}:
                self.assertIn(wanted, sections[" ".join(path)])

    def test_the_service_uses_options_that_exist(self) -> None:
        calls = re.findall(r"^Exec.*\bilk (\w+)(.*)", (PACKAGING / "ilk@.service").read_text(), re.MULTILINE)
        self.assertEqual([name for name, _ in calls], ["serve", "console"])
        for name, rest in calls:
            self.assertLessEqual(set(re.findall(r"--[\w-]+", rest)), commands(name)[name,])

    def test_the_grammar_colours_every_keyword(self) -> None:
        [listed] = re.findall(r"> keywords\{(.*?)\}", (ROOT / "functions/syntax/lexer.cpp").read_text(), re.DOTALL)
        rules = json.loads((PACKAGING / "vscode/ilk.tmLanguage.json").read_text())["repository"]["code"]["patterns"]
        for keyword in json.loads(f"[{listed}]"):
            self.assertTrue(any(re.fullmatch(rule.get("match", ""), keyword) for rule in rules), keyword)
