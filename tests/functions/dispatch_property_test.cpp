// Holds the cached dispatcher to a brute-force ranking, while the hierarchy, the definitions and the
// entities' aspects all change between calls. Each body gives its number and then next()'s, so one call
// shows the whole ranking.
#include <random>

#include "support/catch.hpp"
#include "support/plain_model.hpp"
#include "support/test_world.hpp"

using ilk::testing::TestWorld;
using NameList = std::vector<std::string>;

namespace {

class RandomTable {
 public:
  explicit RandomTable(int seed) : random_(seed) {
    run("atom k0, f0");
    run("aspect a0");
    plain_.aspects.insert("a0");
    run("<f0 any any>: [0]\n<f0 any>: [0]");
    definitions_[{{"f0"}, {"any"}}] = definitions_[{{"f0"}, {"any"}, {"any"}}] = 0;
    for (int i = 0; i < 4; ++i) add_atom();
    for (int i = 0; i < 3; ++i) add_entity();
  }

  void change() {
    switch (random_() % 12) {
      case 0: return add_atom();
      case 1: return add_entity();
      case 2: return link();
      case 3: return forget();
      case 4:
      case 5: return attach();
      case 6: return detach();
      case 7: return become();
      default: return define();
    }
  }

  void check_a_call() {
    NameList call{pick(functions_), argument()};
    if (random_() % 2 == 0) call.push_back(argument());
    std::vector<std::pair<std::vector<std::size_t>, int>> ranked;
    for (const auto& [pattern, number] : definitions_) {
      if (const auto rank = rank_of(pattern, call)) ranked.emplace_back(*rank, number);
    }
    std::ranges::sort(ranked);
    std::string expected;
    for (const auto& [rank, number] : ranked)
      expected += fmt::format("{}{}", expected.empty() ? "[" : ", ", number);
    const std::string entry =
        fmt::format("{}({}{})", call[0], call[1], call.size() > 2 ? ", " + call[2] : "");
    INFO(history_ << entry);
    REQUIRE(ask_(entry) == expected + "]");
  }

 private:
  using Pattern = std::vector<std::set<std::string>>;
  struct Thing {
    NameList kinds;
    std::set<std::string> attached;
  };

  std::string pick(const NameList& from) { return from[random_() % from.size()]; }
  std::string argument() { return random_() % 4 == 0 ? pick(kinds_) : pick(entities_); }

  void run(const std::string& entry) {
    history_ += entry + "\n";
    INFO(history_);
    REQUIRE(ask_(entry).empty());
  }

  NameList ancestry(const std::string& name) {
    if (!things_.contains(name)) return plain_.ancestry(name);
    NameList order = plain_.ancestry(things_[name].kinds, things_[name].attached);
    order.insert(order.begin(), name);
    return order;
  }

  std::optional<std::vector<std::size_t>> rank_of(const Pattern& pattern, const NameList& call) {
    if (pattern.size() != call.size()) return std::nullopt;
    std::vector<std::size_t> rank;
    for (std::size_t i = 0; i < call.size(); ++i) {
      const NameList order = ancestry(call[i]);
      std::size_t found = 0;
      for (std::size_t place = 0; place < order.size(); ++place) {
        if (!pattern[i].contains(order[place])) continue;
        rank.push_back(place);
        ++found;
      }
      if (found != pattern[i].size()) return std::nullopt;
      rank.push_back(SIZE_MAX);
    }
    return rank;
  }

  static std::string written(const Pattern& pattern) {
    std::string text;
    for (const auto& position : pattern) {
      for (const std::string& atom : position)
        text += (text.empty() ? "<" : atom == *position.begin() ? " " : "&") + atom;
    }
    return text + ">";
  }

