#include "world/files/files.hpp"

#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "atoms/error.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {

namespace fs = std::filesystem;

namespace {

// Whether one folder is, or lies within, the other.
bool overlap(const fs::path& one, const fs::path& other) {
  const auto [rest_of_one, rest_of_other] = std::ranges::mismatch(one, other);
  return rest_of_one == one.end() || rest_of_other == other.end();
}

// What Windows saves as "Unicode". The byte-order mark tells iconv which way round it is.
std::string from_utf16(std::string bytes, const fs::path& path) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = bytes.data();
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread > 0) {
    refuse(
        "cannot read {}: line {} is not UTF-16 text, as the file's start says it is; save the file as UTF-8",
        path.string(), std::ranges::count(text, '\n') + 1);
  }
  return text;
}

}  // namespace

std::string read_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) refuse("cannot read {}: {}", path.string(), error.message());
  if (size > max_file_bytes)
    refuse("cannot read {}: it passes the limit of {} MB", path.string(), max_file_bytes >> 20U);
  std::string text(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(text.data(), static_cast<std::streamsize>(size)))
    refuse("cannot read {}: {}", path.string(), std::strerror(errno));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) text = from_utf16(std::move(text), path);
  return with_line_feeds(std::move(text));
}

std::string with_line_feeds(std::string text) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  return text;
}

void replace_file(const fs::path& path, std::string_view text) {
  const fs::path target = fs::canonical(path);
  const fs::path draft = target.parent_path() / fmt::format(".ilk-draft-{}", getpid());
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (!file || access(target.c_str(), W_OK) != 0) {
    const std::string cause = std::strerror(errno);
    std::error_code never_made;
    fs::remove(draft, never_made);
    refuse("cannot write {}: {}", path.string(), cause);
  }
  fs::permissions(draft, fs::status(target).permissions());
  fs::rename(draft, target);
}

void require_vacant(const fs::path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    refuse("{} already exists and is not an empty folder; nothing was changed", folder.string());
}

bool has_ending(const fs::path& path, std::string_view ending) {
  return to_lower(path.extension().string()) == ending;
}

std::vector<fs::path> files_below(const fs::path& folder, std::initializer_list<std::string_view> endings) {
  std::vector<fs::path> found;
  try {
    std::vector<fs::path> entered{fs::canonical(folder)};
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
         entry != end; ++entry) {
      const std::string name = entry->path().filename().string();
      if (name.starts_with('.') || (entry.depth() == 0 && name == "tests")) {
        entry.disable_recursion_pending();
      } else if (entry->is_symlink() && entry->is_directory()) {
        const fs::path target = fs::canonical(entry->path());
        if (std::ranges::any_of(entered, [&](const fs::path& known) { return overlap(known, target); })) {
          entry.disable_recursion_pending();
        } else {
          entered.push_back(target);
        }
      } else if (std::ranges::any_of(endings,
                                     [&](auto ending) { return has_ending(entry->path(), ending); })) {
        found.push_back(entry->path());
      }
    }
  } catch (const fs::filesystem_error& error) {
    refuse("cannot read {}: {}", (error.path1().empty() ? folder : error.path1()).string(),
           error.code().message());
  }
  std::ranges::sort(found);
  return found;
}

fs::path tests_folder(const fs::path& world) {
  return (fs::is_directory(world) ? world : world.parent_path()) / "tests";
}

bool has_fixtures(const fs::path& world) {
  const fs::path tests = tests_folder(world);
  return fs::is_directory(tests) && !files_below(tests, {".ilk", ".json"}).empty();
}

}  // namespace ilk
