#include "server/cli/commands.hpp"
#include "server/play/coverage.hpp"
#include "server/play/transcript.hpp"
#include "world/files/files.hpp"

namespace ilk {
namespace {

// A transcript in the world's tests/ may go by its name alone.
std::filesystem::path transcript_named(const std::filesystem::path& name,
                                       const std::filesystem::path& world) {
  const std::filesystem::path within = tests_folder(world) / name;
  for (const std::filesystem::path& file :
       {name, within, std::filesystem::path(within).concat(".transcript")}) {
    if (is_regular_file(file)) return file;
  }
  return name;
}

}  // namespace

int run_test(const std::filesystem::path& world, TestOptions options, std::uint64_t seed) {
  if (has_ending(world, ".transcript")) refuse("name the world first: ilk test WORLD {}", world.string());
  const LoadOptions files{world, data_folder(), true};
  std::vector<std::filesystem::path>& transcripts = options.transcripts;
  for (std::filesystem::path& file : transcripts) file = transcript_named(file, world);
  if (transcripts.empty()) {
    const std::filesystem::path folder = tests_folder(world);
    if (std::filesystem::is_directory(folder)) transcripts = files_below(folder, {".transcript"});
    if (transcripts.empty()) {
      const Stage loads_at_least(files, seed);
      refuse("there is no .transcript file in {}", folder.string());
    }
  }
  Coverage coverage;
  std::size_t failed = 0;
  for (const std::filesystem::path& file : transcripts) {
    static_cast<void>(read_file(file));  // a wrong name is no failed test
    Stage stage(files, seed, {}, options.shows_coverage ? &coverage : nullptr);
    const auto [faults, changes, has_updated] = replay_transcript(stage, file, options.updates);
    failed += faults.empty() ? 0 : 1;
    const std::string_view verdict = !faults.empty() ? "FAIL" : has_updated ? "updated" : "ok  ";
    fmt::print("{} {}\n{}{}", verdict, file.string(), has_updated ? changes : "", faults);
    std::fflush(stdout);
  }
  if (options.shows_coverage) {
    Stage unplayed(files, seed);
    const Runtime& runtime = unplayed.world().runtime;
    fmt::print("{}", coverage.report(runtime, runtime.names.top() - (has_fixtures(world) ? 1 : 0)));
  }
  fmt::print("{} passed, {} failed\n", transcripts.size() - failed, failed);
  return failed == 0 ? 0 : 1;
}

}  // namespace ilk
