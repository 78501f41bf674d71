#include <fmt/format.h>

#include "server/cli/commands.hpp"
#include "world/files/files.hpp"

namespace ilk {

int run_new(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  require_vacant(folder);
  fs::create_directories(folder);
  fs::copy(data_folder() / "template", folder, fs::copy_options::recursive);
  for (const auto& entry : fs::recursive_directory_iterator(folder))
    fs::permissions(entry, fs::perms::owner_write, fs::perm_options::add);
  fmt::print("Made a world in {0}. Next:\n  ilk play {1}\n  ilk test {1}\n  ilk serve {1}\n", folder.string(),
             for_shell(folder));
  return 0;
}

}  // namespace ilk
