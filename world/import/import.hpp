// `ilk import circle`: reads a CircleMUD or tbaMUD world, and writes it as .ilk files for the package
// `circle`.
//
//   files --reader--> Records --convert--> a file for each zone, and a Report
#pragma once

#include <filesystem>
#include <map>

#include "world/import/report.hpp"

namespace ilk::circle {

constexpr std::string_view report_file = "report.txt";

struct Converted {
  std::map<std::string, std::string> files;  // by name
  Report report;
};

[[nodiscard]] Converted convert(const Records& records);

// `from` is what the game calls lib/world. `to` must not exist, or be an empty folder. It appears whole or
// not at all.
Report import_world(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace ilk::circle
