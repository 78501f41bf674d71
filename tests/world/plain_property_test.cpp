// Random programs give the same results, and save the same state, with every cache and shortcut off.
#include <random>

#include "support/catch.hpp"
#include "support/saved_game.hpp"

using ilk::testing::SavedGame;
using ilk::testing::state_of;

namespace {

constexpr const char* declarations = R"(
  atom thing
  atom box, rock is thing
  atom crate is box
  aspect hot, wet
  aspect boiling is hot
  atom pulse is hook
  atom f0, f1, f2, f3, g0, g1, score, sweep, meet
  atom bonus is score
  field <count thing>: int = 0
  field <size thing>: int = 3
  field <heat hot>: real = 1
  field <loose thing>
  field <notes thing>: list = []
  field <labels thing>: map = [:]
  field <grid thing>: list = [[0, 0], [1, 1]]
  field <story thing>: text = ""
  field <friend thing>: thing
  field <bond thing thing>: int = 0
  field <total>: int = 0
  transient field <mood thing>: int = 0
  entity first is box, hot with
    size: 9
  end
  entity second is rock
  <score thing>: 1
  <bonus rock>: 2
  <f0 any>: 0
  <f1 any>: 1
  <f2 any>: 2
  <f3 any>: 3
  <g0 any any>: 4
  <g1 any any>: 5
  <sweep x:thing>: x.count += 1
  <someone n:int>: do
    let things = all(thing)
    if len(things) > 0 then things[n % len(things)] end
  end
  <portrait>: [[e.mood, e.size, e.score, e.bonus] for e in all(thing)]
)";

// Writes code over an entity `e`. Code of a level calls only functions of lower levels, so all of it ends.
class Author {
 public:
  explicit Author(unsigned seed) : random_(seed) {}

  std::string world() {
    std::string text = declarations;
    std::set<std::string> patterns{"<score thing", "<bonus rock", "<size first", "<size thing"};
    for (int i = 0; i < 40; ++i) {
      const std::string line = definition();
      std::string pattern = line.substr(0, line.find('>'));
      if (const std::size_t name = pattern.find("e:"); name != std::string::npos) pattern.erase(name, 2);
      if (patterns.insert(pattern).second) text += line + "\n";
    }
    return text;
  }

  std::string entry() {
    switch (below(14)) {
      case 0: return definition();
      case 1: return fmt::format("{}({}) = {}", pick({"size", "score", "bonus", "f1"}), kind(), below(9));
      case 2: return fmt::format("for i in 1..{} do create({}) end", 1 + below(5), kind());
      case 3:
      case 4: return fmt::format("advance({})", 1 + below(3));
      case 5: return fmt::format("run_system({})", pick({"sweep", "pulse", "tick", "meet", "f1"}));
      case 6: return fmt::format("try do advance(2); run_system(sweep); fail \"no\" end");
      default: return fmt::format("let e = someone({}) or create(box); {}", below(99), block(top_level));
    }
  }

 private:
  static constexpr int top_level = 6;

  int below(int limit) { return static_cast<int>(random_() % limit); }
  std::string pick(std::initializer_list<const char*> words) {
    return words.begin()[below(static_cast<int>(words.size()))];
  }
  std::string kind() { return pick({"box", "rock", "crate"}); }
  std::string aspect() { return pick({"hot", "wet", "boiling"}); }
  std::string position() {
    return pick({"thing", "box", "rock", "crate", "thing&hot", "thing&wet", "box&boiling", "thing&hot&wet"});
  }
  std::string subject() { return below(3) > 0 ? "e" : fmt::format("someone({})", below(99)); }

  // The parts of a text are made one after another, since the order of a call's arguments is the compiler's.
  static std::string join(std::initializer_list<std::string> parts) {
    std::string text;
    for (const std::string& part : parts) text += part;
    return text;
  }

  std::string definition() {
    const std::string who = below(8) == 0 ? pick({"first", "second"}) : position();
    const int level = below(4);
    const std::string n = std::to_string(level);
    switch (below(11)) {
      case 0: return join({"<f", n, " ", who, ">: ", std::to_string(below(9))});
      case 1: return join({"<f", n, " e:", who, ">: next() + ", number(level)});
      case 2: return join({"<f", n, " e:", who, ">: do ", block(level), "; ", number(level), " end"});
      case 3:
        return join(
            {"<g", pick({"0", "1"}), " e:", who, " o:", position(), ">: next() + o.size + ", number(0)});
      case 4:
        return join({"<", pick({"size", "score", "bonus"}), " e:", who, ">: ", pick({"7", "e.count % 5"})});
      case 5:
        return join({"<", pick({"attached", "detached", "created"}), " e:", who, ">: do ", block(0), " end"});
      case 6: return join({"<meet e:", who, " o:", position(), ">: bond(e, o) += ", number(1)});
      case 7: return join({"<", pick({"tick", "pulse"}), " ", who, ">: 1"});
      case 8: return join({"<sweep e:", who, "&wet>: do ", block(4), " end"});
      default: return join({"<", pick({"tick", "pulse"}), " e:", who, ">: do ", block(4), " end"});
    }
  }

