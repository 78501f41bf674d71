// Whatever slip is made in the files of a world that has been played, putting them back puts the world back.
#include <random>
#include <regex>

#include "support/catch.hpp"
#include "support/saved_game.hpp"

using namespace ilk;
using namespace ilk::testing;

namespace {

// Many small files, so that most slips still link. Hooks only print, so that every run of one is seen.
const TestWorld::Files estate{
    {"base/b.ilk",
     "reserve thing\natom thing\natom scenery is thing\nfield <_age thing>: int\n<age x:thing>: x._age = 1\n"
     "<created x:thing>: print(\"created {number_of(x)}\")\n"},
    {"world/a.ilk", "use base\natom room, item is thing\nentity hall is room\n"},
    {"world/b.ilk", "field <gold thing>: int = 0\n"},
    {"world/c.ilk", "field <note thing>\nfield <motto>: text\n"},
    {"world/d.ilk",
     "aspect hot\nfield <heat hot>: int = 2\n<attached x:hot>: print(\"hot {number_of(x)}\")\n"},
    {"world/e.ilk", "entity vault is room\nentity sword, potion is item with\n location: vault\nend\n"},
    {"world/f.ilk", "<gold hall>: 10\n<motto>: \"a\" + \"b\"\n"},
    {"world/g.ilk", "atom gem is item\nentity ruby is gem with\n location: hall\n gold: 1+1\nend\n"},
    {"world/h.ilk", "<ring x:thing>: nil\n<worth thing>: 1\n"},
    {"world/i.ilk", "entity stove is item, hot with\n location: hall\nend\n"},
    {"world/j.ilk", "<heat stove>: 7\n<worth hall>: 5\n"},
    {"world/k.ilk", "extend room is hot\n"},
    {"world/l.ilk", "entity lamp is item\nentity shed is room\n"},
    {"world/m.ilk", "<location lamp>: shed\natom ore is item\naspect wet\n"}};

class Owner {
 public:
  explicit Owner(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string entry(World& world) {
    const std::vector<Entity*> entities =
        entities_of(world.runtime.shapes, *world.runtime.hierarchy.entity());
    std::string text;
    for (const char letter :
         one_of({"E.gold = 5000", "E.note = [E, K]", "E.note = [(E): A]", "E.heat = 9", "motto() = \"m\"",
                 "move(E, E)", "destroy(E)", "create(K, [location: E])", "attach(E, A)", "detach(E, A)",
                 "become(E, K)", "after(9, ring, E)", "age(E)", "<worth E>: 77", "<worth K>: 8",
                 "forget <worth hall>", "atom jade is K", "extend ore is A",
                 "detach(stove, hot); attach(stove, hot)"})) {
      text += letter == 'E'   ? to_source(entities[below(entities.size())])
              : letter == 'K' ? one_of({"room", "item", "gem", "ore", "scenery"})
              : letter == 'A' ? one_of({"hot", "wet"})
                              : std::string(1, letter);
    }
    return text;
  }

  // None changes the tokens of a tuple's definition, except by renaming what it names.
  TestWorld::Files slip() {
    TestWorld::Files files = estate;
    for (std::size_t count = 1 + below(2); count > 0; --count) {
      std::string& text =
          std::next(files.begin(), static_cast<std::ptrdiff_t>(2 + below(files.size() - 2)))->second;
      switch (below(6)) {
        case 0:
        case 1: text.clear(); break;
        case 2: text.resize(below(text.size() + 1)), text.erase(text.rfind('\n') + 1); break;
        case 3: {
          const std::string name = one_of({"vault", "sword", "potion", "ruby", "stove", "lamp", "shed", "gem",
                                           "ore", "hot", "wet", "gold", "note", "heat", "ring", "worth"});
          for (auto& [path, its] : files)
            its = std::regex_replace(its, std::regex(fmt::format("\\b{}\\b", name)), "$&x");
          break;
        }
        default: {
          const auto& [old, now] = retypings.at(below(retypings.size()));
          for (auto& [path, its] : files) {
            if (const auto at = its.find(old); at != std::string::npos && path.starts_with("world"))
              its.replace(at, old.size(), now);
          }
        }
      }
    }
    return files;
  }

 private:
  static constexpr auto retypings = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"thing>: int = 0", "thing>: real = 0"},
       {"<note thing>", "<note thing>: text"},
       {"<note thing>", "<note room>"},
       {"field <gold", "transient field <gold"},
       {"field <note", "transient field <note"},
       {"vault is room", "vault is item"},
       {"ruby is gem", "ruby is room"},
       {"stove is item, hot", "stove is item"},
       {"lamp is item", "lamp is item, wet"},
       {"aspect wet", "atom wet"},
       {"atom ore is item", "atom ore"},
       {"atom ore", "atom scenery\natom ore"},
       {"1+1", "1 + 1"},
       {"location: hall", "location: shed"},
       {"entity shed is room", "atom shed is room"},
       {"gem is item", "gem is room"}});

  std::string one_of(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }

  std::mt19937 random_;
};

// A number is never used again, so the next one may have moved on.
std::string estate_state(World& world) {
  return std::regex_replace(state_of(world, {"gold", "heat", "worth", "note"}), std::regex("next \\d+"), "");
}

}  // namespace

TEST_CASE("after any slip in the files, putting them back puts the world back") {
  const unsigned seed = GENERATE(range(1U, 41U));
  Owner owner(seed);
  SavedGame game(estate);
  std::string history;
  std::size_t accepted = 0;
  const auto load = [&](const TestWorld::Files& files) {
    for (const auto& [name, text] : files) {
      game.folder.write(name, text);
      if (text != estate.at(name)) history += fmt::format("--- {}\n{}", name, text);
    }
    const bool restarts = owner.below(2) == 0;
    history += restarts ? "// restart\n" : "// reload\n";
    restarts ? game.restart() : game.reload();
    history += game.live.plan;
  };
  for (int round = 0; round < 8; ++round) {
    for (std::size_t count = owner.below(3); count > 0; --count) {
      const std::string entry = owner.entry(game.world());
      history += entry + "  // " + game(entry) + "\n";
    }
    const std::string before = estate_state(game.world());
    const std::uint64_t first_new = game.world().runtime.entities.next_number();
    game.host.printed.clear();
    for (std::size_t count = 1 + owner.below(2); count > 0; --count) {
      try {
        load(owner.slip());
        ++accepted;
      } catch (const LoadError& refusal) {
        history += refusal.gist() + "\n";
      }
    }
    const std::string heard = std::exchange(game.host.printed, "");
    INFO("seed " << seed << "\n" << history);
    load(estate);
    INFO(game.live.plan);
    REQUIRE(estate_state(game.world()) == before);
    REQUIRE(game.host.printed.empty());
    for (std::uint64_t number = 1; number < first_new; ++number)
      REQUIRE_FALSE(has(heard, {fmt::format("created {}\n", number)}));
  }
  CHECK(accepted > 0);
}
