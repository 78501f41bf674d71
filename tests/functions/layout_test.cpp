// The layout changes no token and no comment, settles in one pass, and owes nothing to the old spacing.
#include "functions/syntax/layout.hpp"

#include <random>

#include "functions/syntax/outline.hpp"
#include "functions/syntax/token_stream.hpp"
#include "functions/text/unicode.hpp"
#include "support/catch.hpp"
#include "world/files/files.hpp"

using namespace ilk;

namespace {

// Forms that the bundled files have little of. It is laid out already.
const std::string rarities = R"ilk(// A comment.
atom with, before, in is preposition
atom a, b is c before d with
  hit w:weapon&sharp on: -1                   // trailing
  f:g: [:]
end; entity e is a with name: "x" end
transient field <needs a int>: [a: [int]] = [:]
field <plain a>
{braced x:a}: x.in[0] - -x.f(1)[-1]
forget <f a>
rename a to b,
  c to d
migrate "once": for x in [1, -2] do print(x) end

also <f x:a>: do
  let g = (p, q) -> p..q + 1
  let h = [k: v for k, v in (m) if not k for [y, z] in -1..v]
  let art = `
     kept  as it is
 here`
  while x and
      y do
    if x then return end
    return
  end
  let long = "One {x:>5} {"two {`raw
 text`}"} and
    three"
  let picked = if x then 1
    elif y then 2
    else 3 end
  f([
    1,
    // why
    x -> do
      try fail "no"; await pause(1)
    end
  ])
  x.
    y
end
)ilk";

std::optional<std::string> layout_of(const std::string& code) {
  Sources sources;
  Diagnostics diagnostics;
  auto result = laid_out(sources.add("test", code), sources, diagnostics);
  CHECK(diagnostics.errors(sources).find("fault in ilk") == std::string::npos);
  return result;
}

// Each token and each comment in order, with one line end for any number.
std::vector<std::string> parts_of(std::string_view code) {
  Source source;
  std::vector<std::string> parts{"\n"};
  std::size_t end = 0;
  for (const Token& token : tokenize(code, source, source.kept)) {
    if (const std::string_view gap = trim(code.substr(end, token.offset - end)); !gap.empty())
      parts.emplace_back(gap);
    end = token.end_offset;
    if (token.kind == Token::Kind::newline || token.kind == Token::Kind::end) {
      if (parts.back() != "\n") parts.emplace_back("\n");
    } else {
      const bool is_text = token.kind == Token::Kind::text || token.kind == Token::Kind::text_start;
      parts.emplace_back(is_text ? token.text : code.substr(token.offset, end - token.offset));
    }
  }
  return parts;
}

// With other blanks between the tokens, and if asked with more line ends and comments where they may stand.
std::string disturbed(std::string_view code, std::mt19937& random, bool adds_lines) {
  const auto any_of = [&](std::initializer_list<std::string_view> choices) {
    return choices.begin()[random() % choices.size()];
  };
  Source source;
  const std::vector<Token> tokens = tokenize(code, source, source.kept);
  std::string result;
  for (std::size_t next = 0, end = 0; next < tokens.size();) {
    const Token& token = tokens[next];
    const bool starts_line = next == 0 || tokens[next - 1].kind == Token::Kind::newline;
    const std::string_view gap = code.substr(end, token.offset - end);
    // A parameter's colon has no space on either side.
    const bool is_tight = gap.empty() && (TokenStream::spells(token, ":") ||
                                          (next > 0 && TokenStream::spells(tokens[next - 1], ":")));
    if (!is_tight)
      result += starts_line || !gap.empty() ? any_of({" ", "\t", "     "}) : any_of({"", "", " "});
    result += trim(gap);
    next = token.kind == Token::Kind::text_start ? end_of_text(tokens, next) : next + 1;
    end = tokens[next - 1].end_offset;
    result += code.substr(token.offset, end - token.offset);
    const auto is_it = [&](std::string_view spelling) { return TokenStream::spells(token, spelling); };
    const bool may_break =
        token.kind == Token::Kind::newline ||
        std::ranges::any_of(std::array{"(", "+", "==", "and", "or", "then", "else", "do", "->", "."}, is_it);
    if (adds_lines && may_break && random() % 4 == 0)
      result += any_of({"\n", "\n\n\n", " // é \n", "\n//x\n"});
  }
  return result;
}

}  // namespace

TEST_CASE("the layout of each form") { CHECK(layout_of(rarities) == rarities); }

TEST_CASE("the layout mends spaces, indentation, comments and blank lines") {
  CHECK(layout_of("\n\n  < f  x:a & b >:do\nlet y=x . g ( 1,- 2 )//why  \n\n\n\n\t\ty*[ 1 ] [0]\n    end") ==
        "<f x:a&b>: do\n  let y = x.g(1, -2)" + std::string(26, ' ') + "//why\n\n  y * [1][0]\nend\n");
  CHECK(layout_of("<f>: \"a  \n\n        b\"\r\n") == "<f>: \"a  \n\n  b\"\n");
  CHECK(layout_of("atom  a\r\n<f>:`x\r\n y`\n") == "atom a\r\n<f>: `x\r\n y`\r\n");
  CHECK(layout_of(" \n") == "");
  CHECK_FALSE(layout_of("<f>: do\n"));
}

TEST_CASE("the layout settles in one pass, and changes no token") {
  std::vector<std::string> samples(30, rarities);
  for (const auto& file : files_below(ILK_SOURCE_DIR "/data", {".ilk"})) samples.push_back(read_file(file));
  REQUIRE(samples.size() > 100);
  for (std::size_t seed = 0; seed < samples.size(); ++seed) {
    std::mt19937 random(seed);
    const std::string respaced = disturbed(samples[seed], random, false);
    const std::string rebroken = disturbed(samples[seed], random, true);
    CAPTURE(seed, rebroken);
    REQUIRE(layout_of(respaced).value() == layout_of(samples[seed]).value());
    const std::string once = layout_of(rebroken).value();
    REQUIRE(parts_of(once) == parts_of(rebroken));
    REQUIRE(layout_of(once).value() == once);
  }
}
