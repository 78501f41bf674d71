"""What an operator does about players, from the console of a running server."""

import re

from harness import DO, GMCP, IAC, ILK, PASSWORD, WORLD, ServerTest, eventually, subnegotiation


class Moderation(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.serve()
        self.ann = self.join(f"create ann {PASSWORD}")

    def restart(self) -> None:
        self.server.process.kill()
        self.server.process.wait()
        self.serve()

    def test_who_and_kick(self) -> None:
        self.join(source="127.0.0.2")
        self.assertRegex(self.console("who"), r"Ann +#\d+ +player +127.0.0.1 .*\nGuest1 .*127.0.0.2 .*\n2 playing")
        self.console("kick ANN for singing")
        self.assertIn("disconnected you: for singing", self.ann.rest())
        self.assertIn('no one named "ann" is connected', self.console_error("kick ann"))

    def test_a_banned_account_stays_out_until_it_is_unbanned(self) -> None:
        self.console("ban ann")
        self.assertIn("You are banned", self.ann.rest())
        self.restart()
        self.connect().type(f"connect ann {PASSWORD}", "That account is banned.")
        self.assertEqual(self.console("ban"), "banned: Ann")
        self.console("unban ann")
        self.join(f"connect ann {PASSWORD}")
        self.assertIn("not banned", self.console_error("unban ann"))

    def test_a_guest_is_banned_by_address(self) -> None:
        guest = self.join(source="127.0.0.2")
        self.assertIn("Guest1 is a guest from 127.0.0.2", self.console_error("ban guest1"))
        self.console("ban 127.0.0.2")
        self.assertIn("You are banned", guest.rest())
        self.ann.type("paint", "orange")
        self.restart()
        self.assertIn("Your address is banned", self.connect("127.0.0.2").rest())
        self.console("unban 127.0.0.2")
        self.join(source="127.0.0.2")

    def test_an_admin_runs_code_in_the_game_within_the_limits(self) -> None:
        self.assertIn("player, builder or admin", self.console_error("grant ann king"))
        self.console("grant ann admin")
        self.restart()
        ann = self.join(f"connect ann {PASSWORD}")
        ann.type('@ do print("printed"); 6 * 7 end', "printed\r\n42\r\n")
        ann.type("@ while true do nil end", "error: ")
        ann.type("@ password ann hush-hush", "changed")
        for botched in ("pasword ann hush-hush", "reset ann hush-hush", 'passwd("ann", "hush-hush")'):
            ann.type(f"@ {botched}", "error: ")
        self.assertIn("Ann typed: @ while true", self.server.log())
        self.assertNotIn("hush-hush", self.server.log())
        ann.type("@ grant ann builder", "Your role is now builder.")
        self.assertNotIn("42", ann.type("@ 6 * 7\r\nabilities", "abilities: builder"))

    def test_a_password_is_reset(self) -> None:
        made_up = self.console("password ann").split()[-1]
        self.connect().type(f"connect ann {PASSWORD}", "Wrong password.")
        self.join(f"connect ann {made_up}")
        self.assertNotIn(made_up, self.server.log())
        self.assertIn("no account named bob", self.console_error("password bob"))

    def test_a_reset_is_on_disk_when_it_is_answered(self) -> None:
        self.console("grant ann admin", "password ann from the console")
        self.restart()
        self.join("connect ann from the console").type("@ password ann from the game", "changed")
        self.restart()
        self.join("connect ann from the game")

    def test_a_reset_closes_the_connection_even_in_the_middle_of_a_change(self) -> None:
        self.ann.type(f"@password\r\n{PASSWORD}", "New password: ")
        self.console("password ann given back")
        self.assertIn("reset your password", self.ann.rest())
        self.join("connect ann given back")

    def test_a_ban_keeps_its_reason(self) -> None:
        self.console("kick ann", "ban ann for singing", "ban 127.0.0.2 for humming")
        self.restart()
        self.connect().type(f"connect ann {PASSWORD}", "That account is banned: for singing")
        self.assertIn("banned from this game: for humming", self.connect("127.0.0.2").rest())
        self.assertEqual(self.console("ban"), "banned: 127.0.0.2 (for humming)\nbanned: Ann (for singing)")

    def test_each_use_of_power_is_logged_with_its_author(self) -> None:
        self.join(f"create bob {PASSWORD}")
        self.console("grant ann admin")
        for entry, reply in (("kick bob noise", "disconnected"), ("ban bob more", "banned"), ("unban bob", "longer")):
            self.ann.type(f"@ {entry}", reply)
        self.console("ban 127.0.0.9", "password bob hush-hush")
        for line in (
            "the console granted Ann the role admin", "Ann kicked Bob (noise)", "Ann banned Bob (more)",
            "Ann unbanned bob", "the console banned 127.0.0.9", "the console reset Bob's password",
        ):
            self.assertIn(line, self.server.log())

    def test_an_account_is_deleted_with_its_character(self) -> None:
        waiting = self.connect()
        waiting.type("ann", "Password: ")
        self.assertIn("no account named bob", self.console_error("delete account bob"))
        self.assertIn("delete account NAME", self.console_error("delete ann"))
        self.console("delete account ANN")
        self.assertIn("has been deleted", self.ann.rest())
        waiting.type(PASSWORD, "Wrong password.")
        self.restart()
        self.assertEqual(self.console("accounts", "len(all(player))"), "0 accounts\n0")
        self.join("create ann another one")

    def test_pings_leave_the_idle_time_alone(self) -> None:
        self.ann.send(IAC + DO + GMCP)

        def is_idle_after_a_ping() -> bool:
            self.ann.send(subnegotiation(GMCP, b"Core.Ping"))
            self.ann.expect("Core.Ping")
            return re.search(r"idle ([2-9]|\d\d+)s", self.console("who")) is not None

        eventually(is_idle_after_a_ping)

    def test_a_paste_into_the_console_is_so_many_entries(self) -> None:
        self.join(f"create bob {PASSWORD}")
        console = self.terminal(str(ILK), "console", "--state", str(self.state))
        console.expect("ilk> ")
        console.type("\x1b[200~password Ann\rgrant Bob admin\rdo\r6 * 7\rend\r\x1b[201~", "Ann's password is now ")
        console.expect("Bob's role is now admin")
        console.expect("42")
        play = self.terminal(str(ILK), "play", str(WORLD))
        play.expect("> ")
        play.type("\x1b[200~take lantern\nnorth\x1b[201~", "You take the lantern.")
        play.expect("Cobbles")

    def test_a_password_stays_out_of_the_consoles_history(self) -> None:
        console = self.terminal(str(ILK), "console", "--state", str(self.state))
        console.expect("ilk> ")
        console.type("Password ann hush-hush", "changed")
        console.type("pasword ann hush-hush", "error: ")
        console.type("6 * 7\rquit", "42")
        console.rest()
        self.assertEqual((self.folder / ".ilk_history").read_text(), "6 * 7\nquit\n")
