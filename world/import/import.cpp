#include "world/import/import.hpp"

#include <unistd.h>

#include <cstring>
#include <fstream>

#include "atoms/error.hpp"
#include "functions/finally.hpp"
#include "world/files/files.hpp"
#include "world/import/reach.hpp"
#include "world/import/writer.hpp"

namespace ilk::areas {
namespace {

namespace fs = std::filesystem;

// The files are written in a hidden folder, and shown only once all are whole. A new destination is that
// folder, renamed. One that exists must stay itself: it may be mounted, or the folder that a shell is in.
void write_folder(const fs::path& folder, const std::map<std::string, std::string>& files) {
  const bool is_new = !exists(folder);
  fs::create_directories(folder.parent_path());
  const fs::path draft = (is_new ? folder.parent_path() : folder) / fmt::format(".ilk-import-{}", getpid());
  if (!fs::create_directory(draft)) refuse("{} is in the way; remove it", draft.string());
  const Finally tidy([&] {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
  });
  for (const auto& [name, content] : files) {
    std::ofstream file(draft / name, std::ios::binary);
    if (file && name == accounts_file)
      fs::permissions(draft / name, fs::perms::owner_read | fs::perms::owner_write);
    file << content;
    file.close();
    if (!file) refuse("cannot write {}: {}", (folder / name).string(), std::strerror(errno));
  }
  if (is_new) return fs::rename(draft, folder);
  for (const auto& [name, content] : files) fs::rename(draft / name, folder / name);
}

}  // namespace

Report import_game(Reader read, const fs::path& from, const fs::path& to) {
  require_vacant(to);
  Report report;
  const Game game = read(from, report);
  report_reach(game, report);
  auto files = files_of(game);
  files[std::string(report_file)] = report.in_full();
  const fs::path folder = fs::weakly_canonical(fs::absolute(to));
  write_folder(folder.has_filename() ? folder : folder.parent_path(), files);
  return report;
}

}  // namespace ilk::areas
