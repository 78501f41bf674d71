"""Logging in: accounts, passwords and guests."""

import json
import time

from harness import (
    DO, DONT, ECHO, GMCP, IAC, PASSWORD, PROMPT, WILL, WONT, ServerTest, as_text, gmcp_in, subnegotiation,
)


class Accounts(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.serve("--guests", "2")

    def test_a_name_alone_is_asked_for_its_password_with_echo_off(self) -> None:
        player = self.connect()
        player.type("ann", IAC + WILL + ECHO + b"New password: ")
        player.type(PASSWORD, "Repeat the password: ")
        player.type(PASSWORD, IAC + WONT + ECHO)
        again = self.connect()
        again.type("ANN", IAC + WILL + ECHO + b"Password: ")
        again.type(PASSWORD, "Great Hall")

    def test_after_any_slip_the_password_is_asked_for_again_unseen(self) -> None:
        player = self.connect()
        self.assertIn("from 6 to 256", player.type("Bob", "New password: "))
        for slip, objection in (("secret11\r\nsecret12", "differ"), ("short", "from 6"), ("secret11\r\nBob", "differ")):
            said = player.type(slip, "New password: ")
            self.assertIn(objection, said)
            self.assertNotIn(as_text(IAC + WONT + ECHO), said)
        player.type("secret11\r\nsecret11", "Great Hall")
        player.type("@password", "Current password: ")
        self.assertNotIn(as_text(IAC + WONT + ECHO), player.type("secret12", "Current password: "))
        player.type("secret11", "New password: ")
        for start in ("Bob\r\nsecret12", "connect bob secret12"):
            again = self.connect()
            again.type(start, "Wrong password.")
            self.assertNotIn(as_text(IAC + WONT + ECHO), again.expect("Password: "))
            again.type("secret11", "Great Hall")

    def test_a_password_that_strays_onto_the_line_for_a_name_makes_no_account(self) -> None:
        self.join("create Bob secret11")
        for start in ("connect Bbo", "connect Bbo secret11", "B0b", "b"):
            player = self.connect()
            player.send(f"{start}\r\n" + "secret11\r\n" * 5 + "quit\r\n")
            self.assertNotIn("Great Hall", player.rest())
        player = self.connect()
        player.type("connect Bbo", IAC + WILL + ECHO)
        player.type("secret11", "No one has that name")
        player.type("Bob\r\nsecret11", "Great Hall")
        self.assertRegex(self.console("accounts"), r"\ABob +#\d+ +player +playing\n1 account\Z")

    def test_a_password_in_another_encoding_is_refused(self) -> None:
        player = self.connect()
        player.send("create Ivan пароль\r\n".encode("cp1251"))
        player.expect("not sent as UTF-8")
        player.type("create Ivan пароль", "Great Hall")
        other = self.connect()
        other.send("connect Ivan пароль\r\n".encode("cp1251"))
        other.expect("not sent as UTF-8")

    def test_help_leads_to_changing_a_password(self) -> None:
        self.connect().type("help password", "@password")
        self.join().type("help password", "@password")

    def test_a_guest_keeps_the_character(self) -> None:
        guest = self.join()
        guest.type("take lantern then north", "Yard")
        guest.type("create Guest5", "reserved")
        guest.type(f"create Gina\r\n{PASSWORD}\r\n{PASSWORD}", "You are now Gina")
        guest.type("abilities", "abilities: player")
        self.connect().type("guest", "You are Guest1.")
        self.server.process.kill()
        self.server.process.wait()
        self.serve()
        gina = self.connect()
        gina.type(f"connect gina {PASSWORD}", "Yard")
        gina.type("inventory", "lantern")
        gina.type("who", "Playing now: Gina.")

    def test_a_typed_slip_sends_no_verdict_to_the_client(self) -> None:
        player = self.connect()
        player.send(IAC + DO + GMCP + subnegotiation(GMCP, b'Core.Supports.Set ["Char.Login 1"]'))
        said = player.type(f"x\r\nconnect nobody {PASSWORD}\r\ncreate ann abc\r\ncreate ann {PASSWORD}", "Great Hall")
        self.assertEqual(gmcp_in(said, "Char.Login.Result"), [{"success": True}])

    def test_a_plain_request_for_mssp_is_answered(self) -> None:
        reply = self.connect().type("MSSP-REQUEST", "MSSP-REPLY-END\r\n")
        self.assertIn("\r\nMSSP-REPLY-START\r\nNAME\tworld\r\nPLAYERS\t0\r\n", reply)

    def test_late_answers_about_echo_are_not_answered(self) -> None:
        player = self.connect()
        player.type("ann\r\n\r\nann", "Never mind.")
        player.expect("New password: ")
        player.send(IAC + DO + ECHO + IAC + DONT + ECHO + IAC + DO + ECHO)
        self.assertNotIn("\x01", player.type(PASSWORD, "Repeat the password: "))

    def test_a_login_typed_in_the_game_does_not_reach_the_world(self) -> None:
        player, guest = self.join(f"create ann {PASSWORD}"), self.join()
        player.expect("Guest1 has entered")
        player.expect(PROMPT)
        for word in ("connect", "Create"):
            self.assertIn("already connected", player.type(f"{word} ann {PASSWORD}", PROMPT))
        self.assertIn("To log in, first quit", guest.type(f"connect ann {PASSWORD}", PROMPT))
        self.assertIn("already taken", guest.type(f"create ann {PASSWORD}", PROMPT))

    def test_nor_does_one_for_another_name_unless_the_world_has_that_verb(self) -> None:
        player, guest = self.join(f"create ann {PASSWORD}"), self.join()
        self.console('<input p:player line:text>: do print("the world heard {line}"); next() end')
        guest.type("create b hush-hush", "A name has")
        player.type("connect bob hush-hush", "already connected")
        player.type(" connect red to blue", "I don't know")
        player.type("create a better world", "I don't know")
        self.console("atom splice is verb", '<words splice>: ["connect"]')
        self.console('<splice t:text>: send(actor, "Spliced {t}.")')
        player.type("connect red to blue", "Spliced red to blue.")
        guest.type("connect ann", "Spliced ann.")
        guest.type("connect ann hush-hush", "To log in, first quit")
        self.console("<knows_verb any splice>: false")
        player.type("connect bob hush-hush", "already connected")
        self.assertIn("the world heard connect red", self.server.log())
        self.assertNotIn("hush-hush", self.server.log())

    def test_a_lack_of_memory_is_not_a_wrong_password(self) -> None:
        self.join(f"create ann {PASSWORD}")
        player = self.connect()
        with self.short_of_memory():
            for line in (f"connect ann {PASSWORD}", f"create bob {PASSWORD}"):
                self.assertNotIn("Wrong", player.type(line, "too busy"))
        self.assertIn("no memory", self.server.log())
        self.assertNotIn("a wrong password", self.server.log())
        player.type(f"connect ann {PASSWORD}", "Great Hall")

    def test_a_second_login_takes_over_the_one_character(self) -> None:
        first = self.join(f"create Ann {PASSWORD}")
        first.type("take lantern", "You take")
        second = self.join(f"connect aNN {PASSWORD}")
        self.assertIn("somewhere else", first.rest())
        second.type("inventory", "lantern")
        second.type("census", "1 players, 1 online")

    def test_two_cannot_create_one_name_at_once(self) -> None:
        players = [self.connect(), self.connect()]
        for player in players:
            player.send(f"create ann {PASSWORD}\r\nquit\r\n")
        self.assertEqual(sorted("already taken" in player.rest() for player in players), [False, True])

    def test_bad_names_and_passwords_are_refused_with_the_cause(self) -> None:
        self.join(f"create Bill {PASSWORD}")
        player = self.connect()
        player.type(f"create BiII {PASSWORD}", "looks too much like Bill")
        player.type(f"create Вill {PASSWORD}", "Latin letters")
        player.type("create ann 12345", "from 6 to 256 characters")
        player.type(f"create ann {'x' * 257}", "from 6 to 256 characters")
        player.type(f"connect ann {PASSWORD}", "No one has that name")
        player.type(f"create ann {'x' * 256}", "Great Hall")

    def test_a_strangers_guesses_do_not_lock_the_owner_out(self) -> None:
        self.join(f"create ann {PASSWORD}")
        stranger = self.connect("127.0.0.2")
        start = time.monotonic()
        for _ in range(4):
            stranger.type("connect ann guesswork", "Wrong password.")
        self.assertGreater(time.monotonic() - start, 1)  # a busy machine only adds to it
        stranger.send("connect ann guesswork\r\n" * 20)
        self.join(f"connect ann {PASSWORD}")

    def test_a_player_changes_the_password(self) -> None:
        player = self.join(f"create ann {PASSWORD}")
        player.type("@password\r\nnot that one", "Wrong password.")
        player.type(f"@password\r\n{PASSWORD}\r\nnew secret\r\nnew secret", "Your password is changed.")
        self.connect().type(f"connect ann {PASSWORD}", "Wrong password.")
        self.join("connect ann new secret")

    def test_a_password_is_never_repeated_or_written_down(self) -> None:
        player = self.connect()
        secret = "zanzibar99"
        mistakes = [f"ann {secret}", f"connect {secret}", f"create ann {secret}", f"connect ann {secret}", "quit"]
        player.send("".join(line + "\r\n" for line in mistakes))
        self.assertNotIn(secret, player.rest().lower())
        self.connect().type(f"connect ann {secret}x", "Wrong password.")
        self.server.stop()
        for file in self.folder.rglob("*"):
            if file.is_file():
                self.assertNotIn(secret.encode(), file.read_bytes().lower(), file)

    def test_a_client_logs_in_through_gmcp(self) -> None:
        self.join(f"create ann {PASSWORD}")
        player = self.connect()
        player.send(IAC + DO + GMCP + subnegotiation(GMCP, b'Core.Supports.Set ["Char.Login 1"]'))
        player.expect("Char.Login.Default")
        for secret in ({"password": "guesswork"}, {"token": "guesswork"}, {"password": PASSWORD}):
            credentials = json.dumps({"account": "ann", **secret})
            player.send(subnegotiation(GMCP, f"Char.Login.Credentials {credentials}".encode()))
        self.assertEqual(
            gmcp_in(player.expect("Great Hall"), "Char.Login.Result"),
            [
                {"success": False, "message": "Wrong password."},
                {"success": False, "message": "Please log in again."},
                {"success": True},
            ],
        )

    def test_guests_are_counted_and_leave_nothing_behind(self) -> None:
        first, second = self.join(), self.join()
        self.connect().type("guest", "the limit is 2")
        first.type("take lantern", "You take")
        first.close()
        second.expect("Guest1 has left")
        second.type("census", "1 players, 1 online")
        second.type("take lantern", "You take")
        self.connect().type("guest", "You are Guest1.")

    def test_code_is_an_unknown_command_to_all_but_admins(self) -> None:
        player = self.join(f"create ann {PASSWORD}")
        self.assertNotIn("42", player.type("@ 6 * 7", PROMPT))
        player.type("@ grant ann admin", PROMPT)
        player.type("abilities", "abilities: player")
