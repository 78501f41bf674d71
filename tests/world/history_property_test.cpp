// Whatever is played, the past can be had back exactly, and putting things back harms nothing else.
#include <regex>
#include <sstream>

#include "support/busy_game.hpp"
#include "support/catch.hpp"
#include "support/random_play.hpp"

using namespace ilk;
using namespace ilk::testing;

namespace {

// A game in which names change, with all that is said in the first names kept up to date.
class RenamingGame {
 public:
  explicit RenamingGame(unsigned seed) : play(seed) {
    game.retention.is_exact = true;
    game.host.everyones_role = "";
    game.restart();
    note_moment();
  }

  void step() {
    const std::size_t event = play.below(40);
    if (event == 0) {
      told += "// restart\n";
      game.restart();
    } else if (event == 1) {
      told += "// reload\n";
      game.reload();
    } else if (event == 2) {
      rename();
    } else if (event < 7) {
      told += "// the clock\n";
      game.world().clock.advance(time_a_second / 2);
      if (game.last_change() != moments.rbegin()->first) game("births() += 1");
    } else {
      const std::string entry = renamed(play.entry(game.world()));
      told += entry + "  // " + game(entry) + "\n";
      if (event < 15) game.save_a_little();
    }
    note_moment();
  }

  void note_moment() {
    told += fmt::format("// is {}\n", game.last_change());
    moments.try_emplace(game.last_change(), history_state(game.world()));
  }

  // Its lines in order, in today's names. No entity's number is used again, so the next is left out.
  [[nodiscard]] std::string tidy(const std::string& state) const {
    std::istringstream in(renamed(state));
    std::multiset<std::string> lines;
    for (std::string line; std::getline(in, line);)
      lines.insert(line.starts_with("now ") ? line.substr(0, line.find(" next")) : line);
    std::string text;
    for (const std::string& line : lines) text += line + "\n";
    return text;
  }

  [[nodiscard]] std::uint64_t any_moment() {
    return std::next(moments.begin(), play.below(moments.size()))->first;
  }

  RandomPlay play;
  SavedGame game{history_world};
  std::map<std::uint64_t, std::string> moments;
  std::string told;

 private:
  struct Renaming {
    const char* file;
    const char* from;
    const char* to;
  };
  static constexpr std::array renamings{
      Renaming{"world/w.ilk", "pebble", "cobble"}, Renaming{"world/w.ilk", "opal", "topaz"},
      Renaming{"base/b.ilk", "cell", "square"},    Renaming{"base/b.ilk", "wet", "damp"},
      Renaming{"base/b.ilk", "ring", "chime"},     Renaming{"base/b.ilk", "between", "amid"}};

  [[nodiscard]] std::string renamed(std::string text) const {
    for (const Renaming& one : std::span(renamings).first(renamed_count_))
      text = std::regex_replace(text, std::regex(fmt::format("\\b{}\\b", one.from)), one.to);
    return text;
  }

  // The files have only the latest line, as an owner's may.
  void rename() {
    if (renamed_count_ == renamings.size()) return;
    const Renaming& one = renamings.at(renamed_count_++);
    const std::string line = fmt::format("rename {} to {}\n", one.from, one.to);
    told += "// " + line;
    for (const auto& [name, text] : history_world)
      game.folder.write(name, renamed(text) + (name == one.file ? line : ""));
    play.below(2) == 0 ? game.reload() : game.restart();
  }

  std::size_t renamed_count_ = 0;
};

// By number, each entity's holder.
std::map<std::uint64_t, std::uint64_t> places_in(World& world) {
  std::map<std::uint64_t, std::uint64_t> places;
  for (const Entity* entity : entities_of(world.runtime.shapes, *world.runtime.hierarchy.entity())) {
    const Entity* holder = world.places.location(*entity);
    REQUIRE(places.emplace(entity->number, holder != nullptr ? holder->number : 0).second);
  }
  return places;
}

bool is_within(const std::map<std::uint64_t, std::uint64_t>& places, std::uint64_t entity,
               std::uint64_t outer) {
  while (entity != outer && places.contains(entity)) entity = places.at(entity);
  return entity == outer;
}

}  // namespace

