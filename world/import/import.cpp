#include "world/import/import.hpp"

#include <unistd.h>

#include <cstring>
#include <fstream>

#include "atoms/error.hpp"
#include "world/files/files.hpp"
#include "world/import/reader.hpp"

namespace ilk::circle {
namespace {

namespace fs = std::filesystem;

Records read_world(const fs::path& folder) {
  if (!is_regular_file(folder / "wld" / "index")) {
    refuse("{} has no wld/index; give the folder that holds wld, mob, obj, zon and shp, usually lib/world",
           folder.string());
  }
  Records records;
  for (const Section& section : sections) {
    const fs::path part = folder / section.folder;
    if (!exists(part) || is_empty(part) || (!section.is_imported && !exists(part / "index"))) continue;
    Scanner index((part / "index").string(), read_file(part / "index"));
    while (!index.peek().empty() && index.peek()[0] != '$') {
      for (const std::string_view name : index.fields(1, "a file's name")) {
        if (!section.is_imported && !exists(part / name)) continue;
        if (name.find('/') != std::string_view::npos || !is_regular_file(part / name))
          index.reject("the name of a file beside the index", name);
        Scanner file((part / name).string(), read_file(part / name));
        section.read(file, records);
      }
    }
  }
  return records;
}

// The files are written beside their destination, and one rename then shows them all.
void write_folder(const fs::path& folder, const std::map<std::string, std::string>& files) {
  fs::create_directories(folder.parent_path());
  const fs::path draft = folder.parent_path() / fmt::format(".ilk-import-{}", getpid());
  if (!fs::create_directory(draft)) refuse("{} is in the way; remove it", draft.string());
  try {
    for (const auto& [name, content] : files) {
      std::ofstream file(draft / name, std::ios::binary);
      file << content;
      file.close();
      if (!file) refuse("cannot write {}: {}", (folder / name).string(), std::strerror(errno));
    }
    fs::rename(draft, folder);
  } catch (...) {
    std::error_code ignored;
    fs::remove_all(draft, ignored);
    throw;
  }
}

}  // namespace

Report import_world(const fs::path& from, const fs::path& to) {
  require_vacant(to);
  Converted converted = convert(read_world(from));
  converted.files[std::string(report_file)] = converted.report.in_full();
  const fs::path folder = fs::weakly_canonical(fs::absolute(to));
  write_folder(folder.has_filename() ? folder : folder.parent_path(), converted.files);
  return converted.report;
}

}  // namespace ilk::circle
