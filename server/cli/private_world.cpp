#include "server/cli/private_world.hpp"

#include "functions/text/style.hpp"
#include "server/cli/commands.hpp"

namespace ilk {

PrivateWorld::PrivateWorld(const std::filesystem::path& path, std::FILE* output, Limits limits,
                           std::uint64_t seed)
    : PrivateHost(output) {
  world.runtime.budget.limits = limits;
  world.runtime.random.seed(seed);
  const Loaded loaded = load_world(world, {path, data_folder()});
  if (loaded.diagnostics.has_errors()) throw LoadError(loaded.diagnostics.errors(world.runtime.sources));
  warnings = loaded.diagnostics.warnings(world.runtime.sources);
}

void PrivateHost::print(std::string_view text) { fmt::print(output_, "{}\n", without_styles(text)); }

void PrivateHost::report(const ErrorReport& error) {
  has_reported = true;
  std::fflush(output_);
  print_error(error, shows_traces);
}

void PrivateHost::remark(const std::string& text) {
  std::fflush(output_);
  fmt::print(stderr, "// {}\n", text);
}

void print_error(const ErrorReport& error, bool with_trace) {
  fmt::print(stderr, "error: {}\n{}", without_styles(error.summary), with_trace ? error.trace : "");
}

}  // namespace ilk
