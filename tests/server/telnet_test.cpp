#include <random>

#include "outcome.hpp"
#include "server/telnet/codes.hpp"
#include "support/catch.hpp"

using namespace ilk;
using namespace ilk::fakes;
using namespace ilk::telnet;
using namespace std::string_literals;
using Lines = std::vector<std::string>;

namespace {

std::string command(char verb, char option) { return {iac, verb, option}; }
std::string sub(char option, const std::string& bytes) {
  return command(begin_sub, option) + bytes + iac + end_sub;
}
Lines lines_of(std::string_view bytes) { return outcome_of<TelnetClient>(bytes, bytes.size(), 1).lines; }

struct Peer {
  FakeLink link;
  FakeLobby lobby;
  TelnetClient client{link, lobby};
  const Display& display = client.terminal().display;

  Peer() { reply_to(""); }

  std::string reply_to(std::string_view bytes) {
    client.receive(bytes);
    return link.take();
  }
};

}  // namespace

TEST_CASE("every kind of line end ends one line") {
  CHECK(lines_of("a\r\nb\nc\r\0d\re\r\n\r\n\n"s) == Lines{"a", "b", "c", "d", "e", "", ""});
}

TEST_CASE("typing can be erased") {
  CHECK(lines_of("\bloox\bk é\x7F日\b\b\n") == Lines{"look"});
  CHECK(lines_of("oops\x15go\n") == Lines{"go"});
  CHECK(lines_of("oops"s + iac + erase_line + "gox" + iac + erase_character + "\n") == Lines{"go"});
}

TEST_CASE("escapes, controls and bad bytes are not typed") {
  CHECK(lines_of("a\x1b[1;31mb\x1bOAc\x1b]0;title\ad\x1b]8;;x\x1b\\e\x1b(Bf\a\n") == Lines{"abcdef"});
  CHECK(lines_of("a\x1b]unfinished\nb\n") == Lines{"a", "b"});
  CHECK(lines_of("a\xC2\x9B\xE2\x80\xAE\xF4\x85\x80\x81z\n") == Lines{"az"});
  CHECK(lines_of("a\xFF\xFFz\n") == Lines{"a\uFFFDz"});
}

TEST_CASE("a line past the limit is refused whole") {
  const std::string longest(max_line_bytes, 'x');
  CHECK(lines_of(longest + "\n" + longest + "y\nz\n") == Lines{longest, "(too long)", "z"});
}

TEST_CASE("no byte of a sub-negotiation becomes a command") {
  const std::string longest(max_message_bytes, 'x');
  const std::string bytes = command(do_, gmcp) + sub(gmcp, longest) + sub(gmcp, longest + "\nquit\n") +
                            sub(gmcp, "a"s + iac + "q\nquit\n") + sub('\x63', "\nquit\n") + "look\n";
  const Outcome outcome = outcome_of<TelnetClient>(bytes, 1, 1);
  CHECK(outcome.lines == Lines{"look"});
  CHECK(outcome.messages == Lines{longest});
}

TEST_CASE("another command ends a sub-negotiation that was never ended, and is obeyed") {
  const std::string unended = command(do_, gmcp) + iac + begin_sub + gmcp + "x";
  for (const std::string& next : {command(will, window_size), ""s + iac + go_ahead}) {
    const Outcome outcome = outcome_of<TelnetClient>(unended + next + "look\n", 1, 1);
    CHECK(outcome.lines == Lines{"look"});
    CHECK(outcome.messages.empty());
  }
  const Outcome outcome = outcome_of<TelnetClient>(unended + sub(gmcp, "Core.Ping") + "look\n", 1, 1);
  CHECK(outcome.lines == Lines{"look"});
  CHECK(outcome.messages == Lines{"Core.Ping"});
}

TEST_CASE_METHOD(Peer, "only a change of state is answered") {
  CHECK(reply_to(command(will, 99) + command(do_, 3) + command(do_, echo)) ==
        command(dont, 99) + command(wont, 3) + command(wont, echo));
  CHECK(reply_to(command(wont, 99) + command(dont, 3) + command(dont, mssp)).empty());
  CHECK(reply_to(command(do_, gmcp) + command(do_, gmcp)).empty());
  CHECK(reply_to(command(dont, gmcp) + command(dont, gmcp)) == command(wont, gmcp));
  CHECK(reply_to(command(do_, gmcp)) == command(will, gmcp));
}

TEST_CASE_METHOD(Peer, "negotiation ends even with a client that acknowledges everything") {
  std::string said;
  for (int option = 0; option < 255; ++option) {
    if (option == mccp2 || option == mssp || option == charset || option == terminal_type) continue;
    said += command(will, static_cast<char>(option)) + command(do_, static_cast<char>(option));
  }
  for (int round = 0; round < 3; ++round) {
    said = reply_to(said);
    for (std::size_t at = 1; at < said.size(); at += 3) {
      said[at] = said[at] == will ? do_ : said[at] == do_ ? will : said[at] == wont ? dont : wont;
    }
  }
  CHECK(said.empty());
}

TEST_CASE_METHOD(Peer, "NAWS gives the width, with 255 doubled") {
  reply_to(command(will, window_size) + sub(window_size, "\0\xFF\xFF\0\x18"s));
  CHECK(display.width == 255);
  CHECK(display.height == 24);
  reply_to(sub(window_size, "\0\1\0\1"s));
  CHECK(display.width == min_display_width);
}

