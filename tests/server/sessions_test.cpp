#include "server/session/sessions.hpp"

#include <thread>

#include "fakes.hpp"
#include "server/accounts/names.hpp"
#include "server/log.hpp"
#include "server/net/address.hpp"
#include "server/net/event_loop.hpp"
#include "server/telnet/telnet_client.hpp"
#include "support/catch.hpp"

using namespace ilk;
using namespace ilk::fakes;
using namespace std::chrono_literals;
using Lines = std::vector<std::string>;

namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

// A disk that finishes nothing by itself.
struct FakeLedger final : Ledger {
  std::map<std::string, std::string> saved;
  Ticket last = 0;
  bool changed = false;

  FakeLedger& holding(std::map<std::string, std::string> records) {
    saved = std::move(records);
    return *this;
  }
  std::map<std::string, std::string> records() override { return saved; }
  void put(const std::string& key, std::string value) override { saved[key] = std::move(value); }
  void erase(const std::string& key) override { saved.erase(key); }
  Ticket ticket() override { return std::exchange(changed, false) ? ++last : 0; }
};

// Echoes each line to its typist, and a shout to everyone. A line that ends with ! changes the world.
struct EchoGame final : Game {
  FakeLedger ledger;
  Roster* roster = nullptr;
  std::set<Character> characters;
  Character last = 0;
  Lines heard;
  std::size_t characters_at_last_line = 0;

  std::string title() override { return "Echo"; }
  std::string greeting() override { return "Hello."; }
  std::optional<Character> create_character(std::string_view) override {
    return *characters.insert(++last).first;
  }
  bool exists(Character character) override { return characters.contains(character); }
  std::string words_of(const Notice& notice, std::optional<Character>) override {
    return notice.usual_words();
  }
  std::string objection_to_name(std::string_view) override { return {}; }
  bool rename(Character, std::string_view) override { return true; }
  Lines state(Character, bool) override { return {}; }
  std::string verbs(Character, std::string_view) override { return {}; }
  std::string completions(Character, std::string_view) override { return {}; }
  std::uint64_t change_count() override { return 0; }
  void destroy(Character character) override { characters.erase(character); }
  void connect(Character) override {}
  void disconnect(Character) override {}
  void receive(Character, std::string_view name, std::string_view) override { heard.emplace_back(name); }
  void append_prompt(Character, std::string& prompt) override { prompt += "$ "; }
  bool has_verb(Character, std::string_view) override { return false; }
  Administered administer(std::string_view) override { return {}; }
  void input(Character character, std::string_view line) override {
    heard.emplace_back(line);
    characters_at_last_line = characters.size();
    ledger.changed = line.ends_with('!');
    if (line.starts_with("slow")) std::this_thread::sleep_for(6ms);
    for (const Character each : characters) {
      if (each == character || line.starts_with("shout"))
        roster->find(each)->say(line == "huge" ? std::string(max_queued_output + 1, 'x') : line);
    }
  }
};

struct Hall {
  EventLoop loop;
  EchoGame game;
  Log log{-1};
  Sessions sessions;

  struct Visitor {
    FakeLink link;
    TelnetClient client;

    explicit Visitor(Hall& hall) : client(link, hall.sessions) {
      client.receive("guest\n");
      hall.run_until([this] { return has(link.written, "$ "); });
      link.take();
      link.writes = 0;
    }
  };

  explicit Hall(const std::map<std::string, std::string>& records = {},
                const ServerLimits& limits = {.guests = 3, .command_rate = 0})
      : sessions(loop, game, game.ledger.holding(records), log, limits) {
    game.roster = &sessions.roster();
  }

  template <typename Condition>
  void run_until(Condition done) {
    const TimePoint give_up = std::chrono::steady_clock::now() + 60s;
    while (!done()) {
      if (std::chrono::steady_clock::now() > give_up) FAIL("the condition never came to hold");
      loop.post([this] { loop.stop(); });
      loop.run();
    }
  }

  void run_until_heard(std::size_t lines) {
    run_until([&] { return game.heard.size() >= lines; });
  }
};

}  // namespace

