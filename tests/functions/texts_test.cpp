#include "support/cases.hpp"

using ilk::testing::check_cases;
using ilk::testing::TestWorld;

TEST_CASE("an insertion's format works as fmt's and Python's do, in columns") {
  TestWorld ask("entity bob with name: \"Bob\" end");
  check_cases(
      ask, {{R"("{7:03}|{-7:04}|{7:+}|{7:<3}|{7:3}|{255:x}|{255:#06X}|{5:b}")",
             R"("007|-007|+7|7  |  7|ff|0X00FF|101")"},
            {R"("{2.5:.2f}|{2:.1f}|{2.0:5}|{0.256:.0%}|{1234.5:.2e}|{-2.5:07.2f}")",
             R"("2.50|2.0|  2.0|26%|1.23e+03|-002.50")"},
            {R"("{1234567:,}|{-123:,}|{1234.5:,.2f}")", R"("1,234,567|-123|1,234.50")"},
            {R"("{"né":<4}|{"日本":>6}|{bob:*^7}|{nil:4}|{"a":·>3}")", R"("né  |  日本|**Bob**|nil |··a")"},
            {R"("{"<red>abcdef</red>":<4.3}|{"日本":.3}")", R"("<red>abc</red> |日")"},
            {R"("{[a: 1][a]:>2}|{len([b: [c: 2]])}|{"{1:02}":>3}")", R"(" 1|1| 01")"},
            {R"(format("x", ">{1 + 2}"))", R"("  x")"},
            {R"("{1:q}")", "error: `q` is no format"},
            {R"("{1:.2d}")", "error: `.2d` is no format"},
            {R"("{1:<{3}}")", "error: a format has no insertions"},
            {R"("{2.5:d}")", "error: is for an int"},
            {R"("{"x":.2f}")", "error: is for a number"},
            {R"(len("{1:10000}"))", "10000"},
            {R"("{1:10001}")", "error: passes the limit of 10000"}});
  CHECK_HAS(TestWorld("<f x:int>: \"a {x:zz} b\"").errors, "w.ilk:1:17: error: `zz` is no format", "^");
}

TEST_CASE("a raw text is taken as it stands, however its lines end") {
  TestWorld ask("<box>: `+-+\r\n  |<b>{x}\\n\"\r\n+-+`");
  CHECK(ask("box()") == R"("+-+\n  |\<b>\{x}\\n\"\n+-+")");
  CHECK(ask(R"("a {len(`}"`)} b")") == R"("a 2 b")");
  CHECK(ask.entries.is_unfinished("`open"));
  CHECK_HAS(TestWorld("<f>: `a\x1B[2J`").errors,
            "1:8: error: a text cannot hold the control character U+001B");
  CHECK_HAS(TestWorld("<f>: `a\n<g>: 1").errors, "1:6: error: this raw text has no closing");
}

TEST_CASE("patterns match, and see no styles") {
  TestWorld ask;
  check_cases(ask,
              {{R"(matches("roll <b>2d</b>12", `(\d+)d(\d+)(\+\d)?`))", R"(["2d12", "2", "12", ""])"},
               {R"([matches("none", `\d`)])", "[nil]"},
               {R"(all_matches("a=1 b=2", `(\w)=(\d)`))", R"([["a=1", "a", "1"], ["b=2", "b", "2"]])"},
               {R"(all_matches("aa", `^a`))", R"([["a"]])"},
               {R"(replace_matches("é日", ``, "-"))", R"("-é-日-")"},
               {R"(replace_matches("a=1 b=2", `(\w)=(\d)`, `\2\\\1`))", R"("1\\a 2\\b")"},
               {R"(replace_matches("<red>a</red>b <b>ab</b>", `ab`, "X"))", R"("<red>X</red> <b>X</b>")"},
               {R"(replace_matches("3 and 4", `\d`, m -> int(m[0]) * 2))", R"("6 and 8")"},
               {R"(replace_matches("a", `a`, `\1`))", "error: does not fit"},
               {R"(matches("x", `(`))", "error: is no pattern: missing )"},
               {R"(matches("é", `\C`))", "error: half of a letter"},
               {R"re(len(matches("", repeat("()", 50))))re", "51"},
               {R"re(matches("", repeat("()", 51)))re", "error: limit of 50 groups"},
               {R"(matches("", repeat("a", 10001)))", "error: limit of 10000 bytes"}});
}

TEST_CASE("no pattern outruns the limit on steps") {
  TestWorld ask;
  CHECK(ask(R"([matches(repeat("a", 5000), `(a*)*b`)])") == "[nil]");
  CHECK(ask(R"(len(all_matches(repeat("word ", 10000), `\w+`)))") == "10000");
  CHECK_HAS(ask(R"(matches(repeat("a", 1000000), `(a|b){500}c`))"), "error:", "steps");
  CHECK_HAS(ask(R"(all_matches(repeat("a", 150000), `a*b|a`))"), "error:", "steps");
}

TEST_CASE("rounding to places, and curves") {
  TestWorld ask;
  check_cases(
      ask, {{"[round(2.345678, 2), round(-0.125, 2), round(1e300, 5), round(1234.5, -2), round(-0.001, 1)]",
             "[2.35, -0.13, 1e+300, 1200.0, 0.0]"},
            {"[round(7, 2), round(1250, -2), round(-1249, -2)]", "[7, 1300, -1200]"},
            {"round(9223372036854775807, -1)", "error: overflow"},
            {"round(1.5, 19)", "error: from -18 to 18"},
            {"[sin(0), cos(0), round(atan2(1, 1) * 4, 4), log(exp(1)), log(1000, 10)]",
             "[0.0, 1.0, 3.1416, 1.0, 3.0]"},
            {"log(0)", "error: has no logarithm"},
            {"log(2, 1)", "error: real overflow"},
            {"exp(1000)", "error: real overflow"}});
}
