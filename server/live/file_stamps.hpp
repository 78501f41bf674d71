// What tells whether a world's files have been edited, without reading them.
#pragma once

#include <filesystem>
#include <span>
#include <tuple>
#include <vector>

namespace ilk {

using FileStamps =
    std::vector<std::tuple<std::filesystem::path, std::filesystem::file_time_type, std::uintmax_t>>;

// Each package is a file or a folder.
[[nodiscard]] FileStamps stamps_of(std::span<const std::filesystem::path> packages);

// Without those that have been saved since then, which will therefore seem edited.
[[nodiscard]] FileStamps unedited_since(std::filesystem::file_time_type then, FileStamps stamps);

}  // namespace ilk
