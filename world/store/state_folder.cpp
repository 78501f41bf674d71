#include "world/store/state_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

namespace ilk {
namespace {

// SQLite syncs the folder that holds its files, but not that folder's own entry, nor those above it.
void make_lasting_folder(const std::filesystem::path& folder) {
  if (is_directory(folder)) return;
  if (exists(folder)) {
    throw std::runtime_error(fmt::format("{} is not a folder; --state names the folder that holds {}",
                                         folder.string(), store_file_name));
  }
  make_lasting_folder(folder.parent_path());
  create_directory(folder);
  Descriptor(folder.parent_path(), O_RDONLY, "open").sync();
}

// A folder that already holds other things keeps its permissions; what we put in it is private anyway.
std::filesystem::path made_private(const std::filesystem::path& folder) {
  make_lasting_folder(absolute(folder));
  if (is_empty(folder)) permissions(folder, std::filesystem::perms::owner_all);
  return canonical(folder);
}

}  // namespace

StateFolder::StateFolder(const std::filesystem::path& path, std::string_view remedy)
    : path_(made_private(path)),
      folder_(path_, O_RDONLY, "open"),
      lock_(path_ / "lock", O_RDWR | O_CREAT, "open") {
  if (folder_.try_lock() && lock_.try_lock()) return;
  throw std::runtime_error(
      fmt::format("the state folder {} is in use by another server; {}", path_.string(), remedy));
}

}  // namespace ilk