TEST_CASE_METHOD(Peer, "TTYPE is asked until MTTS or a repeat") {
  const std::string ask = sub(terminal_type, "\1");
  CHECK(reply_to(command(will, terminal_type)) == ask);
  CHECK(reply_to(sub(terminal_type, "\0XTERM-256COLOR"s)) == ask);
  CHECK(display.colours == Colours::indexed);
  SECTION("a repeat") {
    CHECK(reply_to(sub(terminal_type, "\0XTERM-256COLOR"s)).empty());
    CHECK(display.colours == Colours::indexed);
  }
  SECTION("MTTS") {
    CHECK(reply_to(sub(terminal_type, "\0ANSI"s)) == ask);
    CHECK(reply_to(sub(terminal_type, "\0MTTS 321"s)).empty());
    CHECK(display.colours == Colours::all);
    CHECK(display.screen_reader);
    CHECK_FALSE(display.utf8);

    reply_to(command(wont, terminal_type) + command(will, terminal_type));
    for (const char* answer : {"MINE", "ANSI", "MTTS 5"}) reply_to(sub(terminal_type, "\0"s + answer));
    CHECK_FALSE(display.screen_reader);
    reply_to(command(do_, charset) + sub(charset, "\3"));
    CHECK(display.utf8);
  }
}

TEST_CASE_METHOD(Peer, "CHARSET offers UTF-8 first") {
  CHECK(reply_to(command(do_, charset)) == sub(charset, "\1;UTF-8;US-ASCII;ASCII"));
  reply_to(sub(charset, "\2ASCII"));
  CHECK_FALSE(display.utf8);
  reply_to(sub(charset, "\2 UTF-8"));
  CHECK(display.utf8);
}

TEST_CASE_METHOD(Peer, "TinyFugue gets ASCII unless it agrees to more") {
  reply_to(command(will, terminal_type) + sub(terminal_type, "\0TINYFUGUE"s));
  CHECK_FALSE(display.utf8);
  reply_to(command(do_, charset) + sub(charset, "\2UTF-8"));
  CHECK(display.utf8);
}

TEST_CASE_METHOD(Peer, "AYT is answered") { CHECK(reply_to(std::string{iac, are_you_there}) == "[Yes]\r\n"); }

TEST_CASE_METHOD(Peer, "MSSP lists the facts") {
  CHECK(reply_to(command(do_, mssp)) == sub(mssp,
                                            "\1NAME\2Test\1PLAYERS\2"
                                            "2"));
}

TEST_CASE_METHOD(Peer, "every prompt is marked, and other output starts on a new line") {
  client.prompt("> ", false, display);
  client.show("Hi", display);
  CHECK(reply_to(command(do_, end_of_record)) == "> "s + iac + go_ahead + "\r\nHi\r\n");
  client.prompt("> ", false, display);
  CHECK(reply_to("look\r\n") == "> "s + iac + record_mark);
  client.show("Dark", display);
  CHECK(reply_to("") == "Dark\r\n");
}

TEST_CASE_METHOD(Peer, "echo is off for a secret, whether or not the client answers") {
  client.prompt("Password: ", true, display);
  CHECK(reply_to(GENERATE(""s, command(do_, echo)) + "sesame\r\n") ==
        command(will, echo) + "Password: " + iac + go_ahead);
  client.prompt("> ", false, display);
  CHECK(reply_to(command(dont, echo)) == "\r\n" + command(wont, echo) + "> " + iac + go_ahead);
}

TEST_CASE_METHOD(Peer, "MCCP2 compresses until it is refused") {
  std::string wire = reply_to(command(do_, mccp2));
  CHECK(wire == sub(mccp2, ""));
  const std::string line(100'000, 'z');
  client.show(line, display);
  wire += reply_to("");
  CHECK(wire.size() < line.size() / 10);
  CHECK(inflated(wire) == sub(mccp2, "") + line + "\r\n");
  wire += reply_to(command(dont, mccp2));
  CHECK(wire.ends_with(command(wont, mccp2)));
  CHECK(inflated(wire) == sub(mccp2, "") + line + "\r\n" + command(wont, mccp2));
}

TEST_CASE("a random stream gives the same result wherever it is cut") {
  const unsigned seed = GENERATE(range(0U, 60U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const Lines pieces{"look",
                     " ",
                     "é日",
                     "\r\n",
                     "\r",
                     "\n",
                     "\0"s,
                     "\b",
                     "\x1b[",
                     "\xFF",
                     "\xFF\xFF",
                     "\xFF\xFA",
                     "\xFF\xF0",
                     command(do_, gmcp),
                     sub(gmcp, "Core.Ping"),
                     command(do_, mccp2),
                     command(dont, mccp2),
                     command(will, terminal_type),
                     sub(terminal_type, "\0xterm"s),
                     command(do_, mssp)};
  std::string bytes;
  for (int i = 0; i < 50; ++i)
    bytes +=
        random() % 8 == 0 ? std::string(1, static_cast<char>(random())) : pieces[random() % pieces.size()];
  const Outcome whole = outcome_of<TelnetClient>(bytes, bytes.size(), 1);
  CHECK(whole.lines_are_clean());
  CHECK(outcome_of<TelnetClient>(bytes, 1, 1) == whole);
  for (std::size_t cut = 1; cut < bytes.size(); ++cut)
    REQUIRE(outcome_of<TelnetClient>(bytes, cut, bytes.size()) == whole);
}
