// An editor opens a file, but only a whole world can be checked.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

namespace ilk::lsp {

// The folder of the world or package that a file belongs to, or the file itself if it stands alone. Nothing
// for JSON that is no world's. `roots` are the folders that the editor has open.
[[nodiscard]] std::optional<std::filesystem::path> home_of(const std::filesystem::path& file,
                                                           std::string_view text,
                                                           std::span<const std::filesystem::path> roots);

// Whether a load of that world would read the file, as one of its own or as a fixture.
[[nodiscard]] bool is_file_of(const std::filesystem::path& file, const std::filesystem::path& home);

}  // namespace ilk::lsp
