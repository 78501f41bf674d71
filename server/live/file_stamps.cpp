#include "server/live/file_stamps.hpp"

#include "atoms/error.hpp"
#include "world/files/files.hpp"

namespace ilk {

FileStamps stamps_of(std::span<const std::filesystem::path> packages) {
  FileStamps stamps;
  std::error_code missing;  // an editor may be replacing it just now
  for (const std::filesystem::path& package : packages) {
    try {
      for (const auto& file :
           is_directory(package, missing) ? files_below(package, {".ilk", ".json"}) : std::vector{package}) {
        stamps.emplace_back(file, last_write_time(file, missing), file_size(file, missing));
      }
    } catch (const Error&) {
      stamps.emplace_back(package, std::filesystem::file_time_type(), 0);
    }
  }
  return stamps;
}

FileStamps unedited_since(std::filesystem::file_time_type then, FileStamps stamps) {
  std::erase_if(stamps, [then, now = std::chrono::file_clock::now()](const auto& stamp) {
    return std::get<1>(stamp) > then && std::get<1>(stamp) <= now;
  });
  return stamps;
}

}  // namespace ilk