TEST_CASE_METHOD(Hall, "players take turns") {
  Visitor ann(*this), bob(*this);
  for (int i = 0; i < 10'000; ++i) ann.client.receive("a\n");
  bob.client.receive("b\n");
  run_until_heard(10'001);
  CHECK(game.heard.back() == "a");
}

TEST_CASE_METHOD(Hall, "those whose commands are slow wait behind the rest") {
  Visitor ann(*this);
  ann.client.receive("slow 1\n");
  run_until_heard(1);
  ann.client.receive("slow 2\n");
  FakeLink link;
  TelnetClient newcomer(link, sessions);
  newcomer.receive("guest\n");
  run_until_heard(2);
  CHECK(game.characters_at_last_line == 2);
}

TEST_CASE_METHOD(Hall, "output that tells of a change waits for the disk, in order, and goes in one write") {
  Visitor ann(*this), bob(*this), cat(*this);
  ann.client.receive("one!\ntwo\nthree!\n");
  bob.client.receive("look\n");
  run_until_heard(4);
  CHECK(ann.link.written.empty());
  CHECK(has(bob.link.take(), "look"));

  sessions.durable(1);
  run_until([&] { return !ann.link.written.empty(); });
  CHECK(ann.link.take() == "one!\r\n$ \xFF\xF9\r\ntwo\r\n$ \xFF\xF9");
  CHECK(ann.link.writes == 1);

  bob.client.receive("shout!\n");
  run_until_heard(5);
  CHECK(cat.link.written.empty());
  sessions.durable(3);
  run_until([&] { return !cat.link.written.empty(); });
  CHECK(cat.link.take() == "\r\nshout!\r\n$ \xFF\xF9");
}

TEST_CASE_METHOD(Hall, "a listener hears all of a run of speech, in order, and then a prompt") {
  Visitor ann(*this), bob(*this);
  for (std::size_t i = 1; i <= 20; ++i) {
    ann.client.receive("shout " + std::to_string(i) + "\n");
    run_until_heard(i);
    CHECK(has(ann.link.take(), "shout " + std::to_string(i)));
  }
  run_until([&] { return has(bob.link.written, "shout 20"); });
  std::size_t at = 0;
  for (int i = 1; i <= 20; ++i) at = bob.link.written.find("shout " + std::to_string(i) + "\r\n", at);
  CHECK(bob.link.written.substr(at) == "shout 20\r\n$ \xFF\xF9");
}

TEST_CASE_METHOD(Hall, "what a listener has overheard does not hold up a reply, and goes before it") {
  Visitor ann(*this), bob(*this);
  ann.client.receive("shout 1\nshout 2\n");
  run_until_heard(2);
  bob.client.receive("look\n");
  run_until_heard(3);
  CHECK(bob.link.written.find("shout 2") < bob.link.written.find("look"));
  CHECK(bob.link.written.ends_with("look\r\n$ \xFF\xF9"));
}

TEST_CASE_METHOD(Hall, "a listener is sent what the disk has, however many changes keep coming") {
  Visitor ann(*this), bob(*this);
  run_until([&] {
    const std::size_t count = game.heard.size();
    ann.client.receive("shout " + std::to_string(count) + "!\n");
    run_until_heard(count + 1);
    sessions.durable(game.ledger.last - 1);
    return bob.link.writes >= 3;
  });
  CHECK(bob.link.written.starts_with("\r\nshout 0!"));
  CHECK_FALSE(has(bob.link.written, "shout " + std::to_string(game.heard.size() - 1) + "!"));
}

TEST_CASE_METHOD(Hall, "a client that stops sending still gets its replies, after the disk") {
  Visitor ann(*this);
  ann.client.receive("one!\n");
  ann.client.input_ended();
  run_until([&] { return game.characters.empty(); });
  CHECK_FALSE(ann.link.closed);
  sessions.durable(1);
  run_until([&] { return ann.link.closed; });
  CHECK(has(ann.link.written, "one!"));
}

TEST_CASE_METHOD(Hall, "a flood pauses reading and loses nothing") {
  Visitor ann(*this);
  std::size_t sent = 0;
  for (; !ann.link.paused; ++sent) ann.client.receive(std::string(1000, 'x') + "\n");
  CHECK(sent == max_queued_input / 1000 + 1);
  run_until_heard(sent);
  CHECK_FALSE(ann.link.paused);
}

TEST_CASE_METHOD(Hall, "the commands of a client that does not read wait until it does") {
  Visitor ann(*this), bob(*this);
  ann.link.full = true;
  ann.client.receive("ann\n");
  bob.client.receive("bob\n");
  run_until_heard(1);
  ann.link.full = false;
  ann.client.drained();
  run_until_heard(2);
  CHECK(game.heard == Lines{"bob", "ann"});
}

TEST_CASE_METHOD(Hall, "a slow reader loses only the excess of what others send, and is still answered") {
  Visitor ann(*this), bob(*this);
  ann.link.full = true;
  for (int i = 0; i < 1000; ++i) bob.client.receive("shout " + std::string(8000, 'x') + "\n");
  run_until_heard(1000);
  CHECK(ann.link.written.empty());
  ann.client.receive("help me\n");
  ann.link.full = false;
  ann.client.drained();
  run_until([&] { return has(ann.link.written, "help me"); });
  CHECK(has(ann.link.written, "Some output is left out"));
  CHECK(ann.link.written.size() > max_queued_output - 8000);
  CHECK(ann.link.written.size() < max_queued_output + 64'000);
}

TEST_CASE_METHOD(Hall, "output past the limit is left out, with a notice and a prompt") {
  Visitor ann(*this);
  ann.client.receive("huge\n");
  run_until_heard(1);
  CHECK(ann.link.written == "(Some output is left out: the limit is 1024 KB at once.)\r\n$ \xFF\xF9");
}

TEST_CASE_METHOD(Hall, "the world hears only well-formed GMCP that is its own") {
  Visitor ann(*this);
  const auto nested = [](int depth) { return std::string(depth, '[') + "1" + std::string(depth, ']'); };
  ann.client.receive("\xFF\xFD\xC9");
  for (const std::string& message :
       Lines{"Bad {", "Deep " + nested(max_message_depth + 1), "Ba\x1b 1", "Core.Hello 7",
             "Core.Supports.Set {\"a\":1}", R"(char.login.credentials {"password":"x"})",
             "Good " + nested(max_message_depth)}) {
    ann.client.receive("\xFF\xFA\xC9" + message + "\xFF\xF0");
  }
  run_until_heard(1);
  CHECK(game.heard == Lines{"Good"});
}

TEST_CASE("a guest whose browser is cut off is kept for a while, unless another needs the place") {
  const auto wait = GENERATE(0s, 1000s);
  Hall hall({}, {.guests = 1, .guest_wait = wait});
  const auto visit = [&] {
    FakeLink link;
    TelnetClient client(link, hall.sessions);
    client.terminal().has_forms = true;
    client.receive("\xFF\xFD\xC9\xFF\xFA\xC9Ilk.Login.Guest\xFF\xF0");
    hall.run_until([&] { return has(link.written, "$ "); });
  };
  visit();
  if (wait == 0s) hall.run_until([&] { return hall.game.characters.empty(); });
  CHECK(hall.sessions.roster().size() == (wait == 0s ? 0 : 1));
  visit();
  CHECK(hall.game.characters == std::set<Character>{2});
}

TEST_CASE("accounts, bans and guests come back from their records") {
  FakeLedger ledger;
  const Preferences preferences{.width = 60, .colours = Colours::indexed};
  {
    Accounts accounts(ledger);
    accounts.add({.name = "Zoë",
                  .hash = "h",
                  .role = "admin",
                  .character = 7,
                  .banned = true,
                  .ban_reason = "singing",
                  .preferences = preferences,
                  .token_digest = "t"});
    accounts.ban_address("2001:db8::/64", "");
    accounts.remove(accounts.add({.name = "Gone"}));
    accounts.add_guest(9);
  }
  Accounts accounts(ledger);
  const Account* zoe = accounts.find("ZOE\u0308");
  REQUIRE(zoe != nullptr);
  CHECK(accounts.owner_of(7) == zoe);
  CHECK((zoe->hash == "h" && zoe->role == "admin" && zoe->preferences == preferences &&
         zoe->token_digest == "t"));
  CHECK(accounts.bans() == std::map<std::string, std::string>{{"2001:db8::/64", ""}, {"Zoë", "singing"}});
  CHECK(accounts.size() == 1);
  CHECK(accounts.guests() == std::set<Character>{9});
}

TEST_CASE("a name cannot imitate another") {
  FakeLedger ledger;
  Accounts accounts(ledger);
  for (const char* name : {"Bill", "Zoe", "Bob", "Ian"}) accounts.add({.name = name});
  for (const char* name : {"BILL", "BiII", "Bi11", "Zoë", "B0b", "Вob", "Ｂob", "Bo\u200Db", "Guest7",
                           "Guést", "me", "x", "1up", "a b", "abcdefghijklmnopqrstu"}) {
    CAPTURE(name);
    CHECK(accounts.objection_to(proper_name(name)).has_value());
  }
  for (const char* name : {"Lan", "Biii", "Søren", "José", "Mary-Ann", "R2", "abcdefghijklmnopqrst"}) {
    CHECK_FALSE(accounts.objection_to(proper_name(name)).has_value());
  }
}

TEST_CASE("failures slow one address, more and more, and are forgiven") {
  Throttle throttle(2);
  const TimePoint start = TimePoint() + 1h;
  throttle.strike("a", start);
  CHECK(throttle.book("a", start) == 0s);
  throttle.strike("a", start);
  CHECK(throttle.book("a", start) == 1s);
  CHECK(throttle.book("a", start) == 2s);
  for (int i = 0; i < 1000; ++i) throttle.strike("a", start);
  CHECK(throttle.book("a", start + 1min) == max_login_delay);
  CHECK(throttle.book("b", start) == 0s);
  CHECK(throttle.book("a", start + 15min) == 0s);

  for (int i = 0; i < 1000; ++i) throttle.strike(std::to_string(i), start + i * 1min);
  CHECK(throttle.addresses() < 100);
}

TEST_CASE("the queue of passwords is bounded, and those who have left give up their places") {
  EventLoop loop;
  Passwords passwords(loop);
  auto owner = std::make_shared<int>();
  std::size_t taken = 0;
  while (taken < 100 * max_waiting_hashes && passwords.submit({.password = "sesame", .owner = owner}))
    ++taken;
  CHECK(taken >= max_waiting_hashes);
  CHECK(taken < 100 * max_waiting_hashes);
  owner = std::make_shared<int>();
  CHECK(passwords.submit({.password = "sesame", .owner = owner}));
}

TEST_CASE("a password fits only its own hash, and none fits a damaged one") {
  using Verdict = Passwords::Verdict;
  const std::string hash =
      "$argon2id$v=19$m=65536,t=2,p=1$2kLowqDQNO6lMgwUyUkC4Q$dlybigGZxjRTkyOWyNlU8CRV/GtqiDpKeKp9t3+gIuE";
  EventLoop loop;
  Passwords passwords(loop);
  const auto verdict_on = [&](const std::string& password, const std::string& against) {
    const auto owner = std::make_shared<int>();
    Verdict verdict{};
    REQUIRE(passwords.submit({password, against, owner, [&](const Passwords::Result& result) {
                                verdict = result.verdict;
                                loop.stop();
                              }}));
    loop.run();
    return verdict;
  };
  CHECK(verdict_on("abcdef", hash) == Verdict::good);
  CHECK(verdict_on("abcdeg", hash) == Verdict::wrong);
  for (const std::size_t kept : {0, 20, 31, 53, 54, 60})
    CHECK(verdict_on("abcdef", hash.substr(0, kept)) == Verdict::wrong);
}

TEST_CASE("accounts whose passwords were not UTF-8 are found, and let no one in") {
  EventLoop loop;
  EchoGame game;
  {
    Passwords passwords(loop);
    const auto owner = std::make_shared<int>();
    REQUIRE(
        passwords.submit({"\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD", {}, owner, [&](const auto& result) {
                            Accounts(game.ledger).add({.name = "Ivan", .hash = result.hash});
                            loop.stop();
                          }}));
    loop.run();
  }
  Hall hall(game.ledger.saved);
  hall.run_until([&] { return has(hall.game.ledger.saved["account/ivan"], R"("garbled":true)"); });
  FakeLink link;
  TelnetClient client(link, hall.sessions);
  client.receive("connect ivan \xEF\xF0\xE8\xE2\xE5\xF2\xFB\n");
  hall.run_until([&] { return has(link.written, "ask an admin"); });
  CHECK(hall.game.characters.empty());
}

TEST_CASE("IPv6 addresses count by their network") {
  CHECK(address_group("2001:db8:0:1:a::b") == "2001:db8:0:1::/64");
  CHECK(address_group("2001:db8:0:1::/64") == "2001:db8:0:1::/64");
  CHECK(address_group("::ffff:192.0.2.7") == "192.0.2.7");
  CHECK_FALSE(address_group("ann"));
}
