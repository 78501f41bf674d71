"""Whatever two players are in the middle of outlasts a quit, a dropped link, a restart and a crash."""

from harness import PASSWORD, ROOT, Player, ServerTest, eventually

SCHOOL = ROOT / "data/examples/hedge_school"


class Interruptions(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.state = self.folder / "state"
        self.serve("--state", str(self.state), world=SCHOOL)

    def restart(self, by_crash: bool = False) -> None:
        if by_crash:
            self.console(f"backup {self.folder / 'unused.db'}")  # only so that all is on the disk
            self.server.process.kill()
            self.server.process.wait()
        self.server.stop()
        self.serve("--state", str(self.state), world=SCHOOL)

    def log_in(self, name: str, until: str) -> Player:
        player = self.connect()
        player.type(f"connect {name} {PASSWORD}", until)
        return player

    def enrol(self, name: str) -> Player:
        player = self.connect()
        player.type(f"create {name} {PASSWORD}", "Choose a race")
        player.type("human\r\nwitch\r\nyes\r\nthey", "You are a human witch.")
        return player

    def test_making_a_character(self) -> None:
        ann = self.connect()
        ann.type(f"create Ann {PASSWORD}", "Choose a race")
        ann.type("changeling", "Choose a class")
        ann.close()
        self.log_in("Ann", "Choose a class").type("warden", "Keep these?")
        self.restart(by_crash=True)
        self.log_in("Ann", "Keep these?").type("yes\r\nquit", "Goodbye")
        ann = self.log_in("Ann", "Choose your pronouns")
        ann.type("she", "You are a changeling warden.")
        ann.type("i", "You are carrying a blackthorn stick (wielded).")

    def test_a_letter(self) -> None:
        ann, zoe = self.enrol("Ann"), self.enrol("Zoë")
        zoe.type("quit", "Goodbye")
        ann.type("mail zoe\r\nThe wight\r\nBring a stick.\r\n@width 99", "99")
        self.restart()
        self.log_in("Ann", "Exits").type("And a draught.\r\n.", "You send a letter")
        letter = self.log_in("Zoe", "one unread letter").type("read mail", "And a draught.")
        self.assertIn("Bring a stick.", letter)

    def test_a_party_on_the_moor(self) -> None:
        ann, bob = self.enrol("Ann"), self.enrol("Bob")
        self.console("<wants_to_attack wight player>: false")
        ann.type("pat dog", "yours now")
        bob.type("follow ann", "You follow Ann")
        ann.type("group bob then n", "The School Gate")
        ann.type("3n;e;d", "The Chamber")
        bob.expect("The Chamber")
        bob.close()
        ann.expect("Bob has lost the link.")
        ann.type("up then north", "Bob arrives")
        bob = self.log_in("Bob", "Ann and a lurcher")
        bob.type("gt Back.", "[group] Bob: Back.")
        self.restart(by_crash=True)
        ann = self.log_in("Ann", "A lurcher (pet) is here")
        ann.type("survey", "You are at 501, 496.")
        ann.type("south then down", "The Chamber")
        self.assertEqual(self.console("len(all(private_room))"), "1")
        self.assertNotIn("error", self.server.log())

    def test_a_spell_and_a_brew_end_with_nothing_lost(self) -> None:
        ann = self.enrol("Ann")
        self.console("<crafting_time brew>: 600", "<casting_time salve>: 600")
        self.console('for i in 1..2 do create(myrtle, [location: character("Ann")]) end')
        ann.type("practise salve then craft draught then cast salve", "You begin to cast")
        self.restart()
        eventually(lambda: self.console('waiting(character("Ann"))') == "[]")
        self.log_in("Ann", "Exits").type("craft draught then cast salve", "You begin to cast")

    def test_silence_and_invisibility(self) -> None:
        ann, bob = self.enrol("Ann"), self.enrol("Bob")
        self.console("grant Ann admin")
        ann.type("silence bob\r\nvanish", "You vanish")
        self.restart()
        bob = self.log_in("Bob", "Exits")
        self.log_in("Ann", "Exits").type("snoop bob", "You are snooping")
        self.assertNotIn("Ann", bob.type("look then who then say Hello?", "You have been silenced"))
