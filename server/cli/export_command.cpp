#include "server/cli/commands.hpp"
#include "server/cli/stored_world.hpp"
#include "world/export/built_export.hpp"
#include "world/export/export.hpp"

namespace ilk {

int run_export(const std::filesystem::path& world, const std::filesystem::path& state, bool only_built) {
  with_stored_world(world, state, only_built, [&](Restored& restored, const Accounts& accounts) {
    fmt::print(stderr, "{}", restored.plan);
    if (only_built) return fmt::print("{}", export_built(restored));
    // An export has no accounts, so nothing could remove its guests later. The others are seen off when it is
    // served.
    World& its = *restored.world;
    for (const std::uint64_t number : restored.connected) {
      Entity* character = its.runtime.entities.find(number);
      if (character == nullptr) continue;
      accounts.guests().contains(number) ? its.disconnect(number) : its.players.add(*character);
    }
    for (const std::uint64_t guest : accounts.guests()) its.destroy_character(guest);
    fmt::print("{}", export_world(restored, {world, data_folder()}));
  });
  return 0;
}

}  // namespace ilk
