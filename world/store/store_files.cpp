#include "world/store/store_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <fstream>

#include "world/store/descriptor.hpp"
#include "world/store/sqlite.hpp"

namespace ilk {
namespace {

// It holds the hashes of passwords. SQLite gives its side files the same permissions.
Descriptor create_private(const std::filesystem::path& file) {
  return {file, O_WRONLY | O_CREAT | O_EXCL, "create"};
}

// As a backup's does. Only before this process opens the file in SQLite, whose locks any close would drop.
bool header_says_it_has_no_log(const std::filesystem::path& file) {
  constexpr int place_of_write_version = 18;
  return std::ifstream(file, std::ios::binary).seekg(place_of_write_version).get() == 1;
}

}  // namespace

std::filesystem::path log_of(const std::filesystem::path& store) { return store.string() + "-wal"; }

// SQLite takes whatever log lies beside a file for that file's own.
void check_store_files(const std::filesystem::path& store, bool is_to_be_written) {
  const std::filesystem::path log = log_of(store);
  const auto has_bytes = [](const auto& path) { return exists(path) && file_size(path) > 0; };
  // It would delete this one, which may be all that is left.
  if (!has_bytes(store) && has_bytes(log)) refuse_damaged(store, "it is missing or empty, yet it has a log");
  if (exists(store) && !has_bytes(store)) {
    throw std::runtime_error(
        fmt::format("the store {} is empty, so the saved world is not there; put a backup in its place, or "
                    "delete it to begin afresh",
                    store.string()));
  }
  if (is_to_be_written && has_bytes(log) && header_says_it_has_no_log(store)) {
    throw std::runtime_error(
        fmt::format("{} is a backup, but {} is left from another store; move that away, or put the backup in "
                    "a new folder",
                    store.string(), log.filename().string()));
  }
}

void make_whole(const std::filesystem::path& file,
                const std::function<void(const std::filesystem::path&)>& fill) {
  const std::filesystem::path partial = absolute(file) += ".partial";
  for (const char* ending : {"", "-journal"}) remove(std::filesystem::path(partial) += ending);
  const Descriptor made = create_private(partial);
  try {
    fill(partial);
    made.sync();
    rename(partial, file);
  } catch (const std::runtime_error&) {
    remove(partial);
    throw;
  }
  Descriptor(partial.parent_path(), O_RDONLY, "open").sync();
}

}  // namespace ilk
