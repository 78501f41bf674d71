#include "server/lsp/home.hpp"

#include "server/lsp/document.hpp"
#include "server/lsp/parsed_file.hpp"
#include "world/files/files.hpp"

namespace ilk::lsp {
namespace {

namespace fs = std::filesystem;

Module declarations_in(const fs::path& file, std::string_view text) {
  Sources sources;
  return std::move(ParsedFile(file, Document(std::string(text), Units::utf8), sources).module);
}

bool has_file(const fs::path& folder, const std::function<bool(const fs::path&)>& is_wanted) {
  std::error_code unreadable;
  return std::ranges::any_of(fs::directory_iterator(folder, unreadable), is_wanted,
                             &fs::directory_entry::path);
}

bool is_marked_as_world(const fs::path& folder) {
  std::error_code unreadable;
  return exists(folder / "world.ilk", unreadable) || exists(folder / "world.json", unreadable) ||
         has_file(folder / "tests", [](const fs::path& file) { return has_ending(file, ".transcript"); });
}

bool uses_a_package(const fs::path& file) {
  try {
    return is_world_file(file) && !declarations_in(file, read_file(file)).uses.empty();
  } catch (const Error&) {
    return false;
  }
}

// An editor may be opened on a folder of worlds, or on a whole home folder.
bool could_be_one_world(const fs::path& folder) {
  constexpr std::size_t most_entries = 5'000;
  std::size_t count = 0;
  std::error_code unreadable;
  for (fs::recursive_directory_iterator entry(folder, unreadable), end; entry != end;
       entry.increment(unreadable)) {
    const std::string name = entry->path().filename().string();
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (++count > most_entries || name == "package.json" ||
               (entry->is_directory(unreadable) && is_marked_as_world(entry->path()))) {
      return false;
    }
  }
  return !unreadable;
}

bool declares_something(const Module& module) {
  return !module.uses.empty() || !module.atoms.empty() || !module.fields.empty() ||
         !module.definitions.empty();
}

}  // namespace

bool is_file_of(const fs::path& file, const fs::path& home) {
  const auto is_hidden = [](const fs::path& part) { return part.native().starts_with('.'); };
  return file == home || (is_within(file, home) && is_world_file(file) &&
                          std::ranges::none_of(file.lexically_relative(home), is_hidden));
}

std::optional<fs::path> home_of(const fs::path& file, std::string_view text,
                                std::span<const fs::path> roots) {
  const auto is_open = [&](const fs::path& folder) {
    return std::ranges::any_of(roots, [&](const fs::path& root) { return is_within(folder, root); });
  };
  std::vector<fs::path> folders;  // from the inside out
  for (fs::path folder = file.parent_path(); folder.has_relative_path() && is_file_of(file, folder);
       folder = folder.parent_path()) {
    folders.push_back(folder);
  }
  const auto closed = std::ranges::find_if_not(folders, is_open);
  const auto marked = std::ranges::find_if(folders, is_marked_as_world);
  if (marked < closed) return *marked;
  const bool is_other_json = has_ending(file, ".json") && !declares_something(declarations_in(file, text));
  for (auto folder = closed; folder != folders.begin();) {
    --folder;
    if (could_be_one_world(*folder) && has_file(*folder, uses_a_package)) return *folder;
  }
  if (marked != folders.end()) return *marked;
  if (is_other_json) return std::nullopt;
  return closed != folders.begin() && could_be_one_world(closed[-1]) ? closed[-1] : file;
}

}  // namespace ilk::lsp
