"""What a GMCP client is told unasked, and what it may ask: state, things, their verbs, and completion."""

import json
from typing import Any

from harness import DO, GMCP, IAC, MANOR, PROMPT, SE, Player, ServerTest, gmcp_in, subnegotiation

SECRETS = ("panel", "lever", "ruby", "hex", "smite", "xyzzy", "plugh")


class Watcher:
    """A client that keeps the last message of each name, as Mudlet does."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self.heard = ""
        player.send(IAC + DO + GMCP + subnegotiation(GMCP, b'Core.Supports.Set ["Ilk.Things 1"]'))
        self.do("guest")

    def catch_up(self) -> None:
        self.player.send(subnegotiation(GMCP, b"Core.Ping"))
        self.heard += self.player.expect("Core.Ping")

    def do(self, line: str) -> None:
        self.player.send(line + "\r\n")
        self.catch_up()

    def last(self, name: str) -> Any:
        return gmcp_in(self.heard, name)[-1]

    def wait_for(self, name: str, /, **fields: object) -> None:
        """Without sending anything."""
        while any(self.last(name).get(key) != value for key, value in fields.items()):
            self.heard += self.player.expect(IAC + SE)

    def ask(self, name: str, **body: object) -> Any:
        self.player.send(subnegotiation(GMCP, f"{name} {json.dumps(body)}".encode()))
        self.catch_up()
        return self.last(name)

    def ids(self, name: str) -> list[object]:
        return [thing["id"] for thing in self.last("Ilk.Things") if thing["name"] == name]

    def menu(self, thing: object) -> dict[str, Any]:
        return {item["label"]: item for item in self.ask("Ilk.Verbs", id=thing)["verbs"]}

    def complete(self, line: str) -> list[str]:
        return list(self.ask("Ilk.Complete", line=line)["lines"])


class InTheManor(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.state = self.folder / "state" / MANOR.name
        self.serve(world=MANOR)
        self.me = Watcher(self.connect())


class State(InTheManor):
    def test_gauges_follow_whatever_changes_them(self) -> None:
        usual = self.me.last("Char.Vitals")["maxhp"]
        self.console("aspect hale", "<max_health hale&creature>: next() + 6", 'attach(character("guest1"), hale)')
        self.me.wait_for("Char.Vitals", hp=usual + 6, maxhp=usual + 6)
        self.console('detach(character("guest1"), hale)')
        self.me.wait_for("Char.Vitals", hp=usual, maxhp=usual)

    def test_the_foes_gauge_shows_from_a_first_miss_and_follows_a_friends_blows(self) -> None:
        self.console("<strike creature creature>: nil")
        self.me.do("east then attack ogre")
        self.assertEqual(self.me.last("Char.Vitals")["enemypct"], 100)
        left = self.console("do hurt(ogre, max_health(ogre) / 2, hall); health_percent(ogre) end")
        self.me.wait_for("Char.Vitals", enemypct=int(left))

    def test_the_dark_shows_the_way_back_until_a_friend_brings_light(self) -> None:
        hall = self.me.last("Room.Info")["num"]
        self.me.do("down")
        room = self.me.last("Room.Info")
        self.assertEqual((room["name"], room["exits"]), ("Darkness", {"u": hall}))
        self.assertEqual(self.me.last("Ilk.Things"), [])
        self.join().type("take lamp then down then light lamp", "You light")
        self.me.wait_for("Room.Info", name="Cellar")
        self.assertEqual(sorted(self.me.last("Room.Info")["exits"]), ["e", "u"])

    def test_only_changes_are_sent_but_no_room_is_passed_over(self) -> None:
        self.me.do("north then north then south")
        self.me.do("say hello")
        rooms: Any = gmcp_in(self.me.heard, "Room.Info")
        self.assertEqual([room["name"] for room in rooms], ["Great Hall", "Yard", "Orchard", "Yard"])
        self.assertEqual([len(gmcp_in(self.me.heard, name)) for name in ("Char.Vitals", "Char.Name")], [1, 1])

    def test_things_go_only_to_a_client_that_asks(self) -> None:
        other = self.connect()
        other.send(IAC + DO + GMCP)
        self.assertNotIn("Ilk.Things", other.type("guest", "Char.Vitals") + other.type("who", "Playing"))

    def test_a_definition_that_writes_or_fails_does_no_harm(self) -> None:
        self.console('<gmcp_state p:player>: do hall.name = "Ruin"; send(p, "leak"); next() + ["A.B": 1] end')
        self.me.do("look")
        self.assertEqual((self.me.last("A.B"), self.console("hall.name")), (1, '"Great Hall"'))
        self.assertNotIn("leak", self.me.heard)
        self.console("<gmcp_state p:player>: 1 / (p.level - p.level)")
        for _ in range(3):
            self.me.player.type("look", PROMPT)
        self.assertEqual(self.server.log().count("division by zero"), 1)


class Menus(InTheManor):
    def test_a_things_verbs_come_likeliest_first_and_follow_its_state(self) -> None:
        lamp = self.me.ids("brass lamp")[0]
        likely = [label for label, item in self.me.menu(lamp).items() if item["likely"]]
        self.assertEqual(likely[:3], ["take", "light", "look"])
        self.me.do(self.me.menu(lamp)["take"]["command"])
        menu = self.me.menu(lamp)
        self.assertEqual((menu["take"]["likely"], menu["drop"]["likely"]), (False, True))
        self.assertIn({"label": "basket", "command": "put brass lamp in basket"}, menu["put in"]["choices"])
        self.me.do("east")
        self.assertEqual(self.me.menu(self.me.ids("ogre")[0])["ask on"]["start"], "ask ogre on ")
        self.assertEqual(self.me.menu(None)["inventory"]["command"], "inventory")

    def test_a_verb_for_anything_at_all_is_not_likely_and_the_usual_commands_come_first(self) -> None:
        self.console("atom polish is action", '<polish thing>: fail "It is no cleaner."')
        lamp = self.me.ids("brass lamp")[0]
        self.assertFalse(self.me.menu(lamp)["polish"]["likely"])
        self.console("<in_all polish lightable>: true")
        self.assertTrue(self.me.menu(lamp)["polish"]["likely"])
        self.assertEqual(list(self.me.menu(None))[:3], ["inventory", "look", "say"])

    def test_what_another_holds_is_most_likely_looked_at(self) -> None:
        self.console('atom club is weapon with name: "club" end')
        self.console("do let x = create(club); move(x, ogre); attach(x, wielded) end")
        self.me.do("east")
        menu = self.me.menu(self.me.ids("club (wielded)")[0])
        self.assertEqual([label for label, item in menu.items() if item["likely"]], ["look"])

    def test_a_command_means_that_very_thing(self) -> None:
        in_basket = int(self.console("number_of(basket_coin)"))
        self.me.do(self.me.menu(in_basket)["take"]["command"])
        self.assertEqual(self.console("[basket.contents, loose_coin.location]"), "[[], hall]")

    def test_no_secret_is_betrayed(self) -> None:
        for thing in [None, *(thing["id"] for thing in self.me.last("Ilk.Things"))]:
            self.me.menu(thing)
        for hidden in ("panel", "lever", "ruby", "ogre"):
            self.assertEqual(self.me.menu(int(self.console(f"number_of({hidden})"))), {})
        for start in ("", "look ", "open ", "take ", "utter ", "look s", "look r", "s", "x"):
            self.me.complete(start)
        told = str([gmcp_in(self.me.heard, name) for name in ("Ilk.Things", "Ilk.Verbs")]).replace("'panel'", "")
        for secret in SECRETS:
            self.assertNotIn(secret, told + str(gmcp_in(self.me.heard, "Ilk.Complete")).replace("unhex", ""))
        self.assertEqual(self.me.complete("unhex "), [])

    def test_a_hidden_aspect_changes_nothing_in_a_menu(self) -> None:
        for line in ("look", "take iron ring, gold ring and silver ring"):
            self.me.do(line)
            menus = [str(self.me.menu(self.me.ids(f"{metal} ring")[0])) for metal in ("iron", "gold", "silver")]
            self.assertEqual(menus[1:], [menus[0].replace("iron", metal) for metal in ("gold", "silver")])

    def test_a_world_says_when_a_secret_is_out(self) -> None:
        self.console("<is_evident any hexed>: true", "<is_evident any plugh>: true")
        self.me.do("open casket")
        self.assertIn("unhex", self.me.menu(self.me.ids("gold ring")[0]))
        self.assertEqual(self.me.complete("utter "), ["utter plugh"])
        self.assertEqual(self.me.complete("take ru"), ["take ruby"])

    def test_completion_follows_the_grammar(self) -> None:
        for line, lines in (
            ("inven", ["inventory"]),
            ("TAKE La", ["TAKE brass lamp"]),
            ("take the brass l", ["take the brass lamp"]),
            ("take lamp and i", ["take lamp and iron ring"]),
            ("put lamp i", ["put lamp in"]),
            ("put it in b", ["put it in basket"]),
            ("n then go so", ["n then go south", "n then go southeast", "n then go southwest"]),
            ("look at tap", ["look at tapestry"]),
            ("say ba", []),
            ("frob ba", []),
            ("take " + "ring " * 1000, []),
        ):
            self.assertEqual(sorted(self.me.complete(line)), lines, line)

    def test_a_request_that_makes_no_sense_gets_an_empty_answer(self) -> None:
        for odd in (-1, 1.5, "item", [1], {"a": None}):
            self.assertEqual((self.me.menu(odd), self.me.ask("Ilk.Complete", line=[odd])["lines"]), ({}, []))
        self.assertNotIn("error", self.server.log())
