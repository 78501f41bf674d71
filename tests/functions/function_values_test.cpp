#include "support/cases.hpp"

using ilk::testing::check_cases;
using ilk::testing::TestWorld;

TEST_CASE("a function value copies the locals that it names, and goes where an atom goes") {
  TestWorld ask(R"(
field <rule>: any = n -> n + 1
field <total>: int = 0
<adder step:int>: n -> n + step
<shape function>: "value"
<shape any>: "other"
<first_over xs:list least:int>: apply(() -> do
  for x in xs do
    if x > least then return x end
  end
end, [])
)");
  check_cases(
      ask, {{"[sort([3, 1, 2], x -> -x), rule()(1), adder(2)(3), first_over([1, 5, 9], 2)]",
             "[[3, 2, 1], 2, 5, 5]"},
            {"let k = 1; let f = (a, b) -> a * k + b; k = 100; f(2, 3)", "5"},
            {"[(() -> do k end)() for k in 1..2]", "[1, 2]"},
            {"(a -> b -> c -> [a, b, c])(1)(2)(3)", "[1, 2, 3]"},
            {"let bump = n -> total() += n; bump(2); bump(3); total()", "5"},
            {"[try (() -> do total() = 0; fail 1 end)(), total()]", "[false, 5]"},
            {"[adder(1) == adder(1), adder(1) == adder(2), [(adder(1)): 2][adder(1)]]", "[true, false, 2]"},
            {"[shape(f), shape(adder), kind_of(f), applies(f, 1, 2), applies(f, 1)]",
             R"(["value", "other", function, true, false])"},
            {"[x -> x, adder(2)]", "[x -> x, ((step) -> n -> n + step)(2)]"},
            {"((step) -> n -> n + step)(2) == adder(2)", "true"},
            {"f(1)", "error: takes 2 arguments, and was given 1"},
            {"() -> k = 2", "error: has only a copy of `k`"},
            {"f + f", "error: `+` cannot take the function"},
            {"f[0]", "error: cannot index"},
            {"for x in f do end", "error: `for` goes over"},
            {"rule() = f; rule()[0] = 1", "error: cannot index"},
            {"run_system(f)", "error: takes the atom of a function"}});
}

TEST_CASE("function values are held to the limits, and their errors have a place") {
  TestWorld ask("<broken>: x ->\n  1 / x");
  CHECK_HAS(ask("broken()(0)"), "error: w.ilk:2: division by zero");
  CHECK_HAS(ask("let f = g -> g(g); f(f)"), "limit of depth 1000");
  CHECK_HAS(ask("let f = g -> sort([g], g); f(f)"), "limit of depth 1000");
  CHECK_HAS(ask("let f = () -> 1; for i in 1..200 do f = () -> f() end"), "limit of depth 100");
  CHECK_HAS(TestWorld("<f any>: () -> next()").errors,
            "1:16: error: next() belongs in a definition, and not in a function value");
  CHECK_HAS(TestWorld("<f any>: for i in [] do () -> break end").errors, "`break` is outside any loop");
  CHECK_HAS(TestWorld("<f any>: (a, a) -> nope").errors, "two parameters are called `a`",
            "unknown name `nope`");
}
