#include "server/cli/commands.hpp"
#include "server/cli/stored_world.hpp"
#include "world/export/built_export.hpp"
#include "world/export/export.hpp"

namespace ilk {

int run_export(const std::filesystem::path& world, const std::filesystem::path& state, const std::string& at,
               bool only_built) {
  StoredWorld stored({world, state, at, only_built});
  Restored& restored = stored.restored;
  fmt::print(stderr, "{}", restored.plan);
  if (only_built) {
    fmt::print("{}", export_built(restored));
    return 0;
  }
  // An export has no accounts, so nothing could remove its guests later. The others are seen off when it is
  // served.
  stored.bring_players_online();
  const std::set<Character>& guests = stored.saved->accounts.guests();
  for (const std::uint64_t number : restored.connected) {
    if (guests.contains(number)) restored.world->disconnect(number);
  }
  for (const std::uint64_t guest : guests) restored.world->destroy_character(guest);
  fmt::print("{}", export_world(restored, {world, data_folder()}));
  return 0;
}

}  // namespace ilk