TEST_CASE("the world at any moment is as it was, across restarts, reloads and renames") {
  const unsigned seed = GENERATE(range(1U, 9U));
  RenamingGame played(seed);
  for (int step = 0; step < 160; ++step) played.step();
  INFO("seed " << seed << "\n" << played.told);
  for (int look = 0; look < 12; ++look) {
    const std::uint64_t moment = played.any_moment();
    INFO("at " << moment);
    const Restored past = played.game.at(moment);
    REQUIRE(played.tidy(history_state(*past.world)) == played.tidy(played.moments.at(moment)));
  }
}

TEST_CASE("restoring and undoing never double or strand a thing, and are part of the history") {
  const unsigned seed = GENERATE(range(1U, 7U));
  RenamingGame played(seed);
  SavedGame& game = played.game;
  int done = 0;
  for (int round = 0; round < 12; ++round) {
    for (int step = 0; step < 10; ++step) played.step();
    const std::uint64_t moment = played.any_moment();
    const auto then = places_in(*game.at(moment).world);
    const auto before = places_in(game.world());
    const bool undoes = round % 3 == 0 || then.empty();
    const std::uint64_t root = undoes ? 0 : std::next(then.begin(), played.play.below(then.size()))->first;
    const std::string state = history_state(game.world());
    const std::string said =
        undoes ? game.undo(game.last_change() - played.play.below(3)) : game.restore(root, moment);
    played.told += fmt::format("// #{} to {}: {}\n", root, moment, said);
    INFO("seed " << seed << "\n" << played.told);
    played.note_moment();
    const auto after = places_in(game.world());
    if (said.starts_with("error: ")) REQUIRE(history_state(game.world()) == state);
    if (said.starts_with("error: ") || undoes) continue;
    ++done;

    for (const auto& [entity, holder] : before) {
      REQUIRE(after.contains(entity));
      if (is_within(then, entity, root)) continue;
      const bool was_taken_out = is_within(then, holder, root) && is_within(before, holder, after.at(entity));
      REQUIRE((after.at(entity) == holder || (was_taken_out && after.at(entity) != 0)));
    }
    for (const auto& [entity, holder] : after) {
      REQUIRE((before.contains(entity) || is_within(then, entity, root)));
      if (entity != root && is_within(then, entity, root)) REQUIRE(holder == then.at(entity));
    }
    if (then.at(root) != 0 && (!before.contains(root) || before.at(root) != 0)) REQUIRE(after.at(root) != 0);
  }
  CHECK(done > 0);
  for (int look = 0; look < 4; ++look) {
    const std::uint64_t moment = played.any_moment();
    INFO("seed " << seed << " at " << moment << "\n" << played.told);
    REQUIRE(played.tidy(history_state(*game.at(moment).world)) == played.tidy(played.moments.at(moment)));
  }
}

TEST_CASE("among batches that are thinned, every past balances, and has exactly what a command set") {
  const unsigned seed = GENERATE(range(1U, 7U));
  BusyGame game(seed);
  const std::uint64_t start = game.last_change();
  std::map<std::uint64_t, std::pair<std::string, std::string>> set_by;
  for (int step = 0; step < 90; ++step) {
    const std::size_t event = game.below(40);
    if (event == 0) {
      game.story += "// reload\n";
      game.reload();
    } else if (event < 30) {
      game.pass_a_second();
    } else {
      const std::uint64_t before = game.last_change();
      const std::string number = game.do_a_deed();
      if (game.last_change() > before) set_by[game.last_change()] = {number, game(number)};
    }
  }
  CHECK(game.batched_calls > 5000);
  for (std::uint64_t moment = start; moment <= game.last_change(); ++moment) {
    INFO("seed " << seed << " at " << moment << "\n" << game.story);
    const Restored past = game.at(moment);
    const auto& [number, value] = set_by[moment];
    REQUIRE(EntryRunner(*past.world).run("books()").value == "0");
    REQUIRE(EntryRunner(*past.world).run(number).value == value);
  }
}
