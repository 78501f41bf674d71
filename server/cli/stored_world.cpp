#include "server/cli/stored_world.hpp"

#include "server/cli/folders.hpp"
#include "world/history/written.hpp"
#include "world/store/state_folder.hpp"

namespace ilk {

std::filesystem::path StoredOptions::store() const {
  const std::filesystem::path folder = state.empty() ? default_state_folder(world) : state;
  if (!exists(folder / store_file_name))
    refuse("nothing is saved in {}; give the folder that the server was given as --state", folder.string());
  return folder / store_file_name;
}

StoredWorld::StoredWorld(const StoredOptions& options) : PrivateHost(options.output) {
  const std::filesystem::path store = options.store();
  const std::optional<history::When> when =
      options.at.empty() ? std::nullopt : std::optional(history::read_when(options.at, history::time_now()));
  look_at_store(store, [&](Database& database) {
    when ? void(past.emplace(database, *when)) : void(present_ = database.read());
  });
  saved.emplace(present().records);
  const RestoreOptions restoring{.files = {options.world, data_folder()},
                                 .state = store.parent_path(),
                                 .needs_own_state = options.state.empty(),
                                 .keeps_built = options.keeps_built,
                                 .lets_go = past.has_value(),
                                 .prepare = options.prepare};
  try {
    if (past) rewritten = past->draft.changes();
    restored = past ? restore_world(*this, merged(present(), rewritten), restoring)
                    : restore_world(*this, present(), restoring);
  } catch (const Damage& damage) {
    refuse_damaged(store, damage.what());
  }
  // The accounts are today's, and know nothing of the guests of the past.
  if (past) {
    saved->accounts.follow_rewind(past->last.time.time_since_epoch().count(),
                                  [this](Character one) { return past->draft.thing(one).exists(); });
  }
  for (const std::uint64_t number : restored.connected) {
    if (past && saved->accounts.role_of(number).empty()) saved->accounts.add_guest(number);
  }
}

void StoredWorld::bring_players_online() {
  for (const std::uint64_t number : restored.connected) {
    if (Entity* player = restored.world->runtime.entities.find(number)) restored.world->players.add(*player);
  }
}

std::optional<std::uint64_t> StoredWorld::character(std::string_view name) {
  const Account* account = saved->accounts.find(name);
  return account != nullptr ? account->character : std::nullopt;
}

std::string StoredWorld::name_of(std::uint64_t player) {
  const Account* account = saved->accounts.owner_of(player);
  return account != nullptr ? account->name : "";
}

}  // namespace ilk
