// Which files of a game are read.
#include <algorithm>

#include "atoms/error.hpp"
#include "world/files/files.hpp"
#include "world/import/circle/convert.hpp"
#include "world/import/circle/reader.hpp"

namespace ilk::circle {
namespace {

namespace fs = std::filesystem;

template <class Read>
void each_in_index(const fs::path& folder, bool is_needed, Read read) {
  if (!exists(folder) || is_empty(folder) || (!is_needed && !exists(folder / "index"))) return;
  Scanner index((folder / "index").string(), read_file(folder / "index"));
  while (!index.peek().empty() && index.peek()[0] != '$') {
    for (const std::string_view name : index.fields(1, "a file's name")) {
      if (!is_needed && !exists(folder / name)) continue;
      if (name.find('/') != std::string_view::npos || !is_regular_file(folder / name))
        index.reject("the name of a file beside the index", name);
      read(folder / name);
    }
  }
}

// Gives whether the file is there.
template <class Read>
bool scan_if_present(const fs::path& path, Read read) {
  if (!is_regular_file(path)) return false;
  Scanner file(path.string(), read_file(path));
  read(file);
  return true;
}

// A player has a file of one name in each of three trees: plrfiles/A-E/ann.plr.
void read_players(const fs::path& lib, Records& records) {
  if (!is_directory(lib / "plrfiles")) return;
  std::vector<fs::path> paths;
  for (const auto& entry : fs::recursive_directory_iterator(lib / "plrfiles")) {
    if (entry.path().extension() == ".plr")
      paths.push_back(entry.path().lexically_relative(lib / "plrfiles"));
  }
  std::ranges::sort(paths);
  for (fs::path& path : paths) {
    if (!scan_if_present(lib / "plrfiles" / path,
                         [&](Scanner& in) { records.players.push_back(read_player(in)); }))
      continue;
    Player& player = records.players.back();
    scan_if_present(lib / "plrobjs" / path.replace_extension(".objs"),
                    [&](Scanner& in) { read_belongings(in, player); });
    if (player.variables.empty())
      scan_if_present(lib / "plrvars" / path.replace_extension(".mem"),
                      [&](Scanner& in) { read_variables(in, player, INT32_MAX); });
  }
}

void read_rest_of(const fs::path& lib, Records& records) {
  each_in_index(lib / "text" / "help", false, [&](const fs::path& path) {
    scan_if_present(path, [&](Scanner& in) { read_help(in, records); });
  });
  for (const std::string command : {"credits", "immlist", "info", "motd", "news", "policy", "wizlist"}) {
    scan_if_present(lib / "text" / (command == "policy" ? "policies" : command), [&](Scanner& in) {
      HelpPage& notice = records.help.emplace_back(HelpPage{.command = command});
      while (const auto line = in.raw_line()) notice.text.append(*line) += '\n';
    });
  }
  for (const char* name : {"socials.new", "socials"}) {
    if (scan_if_present(lib / "misc" / name, [&](Scanner& in) { read_socials(in, records); })) break;
  }
  read_players(lib, records);
  scan_if_present(lib.parent_path() / "src" / "spec_assign.c",
                  [&](Scanner& in) { read_specials(in, records); });
}

}  // namespace

areas::Game read_game(const fs::path& folder, Report& report) {
  if (!is_regular_file(folder / "wld" / "index")) {
    refuse("{} has no wld/index; give the folder that holds wld, mob, obj, zon and shp, usually lib/world",
           folder.string());
  }
  Records records;
  for (const Section& section : sections) {
    each_in_index(folder / section.folder, section.is_needed, [&](const fs::path& path) {
      read_file_of(section, path.string(), read_file(path), records);
    });
  }
  if (const fs::path whole = fs::canonical(folder); whole.filename() == "world")
    read_rest_of(whole.parent_path(), records);
  return convert(records, report);
}

}  // namespace ilk::circle
