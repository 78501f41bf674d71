"""A world rewords what the server says to players."""

import json
import re

from harness import DO, GMCP, IAC, PASSWORD, PROMPT, SE, ServerTest, gmcp_in, subnegotiation


class Wording(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.serve("--guests", "1")

    def reword_all(self, words: str) -> None:
        """NAME in the words is each function's own."""
        listed = re.findall(r"^\| `(server_\w+)\((.*?)\)`", self.ilk("reference").stdout, re.MULTILINE)
        self.assertGreater(len(listed), 50)
        kinds = {name: " any" * len(re.findall(r"\w+", parameters)) for name, parameters in listed}
        self.console(*(f"<{name}{kinds[name]}>: {words.replace('NAME', name)}" for name in kinds))

    def test_none_of_the_servers_own_words_are_left(self) -> None:
        self.join(f"create Bill {PASSWORD}")
        self.join()
        self.reword_all('"[NAME]"')
        self.console('<greeting>: ""')
        slips = [
            "help password", "guest", "b", "Bi11", "me", "B.b", "create bill x", "connect nobody", "x", "x", "",
            "bill", "guesswork", "", "ann", "short", "secret11", "secret12", "", "@width", "@password",
            "x" * 9000, "quit",
        ]
        player = self.connect()
        player.send("".join(f"{line}\r\n" for line in slips))
        said = player.rest()
        self.assertGreater(len(set(re.findall(r"\[server_\w+\]", said))), 25)
        self.assertNotRegex(re.sub(r"\[server_\w+\]", "", said), "[A-Za-z]{2}")

        player = self.connect()
        player.type(f"connect bill {PASSWORD}", "[server_taking_over]")
        player.type("spin", "[server_went_wrong]")
        player.type(f"connect bill {PASSWORD}", "[server_already_connected]")
        self.console('send(character("bill"), repeat("x", 1100000))', "grant bill builder", "kick bill")
        for name in ("output_cut", "role_changed", "kicked"):
            player.expect(f"[server_{name}]")
        player = self.connect()
        player.expect("[server_login_prompt]")
        self.server.stop()
        self.assertIn("[server_stopping]", player.rest())

    def test_a_definition_gets_the_facts_the_hearer_and_the_usual_words(self) -> None:
        self.console('<server_password_rules least:int most:int>: "<b>{most - least}</b> sizes will do."')
        self.console('<server_kicked reason:text>: "{actor.name}! {next()} ({len(reason)})"')
        player = self.connect()
        player.send(IAC + DO + GMCP)
        request = json.dumps({"account": "ann", "password": "short"})
        player.send(subnegotiation(GMCP, f"Ilk.Login.Create {request}".encode()))
        verdicts = gmcp_in(player.expect(IAC + SE), "Char.Login.Result")
        self.assertEqual(verdicts, [{"success": False, "message": "250 sizes will do."}])
        player.type(f"create ann {PASSWORD}", "Exits")
        self.console("kick ann <red>{reason}")
        self.assertIn("Ann! An admin has disconnected you: <red>{reason} (13)", player.rest())

    def test_a_blank_leaves_out_a_line_but_never_a_refusal(self) -> None:
        self.join(f"create ann {PASSWORD}")
        self.console("ban ann")
        self.reword_all('""')
        self.console('<server_name_taken>: "<red> </red>"')
        player = self.connect()
        self.assertNotIn("connect NAME", player.expect("> "))
        player.type("create ann another one", "That name is already taken.")
        player.type("ann", "Password: ")
        player.type(PASSWORD, "That account is banned.")

    def test_a_mistake_keeps_no_one_out_and_is_logged_once(self) -> None:
        self.join(f"create ann {PASSWORD}")
        self.console("<server_ask_password>: while true do nil end", "<server_login_help>: 7")
        self.console('<server_went_wrong>: do hall.name = "Ruin"; command(actor, "paint"); nil end')
        for _ in range(2):
            player = self.connect()
            player.expect("connect NAME PASSWORD")
            player.type("ann", "Password: ")
            player.type(PASSWORD, "Exits")
        player.expect(PROMPT)
        self.assertNotIn("orange", player.type("spin", "Something went wrong") + player.type("look", "Great Hall"))
        self.assertEqual(self.server.log().count("`server_login_help` must give a text"), 1)
