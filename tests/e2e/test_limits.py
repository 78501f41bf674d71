"""No one stalls the rest: each limit of docs/running.md that shows on a socket."""

import re
import resource
import socket
import subprocess
import time
from pathlib import Path

from harness import ILK, PATIENCE, PROMPT, WORLD, Player, ServerTest, eventually


class Limits(ServerTest):
    def test_a_long_line_is_refused_and_the_next_is_heard(self) -> None:
        self.serve()
        player = self.join()
        player.type("say " + "x" * 1_000_000, "the limit is 8192 bytes")
        player.type("paint", "orange")

    def test_a_paste_is_slowed_but_not_lost(self) -> None:
        self.serve("--command-rate", "100")
        paster, other = self.join(), self.join()
        start = time.monotonic()
        paster.send("".join(f"say line {n} {'x' * 500}\r\n" for n in range(200)))
        heard = other.expect("line 199 ")
        self.assertEqual(re.findall(r"line (\d+)", heard), [str(n) for n in range(200)])
        self.assertGreater(time.monotonic() - start, 0.9)  # a busy machine only adds to it

    def test_a_string_of_runaway_commands_does_not_hold_up_another_player(self) -> None:
        self.serve("--command-rate", "0")
        spinner, other = self.join(), self.join()
        spinner.type("spin\r\n" * 10_000 + "say done", "went wrong")
        self.assertNotIn("done", other.type("paint", "orange"))

    def test_connections_are_limited_by_address_and_in_all(self) -> None:
        self.serve("--max-per-address", "2", "--max-connections", "3")
        first, _ = self.join(), self.join()
        self.assertIn("from your address: the limit is 2", self.connect().rest())
        self.join(source="127.0.0.2")
        self.assertIn("its limit is 3 connections", self.connect("127.0.0.3").rest())
        first.close()
        eventually(lambda: b"limit" not in self.connect().read())

    def test_the_login_has_a_time_limit_and_play_has_none(self) -> None:
        self.serve("--login-seconds", "2")
        player = self.join()
        self.assertIn("too long to log in", self.connect().rest())
        player.type("paint", "orange")

    def test_a_client_that_never_reads_is_dropped(self) -> None:
        self.serve("--command-rate", "0")
        self.join()
        reader = self.join()
        eventually(lambda: "1 online" in reader.type("gush\r\ncensus", "online."))

    def test_what_others_send_never_disconnects_a_player_who_is_behind_in_reading(self) -> None:
        self.serve("--command-rate", "0")
        behind, gusher = self.join(), self.join()
        for _ in range(40):
            gusher.type("gush\r\ncensus", "online.")
            gusher.unread = b""
            behind.read()
        self.assertIn("left out", behind.type("paint", "orange"))

    def test_a_slow_reader_of_its_own_replies_loses_none(self) -> None:
        self.serve("--command-rate", "0")
        player = self.join()
        player.send("gush\r\n" * 30)
        player.socket.shutdown(socket.SHUT_WR)
        self.connect().expect(PROMPT)
        self.assertGreaterEqual(player.rest().count("x"), 30 * 500_000)

    def test_running_out_of_descriptors_is_survived(self) -> None:
        self.serve("--max-per-address", "0")
        player = self.join()
        pid = self.server.process.pid
        usual = resource.prlimit(pid, resource.RLIMIT_NOFILE)
        resource.prlimit(pid, resource.RLIMIT_NOFILE, (len(list(Path(f"/proc/{pid}/fd").iterdir())) + 5, usual[1]))
        crowd = [self.connect() for _ in range(30)]
        eventually(lambda: "cannot accept connections for now" in self.server.log())
        player.type("paint", "orange")
        for visitor in crowd[:-1]:
            visitor.close()
        crowd[-1].type("guest", "Great Hall")
        resource.prlimit(pid, resource.RLIMIT_NOFILE, usual)

    def test_a_log_that_no_one_reads_stalls_nothing(self) -> None:
        command = [str(ILK), "serve", str(WORLD), "--port", "0", "--command-rate", "0", "--steps", "10000"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, cwd=self.folder) as server:
            try:
                assert server.stdout is not None
                player = Player(int(server.stdout.readline().rpartition(b":")[2]))
                self.addCleanup(player.close)
                player.type("guest\r\n" + "spin\r\n" * 2000 + "paint", "orange")
            finally:
                server.terminate()
            self.assertEqual(server.wait(PATIENCE), 0)

    def test_ten_thousand_idle_connections_cost_under_4_kb_each(self) -> None:
        count = 10_000
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if most < count + 100:
            self.skipTest(f"only {most} files may be open")
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        self.serve("--max-per-address", "0", "--login-seconds", "0")
        self.join()
        before = self.server.memory().resident
        crowd = []
        for n in range(count):
            crowd.append(self.connect(f"127.0.0.{1 + n % 200}"))
            crowd[-1].expect(PROMPT)
        if not self.server.is_sanitized():
            self.assertLess((self.server.memory().resident - before) / count, 4096)
        crowd[0].type("guest", "Great Hall")
