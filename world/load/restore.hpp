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

  // So many numbers are left for what play creates while the load is prepared, below those of the files' new
  // entities.
  std::uint64_t spare_numbers = 0;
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

// A load in two steps. The first is nearly all of the work, and tells the host nothing that it need hear, so
// it may be done on another thread while an older world goes on. Each step throws a LoadError, or Damage.
class Loading {
 public:
  // Links the files, restores the image, which must outlast it, and makes the plan.
  Loading(Host& host, const Image& saved, RestoreOptions options);
  ~Loading();

  // Makes it as if the image had had this batch over it, or else gives false and is of no further use. The
  // batch must outlast it too. See catch_up.hpp.
  [[nodiscard]] bool catch_up(const Image& batch);
  [[nodiscard]] bool has_new_entities() const;
  // Does now what the first command would have to.
  void warm_up();

  // Carries out the plan. `transients` are from Saver::transients, and `take_over` puts the older world's
  // players online before any hook runs. What is left of the Loading then shares no value with the world.
  [[nodiscard]] Restored finish(const Rows& transients = {},
                                const std::function<void(World&)>& take_over = {});

 private:
  struct Parts;
  RestoreOptions options_;
  std::unique_ptr<Parts> parts_;
  std::shared_ptr<void> leftovers_;
};

// Both at once.
[[nodiscard]] Restored restore_world(Host& host, const Image& saved, const RestoreOptions& options);

}  // namespace ilk
