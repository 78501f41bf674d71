// The commands that load a world and tell of it.
#include "server/cli/commands.hpp"
#include "server/cli/private_world.hpp"
#include "server/cli/stored_world.hpp"
#include "server/console/help.hpp"
#include "world/graph.hpp"

namespace ilk {

int run_check(const std::filesystem::path& world) {
  const PrivateWorld loaded(world, stdout);
  fmt::print(stderr, "{}", loaded.warnings);
  const std::size_t entities = loaded.world.runtime.entities.count();
  fmt::print("{} loads, with {} {}\n", world.string(), entities, entities == 1 ? "entity" : "entities");
  return 0;
}

int run_check_state(const std::filesystem::path& world, const std::filesystem::path& state) {
  const StoredWorld stored({world, state});
  const Restored& restored = stored.restored;
  fmt::print(stderr, "{}", restored.warnings);
  fmt::print("{}{} loads on the state in {}{}\n", restored.plan, world.string(), state.string(),
             restored.plan.empty() ? ", and changes nothing that is saved"
                                   : ", as above; nothing has been changed yet");
  return 0;
}

int run_graph(const std::filesystem::path& world, bool draws_map) {
  PrivateWorld loaded(world, stderr);
  fmt::print("{}", draws_map ? map_graph(loaded.world) : hierarchy_graph(loaded.world));
  return 0;
}

int run_reference() {
  fmt::print("{}",
             built_in_reference(PrivateWorld(data_folder() / "template", stderr).world.runtime.library));
  return 0;
}

}  // namespace ilk
