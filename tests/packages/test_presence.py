"""What the packages do about real connections: names, dropped links, guests and screens."""

import struct

from harness import IAC, NAWS, PASSWORD, PROMPT, TTYPE, WILL, Player, ServerTest, eventually, subnegotiation

WORLD = """
use essentials, combat, effects, shops, channels
entity yard is room with name: "Yard"; exit north: yard end
entity quill is creature with name: "Quill Tolliver"; max_health: 1000; location: yard end
<damage any any any>: 0
<coins player>: 7
field <seconds>: int = 600
<linger_time player>: seconds()
atom count is action
<count>: for i in 1..30 do send(actor, "line {i}.") end
"""


class Presence(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.world = self.folder / "yard.ilk"
        self.world.write_text(WORLD, encoding="utf-8")
        self.state = self.folder / "state"
        self.start()

    def start(self) -> None:
        self.serve("--state", str(self.state), world=self.world)

    def enrol(self, name: str) -> Player:
        return self.join(f"create {name} {PASSWORD}")

    def test_a_player_cannot_take_a_creatures_name(self) -> None:
        for name in ("Quill", "tolliver", "Quíll"):
            self.connect().type(f"create {name} {PASSWORD}", "already goes by that name")

    def test_a_name_is_found_without_its_accents(self) -> None:
        zoe, ann = self.enrol("Zoë"), self.enrol("Ann")
        ann.type("tell zoe Hello.", "You tell Zo")
        zoe.expect("Ann tells you")
        ann.type("ignore ZOE", "You are now ignoring Zo")
        self.assertEqual(self.console("kick Zoe"), "Zoë is disconnected")

    def test_a_body_stays_a_while_and_its_owner_comes_back_to_it(self) -> None:
        ann, bob = self.enrol("Ann"), self.enrol("Bob")
        ann.type("kill quill", "You attack")
        ann.close()
        bob.expect("Ann has lost the link.")
        bob.type("look", "Ann (link lost)")
        ann = self.join(f"connect Ann {PASSWORD}")
        bob.expect("Ann is back.")
        ann.type("quit", "You can't quit while you are fighting.")
        ann.type("flee", "You flee")
        self.console("seconds() = 1")
        ann.close()
        bob.expect("Ann has left the game.")

    def test_a_second_login_is_no_way_out_of_a_fight(self) -> None:
        self.enrol("Ann").type("kill quill", "You attack")
        self.join(f"connect Ann {PASSWORD}").type("north", "middle of a fight")

    def test_no_body_outlasts_the_server(self) -> None:
        self.enrol("Ann").type("kill quill", "You attack")
        self.server.stop()
        self.start()
        eventually(lambda: self.console("len(yard.contents(player))") == "0")

    def test_a_player_restored_to_a_time_away_is_still_playing(self) -> None:
        ann = self.enrol("Ann")
        self.console('affect(character("ann"), blessed, 600)')
        ann.type("quit", "Goodbye.")
        eventually(lambda: self.console("len(yard.contents(player))") == "0")
        away = self.console("history").split()[0]
        ann = self.join(f"connect Ann {PASSWORD}")
        self.console(f'restore character("ann") to {away}')
        ann.type("count", "line 30.")
        left = 'effect_left(character("ann"), blessed)'
        at_first = float(self.console(left))
        eventually(lambda: float(self.console(left)) < at_first)

    def test_a_player_restored_to_a_time_without_a_link_is_still_playing(self) -> None:
        self.enrol("Ann").close()
        eventually(lambda: self.console('character("ann") is linkless') == "true")
        dropped = self.console("history").split()[0]
        ann = self.join(f"connect Ann {PASSWORD}")
        self.console(f'restore character("ann") to {dropped}', "seconds() = 0")
        eventually(lambda: self.console('character("ann") is linkless') == "false")
        self.assertEqual(self.console('character("ann").location'), "yard")
        ann.type("count", "line 30.")

    def test_a_guests_purse_stays_behind(self) -> None:
        ann = self.enrol("Ann")
        self.join().close()
        ann.expect("has left the game.")
        ann.type("look", "heap of 7 coins")

    def test_mudlet_is_refused_in_words_that_its_mapper_knows(self) -> None:
        ann = self.connect()
        ann.send(IAC + WILL + TTYPE + subnegotiation(TTYPE, b"\0Mudlet"))
        ann.type("guest", "Exits")
        ann.type("kill quill then north", "You can't go while you are fighting.")

    def test_a_long_reply_follows_the_height_of_the_screen(self) -> None:
        ann = self.enrol("Ann")
        ann.send(IAC + WILL + NAWS + subnegotiation(NAWS, struct.pack(">HH", 80, 24)))
        page = ann.type("count", "[Enter for more]")
        self.assertIn("line 22.", page)
        self.assertNotIn("line 23.", page)
        ann.expect(PROMPT)
        self.assertIn("line 23.", ann.type("", "line 30."))
