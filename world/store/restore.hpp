// Files and a saved image make a world. A start, a `reload` and an export all come this way, and none
// touches anything that exists, so a refusal leaves everything as it was.
#pragma once

#include "world/load/load.hpp"
#include "world/store/saver.hpp"

namespace ilk {

struct Restored {
  std::unique_ptr<World> world;
  std::unique_ptr<Saver> saver;  // already has what the files have changed, and all that the newborn did
  std::vector<std::filesystem::path> paths;  // as in Loaded
  std::vector<std::uint64_t> connected;      // when the image was made; no one is yet in this world
  std::string remarks;                       // lines for the log
};

// `prepare` may set the world's limits and seed. Throws a LoadError, or Damage.
[[nodiscard]] Restored restore_world(Host& host, LoadOptions files, const Image& saved,
                                     const std::function<void(World&)>& prepare = {});

}  // namespace ilk
