#include <fmt/format.h>

#include "server/cli/commands.hpp"
#include "world/import/circle/reader.hpp"
#include "world/import/import.hpp"
#include "world/import/writer.hpp"

namespace ilk {

int run_import_circle(const std::filesystem::path& from, const std::filesystem::path& to) {
  const areas::Report report = areas::import_game(circle::read_game, from, to);
  fmt::print("{0}\n{1} gives the files and lines. Next:\n  ilk play {2}\n  ilk serve {2}\n", report.summary(),
             (to / areas::report_file).string(), for_shell(to));
  return 0;
}

}  // namespace ilk
