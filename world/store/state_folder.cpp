#include "world/store/state_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>

namespace ilk {
namespace {

// A folder that already holds other things keeps its permissions; what we put in it is private anyway.
std::filesystem::path made_private(const std::filesystem::path& folder) {
  create_directories(folder);
  if (is_empty(folder)) permissions(folder, std::filesystem::perms::owner_all);
  return canonical(folder);
}

}  // namespace

StateFolder::StateFolder(const std::filesystem::path& path)
    : path_(made_private(path)), lock_(path_ / "lock", O_RDWR | O_CREAT, "open") {
  if (lock_.try_lock()) return;
  throw std::runtime_error(fmt::format(
      "the state folder {} is in use by another server; stop that one, or choose another with --state",
      path_.string()));
}

}  // namespace ilk
