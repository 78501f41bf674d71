#include "server/cli/commands.hpp"
#include "server/play/transcript.hpp"
#include "world/files/files.hpp"

namespace ilk {

int run_test(const std::filesystem::path& world, std::vector<std::filesystem::path> transcripts,
             std::uint64_t seed) {
  if (has_ending(world, ".transcript")) refuse("name the world first: ilk test WORLD {}", world.string());
  const LoadOptions options{world, data_folder(), true};
  if (transcripts.empty()) {
    const std::filesystem::path folder = tests_folder(world);
    if (std::filesystem::is_directory(folder)) transcripts = files_below(folder, {".transcript"});
    if (transcripts.empty()) {
      const Stage loads_at_least(options, seed);
      refuse("there is no .transcript file in {}", folder.string());
    }
  }
  std::size_t failed = 0;
  for (const std::filesystem::path& file : transcripts) {
    const std::string transcript = read_file(file);
    Stage stage(options, seed);
    const std::string report = replay_transcript(stage, file.string(), transcript);
    failed += report.empty() ? 0 : 1;
    fmt::print("{} {}\n{}", report.empty() ? "ok  " : "FAIL", file.string(), report);
    std::fflush(stdout);
  }
  fmt::print("{} passed, {} failed\n", transcripts.size() - failed, failed);
  return failed == 0 ? 0 : 1;
}

}  // namespace ilk
