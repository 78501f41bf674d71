"""Calls that wait, on a real server: their prompts, and that neither a crash nor a reload ends them."""

from harness import ServerTest, eventually

WORLD = """
use stock, menus
entity hall is room with exit up: hall end
field <record player>: list
atom enrol, brood is action

<enrol>: do
  let title = await next_line(actor, "Your title? ")
  let race = await demand_menu(actor, "Which race?", ["elf", "dwarf"])
  actor.record = [title, race, await next_line(actor, "Your motto? ")]
  send(actor, "Enrolled.")
end

<brood>: do
  await pause(0.05)
  send(actor, "You said " + await next_line(actor, "Well? "))
end

field <beats>: int = 0
<beat>: while true do await pause(0.02); beats() += 1 end
"""


class Waiting(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.world, self.state = self.folder / "cloister.ilk", self.folder / "state" / "cloister"
        self.world.write_text(WORLD)
        self.serve(world=self.world)

    def kill_and_serve(self) -> None:
        self.server.process.kill()
        self.server.process.wait()
        self.serve(world=self.world)

    def test_a_dialogue_goes_on_after_a_kill_between_any_two_answers(self) -> None:
        ann = self.join("create Ann sesame-seed")
        ann.type("enrol", "Your title? ")
        ann.type("Dame", "2. dwarf")
        self.kill_and_serve()

        ann = self.connect()
        ann.type("connect Ann sesame-seed", "2. dwarf")
        ann.type("dw", "Your motto? ")
        self.world.write_text(WORLD.replace("Enrolled.", "Edited."))
        self.kill_and_serve()
        self.assertIn("finish on the code that they began with", self.server.log())

        ann = self.connect()
        ann.type("connect Ann sesame-seed", "Your motto? ")
        self.console("reload")
        ann.type("look sharp", "Enrolled.")
        self.assertEqual(self.console('character("Ann").record').strip(), '["Dame", "dwarf", "look sharp"]')

    def test_a_question_that_comes_by_itself_shows_its_prompt(self) -> None:
        ann = self.join()
        ann.type("brood", "Well? ")
        ann.type("nothing", "You said nothing")

    def test_a_loop_of_pauses_goes_on_after_a_kill(self) -> None:
        self.console("beat()")
        self.kill_and_serve()
        before = int(self.console("beats()"))
        eventually(lambda: int(self.console("beats()")) > before)
        self.assertEqual(self.console("interrupt(beat)").strip(), "1")
