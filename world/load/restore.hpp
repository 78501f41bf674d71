// Files and a saved image make a world. A start, a `reload`, a check and an export all come this way, and
// none touches anything that exists, so a refusal leaves everything as it was.
#pragma once

#include "world/load/load.hpp"
#include "world/store/saver.hpp"

namespace ilk {

struct RestoreOptions {
  LoadOptions files;
  std::filesystem::path state;  // its folder

  // Set unless both the world and the folder were named: the folder may then be another world's by mistake.
  bool needs_own_state = false;

  // In a reload: its players are online in the new world too, and what hooks send them is held back (see
  // Players).
  World* running = nullptr;
  // In an upgrade, where that world was another program's: does the same.
  std::function<void(World&)> take_over;

  // Cleared if no one has asked for this load: a new `migrate` or `retire` then makes it stop at the plan.
  bool is_asked_for = true;

  // Lets what builders made and wrote do without its file, for an export that is about to replace that very
  // one.
  bool keeps_built = false;

  // For the past, which today's files may not hold: what is at stake is let go, and the plan lists it.
  bool lets_go = false;

  // May set the world's limits and seed.
  std::function<void(World&)> prepare;
};

struct Restored {
  std::unique_ptr<World> world;              // null if it stopped at the plan
  std::unique_ptr<Saver> saver;              // already has all that the load has changed
  std::vector<std::filesystem::path> paths;  // the file or folder of each package, and last the world's
  std::vector<std::uint64_t> connected;      // when the image was made
  std::string plan;                          // lines that say what became of saved things
  std::string warnings;
  NameMap new_names;  // that `rename` lines have given
  bool has_migrated = false;
};

// Throws a LoadError, or Damage.
[[nodiscard]] Restored restore_world(Host& host, const Image& saved, const RestoreOptions& options);

}  // namespace ilk