  std::string number(int level) {
    switch (below(level > 0 ? 9 : 5)) {
      case 0: return std::to_string(below(9));
      case 1:
        return join({"(", subject(), ".", pick({"count", "size", "mood", "score", "bonus"}), " or 0) % 50"});
      case 2: return join({"len(e.", pick({"notes", "labels", "story", "contents"}), " or [])"});
      case 3: return join({"(e.bond(", subject(), ") or 0) % 50"});
      case 4: return "total() % 7";
      case 5: return join({"g", pick({"0", "1"}), "(e, ", subject(), ")"});
      case 6:
        return join({"(", number(level - 1), pick({" + ", " - ", " * "}), number(level - 1), ") % 100"});
      default: return join({"f", std::to_string(below(std::min(level, 4))), "(", subject(), ")"});
    }
  }

  std::string block(int level) {
    std::string text = statement(level);
    for (int more = below(4); more > 0; --more) text += "; " + statement(level);
    return text;
  }

  std::string statement(int level) {
    switch (below(level == 0 ? 13 : level < 5 ? 21 : 24)) {
      case 0:
      case 1:
        return join({subject(), ".", pick({"count", "size", "mood", "score"}), pick({" += 1", " -= 2"})});
      case 2:
        return join(
            {subject(), ".", pick({"count", "size", "mood"}), pick({" = ", " += ", " -= "}), number(level)});
      case 3: return join({"if e is hot then e.heat ", pick({"= 2", "+= 1", "*= 0.5"}), " end"});
      case 4: return join({"e.loose = ", pick({"1", "2.5", "[1]", "\"a\"", "e", "nil"})});
      case 5: return join({"e.notes ", pick({"+= [", "+= [", "= ["}), number(level), "]"});
      case 6:
        if (below(2) == 0) return join({"e.labels[", std::to_string(below(4)), "] = ", number(level)});
        return pick({"e.grid[0][1] += 1", "e.grid[1] += [e.count]", "e.grid[0] = e.grid[1]",
                     "e.grid[1][0] = e.size", "e.grid += [[1, 2]]", "e.grid = someone(1).grid",
                     "e.labels += [1: e.mood]",
                     "do let row = e.grid[0]; row = slice(row, 0, -1); row += [1, 2]; e.grid[-1] = row end"});
      case 7: return "do let held = e.notes; e.notes += [1]; held += [2]; held[0] = 8; e.loose = held end";
      case 8: return join({"e.story += \"", pick({"a", "{e.count}"}), "\"; e.friend = ", subject()});
      case 9: return join({"bond(e, ", subject(), ") += 1; total() += 1"});
      case 10: return join({"unset(", pick({"count", "size", "notes", "score"}), ", e)"});
      case 11: return join({"print(", number(level), ")"});
      case 12: return join({"if ", number(level), " == 3 then fail \"three\" end"});
      case 13:
      case 14: return join({pick({"attach", "detach"}), "(", subject(), ", ", aspect(), ")"});
      case 15: return join({"become(", subject(), ", ", kind(), ")"});
      case 16: return join({"print(try do ", block(level - 1), pick({"", "; fail \"undo\""}), " end)"});
      case 17: return join({"for i in 1..3 do ", block(level - 1), " end"});
      case 18:
        return join({"if e is ", aspect(), " then ", block(level - 1), " else ", block(level - 1), " end"});
      case 19: return join({"if ", number(level), " == 1 then destroy(", subject(), ") end"});
      case 20: return join({"after(", std::to_string(below(3)), ", f0, e)"});
      case 21: return join({"pulse(", subject(), ")"});
      case 22: return join({"create(", kind(), ", [count: 5, location: e])"});
      default: return join({"bond(", kind(), ", ", pick({"rock", "e"}), ") = ", number(1)});
    }
  }

  std::mt19937 random_;
};

// What the entry gives, prints and reports.
std::string run(SavedGame& game, const std::string& entry) {
  std::string seen = game(entry);
  seen += "\n" + std::exchange(game.host.printed, "");
  return seen + fmt::format("{} reports", game.host.reports.size());
}

std::string state_in(SavedGame& game) { return state_of(game.world(), {"size", "score", "bonus"}); }

}  // namespace

TEST_CASE("caches and shortcuts change no result and nothing that is saved") {
  const unsigned seed = GENERATE(range(1U, 26U));
  Author author(seed);
  const std::string world = author.world();
  CAPTURE(seed, world);
  SavedGame quick(world);
  SavedGame plain(world);
  plain.world().runtime.vm.make_plain();

  constexpr int entries = 80;
  int done = 0;
  for (int i = 0; i < entries; ++i) {
    const std::string entry = author.entry();
    CAPTURE(i, entry);
    const std::string seen = run(quick, entry);
    REQUIRE(seen == run(plain, entry));
    REQUIRE(run(quick, "portrait()") == run(plain, "portrait()"));
    done += seen.starts_with("error") ? 0 : 1;
    if (i % 10 != 0) continue;
    REQUIRE(state_in(quick) == state_in(plain));
    quick.save();
    plain.save();
  }
  CHECK(done > entries / 3);
  quick.restart();
  plain.restart();
  CHECK(state_in(quick) == state_in(plain));
}
