#include "support/cases.hpp"

using ilk::testing::check_cases;
using ilk::testing::TestWorld;

TEST_CASE("lists that files say twice are told apart by their numbers' kinds, and change apart") {
  TestWorld ask(R"(
atom thing
field <dice thing>: list = []
field <odds thing>: [real] = []
entity a is thing with
  dice: [1, [2, "x"]]
  odds: [1, 2]
end
entity b is thing with dice: [1, [2, "x"]] end
entity c is thing with dice: [1.0, [2.0, "x"]] end
entity d is thing with dice: [1, 2] end
)");
  check_cases(ask, {{"[c.dice, a.odds, d.dice]", R"([[1.0, [2.0, "x"]], [1.0, 2.0], [1, 2]])"},
                    {"a.dice[1][0] = 5; [a.dice, b.dice]", R"([[1, [5, "x"]], [1, [2, "x"]]])"}});
}

TEST_CASE("among thousands of shapes, a function answers for a few of them as it does for all") {
  std::string source = "atom thing\nfield <mark thing>: int = 0\n<rank thing>: -1\n";
  for (int i = 0; i < 2'000; ++i)
    source += fmt::format("atom k{0} is thing\n<rank k{0}>: {0}\n<far any any any any k{0}>: {0}\n", i);
  source += "<every>: [";
  for (int i = 0; i < 2'000; ++i) source += fmt::format("k{}, ", i);
  TestWorld ask(source + "thing]");
  const std::string wrong =
      "[i for i in some if [rank(xs[i]), far(1, 2, 3, 4, xs[i]), xs[i].mark] != [i, i, i]]";
  const std::string marked = "for i in some do xs[i].mark = i end; " + wrong;
  check_cases(ask, {{"let xs = [create(k) for k in every()]; rank(xs[2000])", "-1"},
                    {"let some = [1999, 700, 3, 1500, 701, 1200]; " + marked, "[]"},
                    {"some = [i for i in 0..1999]; " + marked, "[]"}});
}
