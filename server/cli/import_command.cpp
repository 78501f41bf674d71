#include <fmt/format.h>

#include "server/cli/commands.hpp"
#include "world/import/import.hpp"

namespace ilk {

int run_import_circle(const std::filesystem::path& from, const std::filesystem::path& to) {
  const circle::Report report = circle::import_world(from, to);
  fmt::print("{0}\n{1} gives the files and lines. Next:\n  ilk play {2}\n  ilk serve {2}\n", report.summary(),
             (to / circle::report_file).string(), to.string());
  return 0;
}

}  // namespace ilk
