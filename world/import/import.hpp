// `ilk import`: reads another server's game, and writes it as .ilk files.
//
//   files --a reader, such as circle/--> Game and Report --writer--> a file for each area
#pragma once

#include <filesystem>

#include "world/import/area.hpp"
#include "world/import/report.hpp"

namespace ilk::areas {

using Reader = Game (*)(const std::filesystem::path& from, Report& report);

// `to` must not exist, or be an empty folder. If anything cannot be read or written, nothing appears there.
Report import_game(Reader read, const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace ilk::areas
