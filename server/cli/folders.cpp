#include "server/cli/folders.hpp"

#include <cstdlib>

#include "world/load/home.hpp"
#include "world/store/database.hpp"
#include "world/store/state_folder.hpp"

namespace ilk {

std::string for_shell(const std::filesystem::path& path) {
  const std::string& text = path.native();
  if (text.find_first_of(" \t\"'\\$`&|;<>()*?[]{}!#~") == std::string::npos) return text;
  std::string quoted = "'";
  for (const char byte : text) quoted += byte == '\'' ? R"('\'')" : std::string(1, byte);
  return quoted + '\'';
}

// The build makes the same layout as an install, with a link to data/.
std::filesystem::path data_folder() {
  if (const char* given = std::getenv("ILK_DATA")) return given;
  const std::filesystem::path here = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::filesystem::path built = here / "share" / "ilk";
  return std::filesystem::weakly_canonical(
      std::filesystem::exists(built) ? built : here.parent_path() / "share" / "ilk");
}

std::string title_of(const std::filesystem::path& world) {
  // No state is meant. The current folder will not do for one, since a service may be unable to enter it.
  const std::filesystem::path home = Home(world, "/").path;
  return (is_directory(home) ? home.filename() : home.stem()).string();
}

std::filesystem::path default_state_folder(const std::filesystem::path& world) {
  const std::filesystem::path states = "state";
  std::filesystem::path folder = states / title_of(world);
  const std::filesystem::path former = states / weakly_canonical(world).stem();
  if (exists(folder) || !exists(former / store_file_name)) return folder;
  look_at_store(former / store_file_name, [&](Database& store) {
    if (const std::optional<Home> home = Home::of(store.read());
        home && home->is_still_elsewhere_than({world, former}))
      return;
    refuse(
        "the state of {} now belongs in {}, but an earlier ilk would have saved it in {}. If that is this "
        "world's, say:\n"
        "  mv {} {}\nOtherwise, to begin afresh, say: mkdir {}",
        world.string(), folder.string(), former.string(), for_shell(former), for_shell(folder),
        for_shell(folder));
  });
  return folder;
}

}  // namespace ilk
