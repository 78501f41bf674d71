// Where things are, unless an option says otherwise.
#pragma once

#include <filesystem>
#include <string>

namespace ilk {

// As it must be typed in a command that is suggested to the user.
[[nodiscard]] std::string for_shell(const std::filesystem::path& path);

// Where the packages, the web page and the bundled world are: $ILK_DATA, or beside the program.
[[nodiscard]] std::filesystem::path data_folder();

// The whole name of its folder, or its file's without the ending. A `world.ilk` or `world.json` goes by its
// folder.
[[nodiscard]] std::string title_of(const std::filesystem::path& world);

// "state/TITLE", under the current folder. Refuses if that is missing, and ilk 0.1 left the state under
// another name.
[[nodiscard]] std::filesystem::path default_state_folder(const std::filesystem::path& world);

}  // namespace ilk
