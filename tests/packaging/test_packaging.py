"""What is installed works from anywhere, and what describes the program agrees with it."""

import json
import os
import pwd
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from contextlib import closing
from pathlib import Path

from harness import ILK, PASSWORD, PATIENCE, ROOT, Player, Server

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
        advice = output_of(ilk, "new", "Ann's world", folder=home).splitlines()
        self.assertIn(" 0 failed", output_of(ilk, *shlex.split(advice[2])[1:], folder=home))

        server = Server(home, "--web-port", "0", world=prefix / "share/ilk/worlds/saltmarsh", program=ilk)
        self.addCleanup(server.stop)
        with closing(Player(server.port)) as player, closing(Player(server.web_port)) as browser:
            player.type("guest", "Exits")
            browser.type("GET / HTTP/1.1\r\nHost: localhost\r\n", "</html>")

        for name in ("share/man/man1/ilk.1", "share/bash-completion/completions/ilk", "share/doc/ilk/README.md"):
            self.assertTrue((prefix / name).is_file(), name)
        for page in (prefix / "share/doc/ilk/README.md", prefix / "share/doc/ilk/docs/packages.md"):
            for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
                self.assertTrue((page.parent / link).is_file(), link)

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
        for needed in ("libsodium", "tzdata"):
            self.assertIn(needed, output_of("dpkg-deb", "--field", package, "Depends"))
        output_of("dpkg-deb", "--extract", package, self.folder / "root")
        self.try_as_a_newcomer(self.folder / "root" / "usr")


class ServiceTest(unittest.TestCase):
    """Runs the unit's own command lines on an install, as a user who can write nowhere but the state folder."""

    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.root.chmod(0o755)
        output_of("cmake", "--install", BUILD, "--prefix", self.root / "usr")
        self.world, self.state = self.root / "srv/ilk/mine", self.root / "var/lib/ilk/mine"
        output_of(ILK, "new", self.world)
        self.state.mkdir(0o700, parents=True)
        self.user = pwd.getpwnam("nobody").pw_uid if os.getuid() == 0 else None
        os.chown(self.state, self.user or -1, -1)
        # As after `sudo -u` in someone's home, the user cannot even enter the current folder.
        self.here = self.root / "private"
        self.here.mkdir(0o700)

    def start(self, key: str) -> subprocess.Popen[str]:
        [line] = re.findall(f"^{key}=(.*)", (PACKAGING / "ilk@.service").read_text(), re.MULTILINE)
        for mark, text in (("/srv", f"{self.root}/srv"), ("%S", f"{self.root}/var/lib"), ("%i", "mine")):
            line = line.replace(mark, text)
        process = subprocess.Popen(
            shlex.split(line.replace("$OPTIONS", "--port 0")), cwd=self.here, user=self.user, group=self.user,
            env={"PATH": f"{self.root}/usr/bin:/usr/bin:/bin"},
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def test_it_serves_reloads_and_stops(self) -> None:
        server = self.start("ExecStart")
        assert server.stdout is not None
        announced = server.stdout.readline() or self.fail(server.communicate()[1])
        with closing(Player(int(announced.rpartition(":")[2]))) as player:
            player.type(f"create ann {PASSWORD}", "Exits")
            (self.world / "more.ilk").write_text('atom hum is verb\n<hum>: send(actor, "You hum.")\n')
            installed = self.root / "usr/bin/ilk"
            Path(shutil.copy(installed, self.root / "new")).replace(installed)
            self.assertRegex("".join(self.start("ExecReload").communicate()), r"\AUpgraded, .*\n\Z")
            self.assertEqual(Path(f"/proc/{server.pid}/exe").readlink(), installed)
            player.type("hum", "You hum.")

            self.world.parent.chmod(0)
            refused = self.start("ExecReload")
            self.assertRegex(refused.communicate()[1], "upgrade refused: .*Permission denied")
            self.assertEqual(refused.returncode, 1)
            self.world.parent.chmod(0o755)

            server.terminate()
            self.assertIn("shutting down", player.rest())
        self.assertEqual(server.wait(PATIENCE), 0)

        (self.state / "world.db").chmod(0o400)
        self.assertIn("give it to the user that the server runs as", self.start("ExecStart").communicate()[1])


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

    def test_the_grammar_colours_every_keyword(self) -> None:
        [listed] = re.findall(r"> keywords\{(.*?)\}", (ROOT / "functions/syntax/lexer.hpp").read_text(), re.DOTALL)
        rules = json.loads((PACKAGING / "vscode/ilk.tmLanguage.json").read_text())["repository"]["code"]["patterns"]
        for keyword in json.loads(f"[{listed}]"):
            self.assertTrue(any(re.fullmatch(rule.get("match", ""), keyword) for rule in rules), keyword)
