#include "server/live/file_stamps.hpp"

#include "atoms/error.hpp"
#include "world/files/files.hpp"

namespace ilk {

void FileStamps::add(const std::filesystem::path& package) {
  packages_.push_back(package);
  std::error_code missing;  // an editor may be replacing it just now
  try {
    for (const auto& file :
         is_directory(package, missing) ? files_below(package, {".ilk", ".json"}) : std::vector{package}) {
      files_.emplace_back(file, last_write_time(file, missing), file_size(file, missing));
    }
  } catch (const Error&) {
    files_.emplace_back(package, std::filesystem::file_time_type(), 0);
  }
}

FileStamps FileStamps::renewed() const {
  FileStamps now;
  for (const std::filesystem::path& package : packages_) now.add(package);
  return now;
}

}  // namespace ilk
