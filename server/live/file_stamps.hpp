// What tells whether a world's files have been edited, without reading them.
#pragma once

#include <filesystem>
#include <tuple>
#include <vector>

namespace ilk {

class FileStamps {
 public:
  // A file or a folder. Add it just before it is read, so that no edit falls between.
  void add(const std::filesystem::path& package);

  // Of the same packages, as they are now.
  [[nodiscard]] FileStamps renewed() const;

  bool operator==(const FileStamps&) const = default;

 private:
  std::vector<std::filesystem::path> packages_;
  std::vector<std::tuple<std::filesystem::path, std::filesystem::file_time_type, std::uintmax_t>> files_;
};

}  // namespace ilk
