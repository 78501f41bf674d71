// A load that catches up with play gives the world, and the store, that a restart at that moment would.
#include "support/catch.hpp"
#include "support/random_play.hpp"

using namespace ilk;
using namespace ilk::testing;

namespace {

// Each is put into the world's file in place of the first, or taken out again.
constexpr auto file_edits = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"next() + 1\n", "next() + 5\n"},
    {"  weight: 3\n", "  weight: 4\n"},
    {"  heat: 1.5\n", "  heat: 2.5\n  weight: 6\n"},
    {"<thin_out>", "<rank pebble>: 8\n<thin_out>"},
    {"use base\n", "use base\nentity urn is box with\n  location: shelf\nend\n"},
    {"atom opal is", "atom flint is gem, hot\natom opal is"},
    {"is word\n", "is word\nextend gem is wet\n<attached x:wet>: births() += 7\n"},
    {"pebble is thing, wet", "pebble is gem, wet"},
    {"shelf is box, hot", "shelf is box, hot, wet"},
    {"pause(0.5)", "pause(0.75)"},
    {"<worth pebble>: 0\n", "<worth pebble>: 0\nmigrate \"all\": for t in all(thing) do t.weight += 1 end\n"},
    {"<detached x:wet>: x", "retire link\n<detached x:wet>: x"},
});

// Time that passes with nothing done is no change, so the past has the time of its last one.
std::string timeless(std::string state) {
  const std::size_t start = state.find("\nnow ");
  return state.erase(start, state.find(" next", start) - start);
}

class Race {
 public:
  explicit Race(unsigned seed) : play(seed) {}

  void edit_files() {
    auto [one, other] = file_edits.at(play.below(file_edits.size()));
    if (file_.find(other) != std::string::npos) std::swap(one, other);
    file_.replace(file_.find(one), one.size(), other);
    game.folder.write("world/w.ilk", file_);
    story += fmt::format("// edit: {}\n", other);
  }

  // Most of them declare nothing, since no load catches up with that.
  void go_on(std::size_t steps, bool may_declare) {
    for (; steps > 0; --steps) {
      const std::string entry = play.entry(game.world());
      const auto opens = [&](const char* word) { return entry.starts_with(word); };
      if (may_declare ||
          std::ranges::none_of(
              std::array{"<", "also", "forget", "atom", "aspect", "extend", "field", "entity"}, opens))
        story += entry + "  // " + game(entry) + "\n";
    }
  }

  // Null if it could not catch up.
  std::unique_ptr<history::Successor> prepare(const RestoreOptions& options, const Image& rewritten = {}) {
    static_cast<void>(game.live.saver->transients());
    game.save();
    auto next = std::make_unique<history::Successor>(game.host, game.saved(), options, rewritten);
    for (int round = 0; round < 3; ++round) {
      go_on(play.below(8), play.below(20) == 0);
      story += "// catch up\n";
      transients = game.live.saver->transients();
      if (!next->catch_up(game.take_batch())) return nullptr;
    }
    return next;
  }

  void check_swap(history::Successor& next, const Restored& restarted, history::Load load) {
    const std::string before = history_state(game.world());
    const std::uint64_t change_before = game.last_change();
    const bool can_look_back = !load.is_of_files;
    game.swap_in(next, transients, std::move(load));
    INFO(story);
    REQUIRE(history_state(game.world()) == history_state(*restarted.world));
    game.save();
    REQUIRE(history_state(*restore_world(game.host, game.saved(), game.options()).world) ==
            history_state(game.world()));
    REQUIRE(game.last_change() == change_before + 1);
    if (can_look_back) REQUIRE(timeless(history_state(*game.at(change_before).world)) == timeless(before));
  }

  RandomPlay play;
  SavedGame game{history_world};
  Rows transients;
  std::string story;

 private:
  std::string file_ = history_world.at("world/w.ilk");
};

}  // namespace

TEST_CASE("a reload that catches up with play equals a restart") {
  int swaps = 0;
  for (unsigned seed = 1; seed <= 10; ++seed) {
    INFO("seed " << seed);
    Race race(seed);
    race.go_on(30, true);
    for (int reload = 0; reload < 8; ++reload) {
      race.edit_files();
      RestoreOptions options = race.game.options();
      options.spare_numbers = race.play.below(3) * 500;
      const std::uint64_t first_new =
          race.game.world().runtime.entities.next_number() + options.spare_numbers;
      std::unique_ptr<history::Successor> next;
      try {
        next = race.prepare(options);
      } catch (const LoadError&) {
        continue;
      }
      if (!next) continue;
      const Image saved = race.game.saved();
      options.spare_numbers = first_new - std::min(first_new, ClockFact::of(saved).next_entity);
      race.check_swap(*next, restore_world(race.game.host, saved, options), {"console", "reload"});
      ++swaps;
    }
  }
  CHECK(swaps > 30);
}

TEST_CASE("an undo or a restore that catches up with play equals one for which play waits") {
  int swaps = 0;
  for (unsigned seed = 1; seed <= 8; ++seed) {
    INFO("seed " << seed);
    Race race(seed);
    SavedGame& game = race.game;
    game.retention.is_exact = true;
    game.restart();
    for (int rewrite = 0; rewrite < 10; ++rewrite) {
      race.go_on(12, true);
      const std::uint64_t change =
          game.last_change() - race.play.below(std::min<std::size_t>(game.last_change() - 1, 5));
      const std::uint64_t entity = race.play.below(2) * (1 + race.play.below(5));
      race.story += fmt::format("// back to {}, for #{}\n", change, entity);
      const auto rewritten = [&] {
        game.save();
        const Image present = game.snapshot();
        history::Draft draft(present);
        history::Past past(game.database(), {change});
        entity == 0 ? void(undo_change(draft, game.database(), change, game.legend()))
                    : void(restore_things(draft, past, {&entity, 1}, game.legend()));
        return draft.changes();
      };
      std::unique_ptr<history::Successor> next;
      Image rows;
      try {
        next = race.prepare(game.options(), history::Successor::foreseeable(rewritten()));
        rows = rewritten();
      } catch (const std::runtime_error&) {
        continue;
      }
      if (!next || !next->rewrite(rows)) continue;
      race.check_swap(*next, restore_world(game.host, merged(game.saved(), rows), game.options()),
                      {"console", "rewrite", rows, false});
      ++swaps;
    }
  }
  CHECK(swaps > 15);
}
