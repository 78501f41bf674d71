#include <algorithm>

#include "functions/syntax/layout.hpp"
#include "functions/text/unicode.hpp"
#include "server/cli/commands.hpp"
#include "world/files/files.hpp"

namespace ilk {
namespace {

std::vector<std::filesystem::path> ilk_files_in(const std::filesystem::path& path) {
  if (!is_directory(path)) {
    if (exists(path) && !has_ending(path, ".ilk"))
      refuse("{} is not a .ilk file, or a folder", path.string());
    return {path};
  }
  std::vector<std::filesystem::path> files = files_below(path, {".ilk"});
  if (const std::filesystem::path tests = tests_folder(path); is_directory(tests))
    std::ranges::copy(ilk_files_in(tests), std::back_inserter(files));
  return files;
}

// Gives whether the file is now as it should be.
bool format_file(const std::filesystem::path& file, bool only_checks) {
  const std::string text = read_file(file);
  Sources sources;
  Diagnostics diagnostics;
  Source& source = sources.add(file.lexically_normal().string(), text);
  const std::optional<std::string> result = laid_out(source, sources, diagnostics);
  fmt::print(stderr, "{}", diagnostics.errors(sources));
  if (!result || *result == source.text) return result.has_value();
  if (only_checks) {
    const auto first_change = std::ranges::mismatch(source.text, *result).in1 - source.text.begin();
    fmt::print("{}: `ilk fmt` would change this\n", sources.file_and_line(source.start + first_change));
    return false;
  }
  replace_file(file, text.substr(0, text.size() - source.text.size()) + *result);  // with its byte-order mark
  fmt::print("formatted {}\n", source.name);
  return true;
}

}  // namespace

int run_fmt(const std::vector<std::filesystem::path>& paths, bool only_checks) {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& path : paths)
    std::ranges::copy(ilk_files_in(path), std::back_inserter(files));
  bool is_all_well = true;
  for (const std::filesystem::path& file : files) {
    try {
      is_all_well &= format_file(file, only_checks);
    } catch (const Error& error) {
      fmt::print(stderr, "error: {}\n", error.what());
      is_all_well = false;
    }
  }
  return is_all_well ? 0 : 1;
}

}  // namespace ilk