  void add_atom() {
    const auto sort = random_() % 5;
    NameList& family = sort < 2 ? kinds_ : sort < 4 ? aspects_ : functions_;
    const std::string name = fmt::format("{}{}_{}", family[0][0], random_() % 10, family.size());
    const bool is_root = &family == &aspects_ && random_() % 2 == 0;
    if (!is_root) plain_.parents[name] = {pick(family)};
    if (&family == &aspects_) plain_.aspects.insert(name);
    run(fmt::format("{} {}{}", &family == &aspects_ ? "aspect" : "atom", name,
                    is_root ? "" : " is " + plain_.parents[name][0]));
    family.push_back(name);
  }

  void add_entity() {
    entities_.push_back(fmt::format("e{}", entities_.size()));
    const Thing& thing = things_[entities_.back()] = {{pick(kinds_), pick(kinds_)}, {pick(aspects_)}};
    run(fmt::format("entity {} is {}, {}, {}", entities_.back(), thing.kinds[0], *thing.attached.begin(),
                    thing.kinds[1]));
  }

  void link() {
    const auto sort = random_() % 4;
    const std::string from = pick(sort < 2 ? aspects_ : kinds_);
    const std::string to = pick(sort < 3 ? aspects_ : kinds_);
    const std::string entry = fmt::format("extend {} {} {}", from, sort == 0 ? "before" : "is", to);
    if (from == to || plain_.must_precede(to, from)) {
      CHECK_HAS(ask_(entry), "cycle");
      return;
    }
    NameList& links = (sort == 0 ? plain_.before : plain_.parents)[from];
    if (std::ranges::count(links, to) == 0) links.push_back(to);
    run(entry);
  }

  void define() {
    Pattern pattern{{pick(functions_)}};
    for (auto count = 1 + random_() % 2; count > 0; --count) {
      const auto atom = [&] {
        return random_() % 8 == 0 ? pick(entities_) : pick(random_() % 2 == 0 ? kinds_ : aspects_);
      };
      pattern.push_back(random_() % 3 == 0 ? std::set{atom(), pick(aspects_)}
                                           : std::set{random_() % 6 == 0 ? "any" : atom()});
    }
    if (definitions_.contains(pattern) && definitions_[pattern] == 0) return;
    run(fmt::format("{}: [{}] + next()", written(pattern), definitions_[pattern] = ++last_number_));
  }

  void forget() {
    const auto chosen = std::next(definitions_.begin(), random_() % definitions_.size());
    if (chosen->second == 0) return;
    run("forget " + written(chosen->first));
    definitions_.erase(chosen);
  }

  void attach() {
    const std::string entity = pick(entities_);
    run(fmt::format("attach({}, {})", entity, *things_[entity].attached.insert(pick(aspects_)).first));
  }

  void detach() {
    const std::string entity = pick(entities_);
    const std::string aspect = pick(aspects_);
    const std::string entry = fmt::format("detach({}, {})", entity, aspect);
    if (std::ranges::count(plain_.ancestry(things_[entity].kinds, {}), aspect) > 0) {
      CHECK_HAS(ask_(entry), "through its kind");
      return;
    }
    std::erase_if(things_[entity].attached, [&](const std::string& own) {
      return std::ranges::count(plain_.ancestry(own), aspect) > 0;
    });
    run(entry);
  }

  void become() {
    const std::string entity = pick(entities_);
    things_[entity].kinds = {pick(kinds_)};
    run(fmt::format("become({}, {})", entity, things_[entity].kinds[0]));
  }

  std::mt19937 random_;
  TestWorld ask_;
  ilk::testing::PlainHierarchy plain_;
  NameList kinds_{"k0"};
  NameList aspects_{"a0"};
  NameList functions_{"f0"};
  NameList entities_;
  std::map<std::string, Thing> things_;
  std::map<Pattern, int> definitions_;
  int last_number_ = 0;
  std::string history_;
};

}  // namespace

TEST_CASE("the cached dispatcher agrees with a brute-force ranking as the world changes") {
  const int seed = GENERATE(range(1, 9));
  CAPTURE(seed);
  RandomTable table(seed);
  for (int step = 0; step < 70; ++step) {
    table.change();
    for (int call = 0; call < 3; ++call) table.check_a_call();
  }
}
