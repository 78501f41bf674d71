#include "server/cli/commands.hpp"
#include "server/cli/stored_world.hpp"
#include "world/history/recorder.hpp"
#include "world/store/state_folder.hpp"

namespace ilk {

// The rewinding is one more change, so the history goes on, and another can take it back.
int run_rewind(const std::filesystem::path& world, const std::filesystem::path& state,
               const std::string& to) {
  if (to.empty()) refuse("--to needs a change's number, an age or a time");
  const StoredOptions options{world, state, to};
  const std::filesystem::path store = options.store();
  const StateFolder held(store.parent_path(), "stop it first, or use `undo` and `restore` in its console");
  // Only what the past alone had may be let go. A slip in the files is refused, as at a start.
  static_cast<void>(StoredWorld({world, state}));
  StoredWorld stored(options);
  Restored& restored = stored.restored;
  const std::uint64_t latest = ClockFact::of(stored.present()).history.last;

  Database database(store, Database::Access::write);
  const std::filesystem::path backup = backups_beside(store) / fmt::format("before-rewind-{}.db", latest + 1);
  remove(backup);  // left by a try that changed nothing
  database.copy_to(backup);

  stored.bring_players_online();  // so that the next start sees them off
  history::Draft present(stored.present());
  const history::Recorder recorder(
      restored, present, {"console", fmt::format("rewind to {}", stored.past->last.number), stored.rewritten},
      {});
  Image batch{.records = stored.saved->changes};
  restored.saver->gather(batch);
  database.write(batch);
  fmt::print("{}Backed up to {}.\nRewound to {}. To take that back, rewind to {}.\n", restored.plan,
             backup.string(), stored.past->moment(), latest);
  return 0;
}

}  // namespace ilk
