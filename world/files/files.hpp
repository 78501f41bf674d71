// Finding and reading a world's files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ilk {

// A file larger than this is surely not one that was meant.
constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 30U;

// These throw an Error that names the path and the cause. A file in UTF-16 with a byte-order mark is given as
// UTF-8.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

// Makes lines that all end in CR alone end in LF. No byte moves.
[[nodiscard]] std::string with_line_feeds(std::string text);

// Whole or not at all. The file keeps its permissions, and a link stays a link.
void replace_file(const std::filesystem::path& path, std::string_view text);

// The files below a folder with one of these endings, in any letter case, in path order. Hidden names, and
// the folder's own tests/, are passed over. Links to folders are followed, unless they lead back.
[[nodiscard]] std::vector<std::filesystem::path> files_below(const std::filesystem::path& folder,
                                                             std::initializer_list<std::string_view> endings);

// Refuses a place for a new world unless nothing is there, or an empty folder.
void require_vacant(const std::filesystem::path& folder);

[[nodiscard]] bool has_ending(const std::filesystem::path& path, std::string_view ending);

// Where a world's transcripts are: in it, or beside it if it is one file.
[[nodiscard]] std::filesystem::path tests_folder(const std::filesystem::path& world);

// Whether that folder has .ilk or .json files, which transcripts load on top of the world.
[[nodiscard]] bool has_fixtures(const std::filesystem::path& world);

}  // namespace ilk
