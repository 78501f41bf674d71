"""Seeing what code does: `trace`, `callers`, the near misses of `why`, and `ilk test --coverage`."""

import re

from harness import ServerTest

GAME = """atom person
atom miser is person
field <gold person>: int = 2
entity bob is person
entity ann is miser
<pay p:person n:int>: do
  p.gold += n + tip(p)
  p.gold
end
<pay p:miser n:int>: if n > 3 then fail "Too much." else next() end
<tip person>: 1
<tip miser>: 0
<pay_all>: [try pay(p, 5) for p in sort(all(person), p -> -p.gold)]
<later>: after(1, pay_all)
<slowly p:person>: do
  await pause(1)
  p.gold = 0
end
<spin n:int>: while n > 0 do n -= tip(bob) end
<unused>: [later, slowly, spin, unused]
"""


class Inspecting(ServerTest):
    def setUp(self) -> None:
        super().setUp()
        self.game = self.folder / "game"
        (self.game / "tests").mkdir(parents=True)
        (self.game / "g.ilk").write_text(GAME)

    def said(self, *entries: str) -> list[str]:
        run = self.ilk("console", self.game, typed="\n".join(entries) + "\n")
        return (run.stdout + run.stderr).replace(f"{self.game}/", "").splitlines()

    def test_trace_draws_definitions_results_and_writes(self) -> None:
        self.assertEqual(self.said("trace pay(ann, 3)", "ann.gold"), [
            "pay(ann, 3) -> 5  <pay miser int>  g.ilk:10",
            "  pay(ann, 3) -> 5  <pay person int>  g.ilk:6",
            "    tip(ann) -> 0  <tip miser>  g.ilk:12",
            "    gold(ann) -> 2  field <gold person>  g.ilk:3",
            "    gold(ann) = 5",
            "    gold(ann) -> 5  assigned",
            "5", "5"])

    def test_trace_sees_through_warm_caches_and_leaves_them_right(self) -> None:
        lines = self.said("pay(bob, 1) + pay(bob, 1)", "trace pay(bob, 1)", "pay(bob, 1)")
        self.assertIn("  gold(bob) = 8", lines)
        self.assertEqual(lines[-1], "10")

    def test_trace_shows_failures_errors_and_waits(self) -> None:
        lines = [re.sub(r"(\S)  .*", r"\1", line) for line in self.said("trace pay_all()")]
        self.assertIn('  pay(ann, 5) failed: "Too much."', lines)
        self.assertIn("  pay(bob, 5) -> 8", lines)
        self.assertIn("    function(bob) -> -2", lines)
        self.assertIn("slowly(bob) waits  <slowly person>  g.ilk:15", self.said("trace slowly(bob)"))
        self.assertEqual(self.said("trace do", "tip(bob) / 0", "end"),
                         ["tip(bob) -> 1  <tip person>  g.ilk:11", "error: division by zero"])

    def test_trace_lists_only_built_ins_that_act(self) -> None:
        self.assertEqual(self.said("trace move(bob, [ann][len([])])"), ["move(bob, ann) -> nil  built-in"])

    def test_a_long_trace_is_cut(self) -> None:
        self.assertEqual(len(self.said("trace spin(1999)")), 2000)
        self.assertIn("limit of 2000 lines", self.said("trace spin(2000)")[-1])

    def test_trace_works_on_a_server(self) -> None:
        self.serve(world=self.game)
        self.state = self.folder / "state/game"
        self.assertIn("gold(bob) = 4", self.console("trace pay(bob, 1)"))
        self.assertEqual(self.console("pay(bob, 1)"), "6")

    def test_callers(self) -> None:
        self.assertEqual(self.said("callers gold"), [
            "<pay person int>  g.ilk:7  assigns and calls it", "<pay person int>  g.ilk:8  calls it",
            "<pay_all>  g.ilk:13  calls it", "<slowly person>  g.ilk:17  assigns it"])
        self.assertEqual(self.said("callers Pay_All"), ["<later>  g.ilk:14  names it"])
        self.assertEqual(self.said("<later>: 1", "callers pay_all"), ["No definition uses `pay_all`."])
        self.assertIn("did you mean `gold`", self.said("callers golld")[0])

    def test_why_lists_near_misses(self) -> None:
        self.assertEqual(self.said('why pay(bob, "x")'), [
            'no definition applies to pay(bob, "x"); the nearest are:',
            '  <pay person int>  g.ilk:6  "x" is not int',
            '  <pay miser int>  g.ilk:10  bob is not miser; "x" is not int'])
        self.assertIn("it takes 2 arguments", self.said("why pay(bob)")[1])

    def test_coverage_joins_all_transcripts_and_leaves_out_fixtures(self) -> None:
        (self.game / "tests/a.transcript").write_text("@ pay(bob, 1)\n4\n")
        (self.game / "tests/b.transcript").write_text("@ later()\n...\n@ advance(1)\n@ slowly(bob)\n")
        (self.game / "tests/fixture.ilk").write_text("<never>: tip(bob)\n")
        run = self.ilk("test", self.game, "--coverage")
        self.assertIn("3 of 9 definitions never ran:\n  g.ilk:12: <tip miser>\n  g.ilk:19: <spin int>\n"
                      "  g.ilk:20: <unused>\n2 passed", run.stdout.replace(f"{self.game}/", ""))
