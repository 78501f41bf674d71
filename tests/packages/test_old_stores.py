"""What players saved with the packages and Saltmarsh of 0.1 opens whole, and goes on. See stores/record.py."""

import shutil
from pathlib import Path

from harness import PASSWORD, ROOT, Player, ServerTest, eventually

STORES = Path(__file__).resolve().parent / "stores"


class OldStores(ServerTest):
    def open(self, sample: str, world: Path) -> None:
        self.state = self.folder / "state"
        self.state.mkdir()
        shutil.copy(STORES / sample, self.state / "world.db")
        self.serve("--state", str(self.state), world=world)

    def log_in(self, name: str, until: str) -> Player:
        player = self.connect()
        player.type(f"connect {name} {PASSWORD}", until)
        return player

    def assert_a_reset_adds(self, count: int) -> None:
        entry = "let n = len(all(thing)); for z in all(zone) do reset_zone(z) end; len(all(thing)) - n"
        self.assertEqual(self.console(f"do {entry} end"), str(count))

    def test_saltmarsh(self) -> None:
        self.open("saltmarsh_0_1.db", ROOT / "data/worlds/saltmarsh")
        self.assert_a_reset_adds(1)  # the torch that Ann took
        self.assertEqual(
            self.console('[stage_in(character(who), errand) for who in ["Ann", "Bob", "Cat"]]'),
            "[finding_fenn, lighting_the_lamp, collecting_wages]",
        )
        ann = self.log_in("Ann", "The Hold")
        ann.type("i", "a cudgel (wielded), a leather jerkin (worn), a tinderbox and a torch (burning)")
        ann.type("hi crab", 'You say, "Hello, crab!"')

        bob = self.log_in("Bob", "The Sluice House")
        bob.type("quest", "Fetch a glass chimney")
        bob.type("score", "Effects: blessed")
        bob.type("ignore", "You are ignoring Ann.")
        bob.type("channels", "chat (muted)")

        self.log_in("Cat", "The Quay").type("talk to merrin", "You have brought the boats home.")

        dan = self.log_in("Dan", "The Quay")
        dan.type(".", "You describe The Quay")
        dan.type("quest", "Merrin will hire you again")
        self.assertEqual(self.console("quay.description"), '"Half a draft."')
        self.assertNotIn("error", self.server.log())

    def test_the_other_packages(self) -> None:
        self.open("hamlet_0_1.db", STORES / "hamlet.ilk")
        self.assert_a_reset_adds(2)  # the hen that died, and the egg that was sold
        wounds = self.console("ox.wounds or 0")
        eventually(lambda: self.console("ox.wounds or 0") != wounds)  # the ram fights on

        ann = self.log_in("Ann", "Barn")
        ann.type("i", "a flask, a lantern (lit) and a club (wielded)")
        ann.expect("You have 97 coins.")
        ann.type("drink flask", "It tastes of iron.")
        ann.expect("The poison has run its course.")

        self.log_in("Bob", "Green").type("poll", "2. perry")
        self.log_in("Cat", "Orchard").type("look", "You see a crate.")

        dan = self.log_in("Dan", "Orchard")  # who was away
        dan.type("i", "a bonnet (worn)")
        dan.type("score", "Effects: blessed")
        dan.type("hi Cat", 'You say, "Hello, Cat!"')
        self.assertNotIn("error", self.server.log())
