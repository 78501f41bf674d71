#include <random>

#include "functions/text/ascii_run.hpp"
#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "server/display/render.hpp"
#include "support/catch.hpp"

using namespace ilk;

namespace {

// Reads <tags>, as the compiler does in a literal.
std::string styled(std::string_view source) {
  std::string text;
  for (auto open = source.find('<'); open != std::string_view::npos; open = source.find('<')) {
    const auto close = source.find('>');
    text += source.substr(0, open);
    append_style(text, style_of_tag(source.substr(open + 1, close - open - 1)).value());
    source.remove_prefix(close + 1);
  }
  return text.append(source);
}

std::string shown(std::string_view source, const Display& display) {
  std::string out;
  render(out, styled(source), display);
  return out;
}

}  // namespace

TEST_CASE("text wraps between words") {
  const Display ten{.width = 10};
  CHECK(shown("one two three four", ten) == "one two\r\nthree four");
  CHECK(shown("exactly 10 more", ten) == "exactly 10\r\nmore");
  CHECK(shown("one two   three", ten) == "one two\r\nthree");
  CHECK(shown("  indented words", ten) == "  indented\r\nwords");
  CHECK(shown("a\n\nb", ten) == "a\r\n\r\nb");
  CHECK(shown("a abcdefghijklmnop", ten) == "a\r\nabcdefghij\r\nklmnop");
  CHECK(shown("one two three four", {}) == "one two three four");
}

TEST_CASE("width is counted in columns") {
  const Display ten{.width = 10};
  CHECK(shown("日本語の文章です", ten) == "日本語の文\r\n章です");
  CHECK(shown("日本語の文。章", ten) == "日本語の\r\n文。章");
  CHECK(shown("cafe\u0301 cafe\u0301s x", ten) == "cafe\u0301 cafe\u0301s\r\nx");
  const std::string emoji = GENERATE("🔥", "👩\u200d👩\u200d👧", "🇮🇸", "👍🏽", "❤\uFE0F");
  CHECK(shown("1234567 " + emoji, ten) == "1234567 " + emoji);
  CHECK(shown("12345678 " + emoji, ten) == "12345678\r\n" + emoji);
}

TEST_CASE("styles take no room, and preformatted text is left alone") {
  CHECK(shown("one <red>two</red> 10 th<b>re</b>e", {.width = 10, .colours = Colours::sixteen}) ==
        "one \x1b[0;31mtwo\x1b[0m 10\r\nth\x1b[0;1mre\x1b[0me");
  CHECK(shown("<pre>+--  a wide map  --+\n|</pre>", {.width = 10, .colours = Colours::all}) ==
        "+--  a wide map  --+\r\n|");
}

TEST_CASE("colours nest, end with the text, and fit the terminal") {
  CHECK(shown("<red>a<blue>b</blue>c", {.colours = Colours::sixteen}) ==
        "\x1b[0;31ma\x1b[0;34mb\x1b[0;31mc\x1b[0m");
  CHECK(shown("</red></b>a", {.colours = Colours::sixteen}) == "a");
  CHECK(shown("<on_bright_red>a", {.colours = Colours::all}) == "\x1b[0;101ma\x1b[0m");
  CHECK(shown("<#ff8800>a", {.colours = Colours::all}) == "\x1b[0;38;2;255;136;0ma\x1b[0m");
  CHECK(shown("<#ff8800>a", {.colours = Colours::indexed}) == "\x1b[0;38;5;208ma\x1b[0m");
  CHECK(shown("<#767676>a", {.colours = Colours::indexed}) == "\x1b[0;38;5;243ma\x1b[0m");
  CHECK(shown("<#ff8800>a", {.colours = Colours::sixteen}) == "\x1b[0;93ma\x1b[0m");
  CHECK(shown("<b><#ff8800>a", {}) == "a");
}

TEST_CASE("no control or bad byte reaches a screen") {
  CHECK(shown("a\x1b\a\r\xFF\xC2\x9B\tb", {}) == "a b");
  CHECK(shown("\u0600\xFF", {}) == "\u0600");  // a sign that joins whatever follows it
}

TEST_CASE("a run of printable ASCII ends at any other byte, wherever it stands") {
  for (int byte = 0; byte < 256; ++byte) {
    for (std::size_t at = 0; at < 20; ++at) {
      std::string text = " ~ ~ ~ ~~ ~ ~ ~ text";
      text[at] = static_cast<char>(byte);
      std::string_view rest = text;
      REQUIRE(take_printable_ascii(rest).size() == (byte >= ' ' && byte <= '~' ? text.size() : at));
    }
  }
}

TEST_CASE("a client without UTF-8 gets the nearest ASCII") {
  CHECK(shown("“Zoë’s” — ßo… 日", {.utf8 = false}) == "\"Zoe's\" -- sso... ?");
}

TEST_CASE("wrapping fits every line and loses only spaces") {
  const unsigned seed = GENERATE(range(0U, 200U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const std::vector<std::string> pieces{" ",  " ",  "   ", "a",    "word", "é",
                                        "日", "。", "<b>", "</b>", "\n",   "unbreakableword"};
  std::string source;
  for (int i = 0; i < 60; ++i) source += pieces[random() % pieces.size()];
  const Display display{.width = static_cast<std::uint16_t>(10 + random() % 30)};
  std::string out = shown(source, display) + "\r\n";
  for (std::size_t at = 0, end = 0; (end = out.find("\r\n", at)) != std::string::npos; at = end + 2) {
    REQUIRE(display_width(out.substr(at, end - at)) <= display.width);
  }
  std::string original = without_styles(styled(source));
  for (std::string* text : {&out, &original})
    std::erase_if(*text, [](char c) { return c == ' ' || c == '\r' || c == '\n'; });
  CHECK(out == original);
}
