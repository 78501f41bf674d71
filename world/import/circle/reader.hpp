// From Circle's files to records. A malformed file throws a LoadError that gives its name and line.
#pragma once

#include <array>
#include <filesystem>

#include "world/import/area.hpp"
#include "world/import/circle/scanner.hpp"

namespace ilk::circle {

// `folder` is what the game calls lib/world. The rest of lib, and the game's source, are read if they are
// there.
[[nodiscard]] areas::Game read_game(const std::filesystem::path& folder, areas::Report& report);

// A folder of a world, and how each file that its index names is added to the records.
struct Section {
  std::string_view folder;
  void (*read)(Scanner& file, Records& records);
  bool is_needed = true;  // or else the files that its index names need not be there
};

extern const std::array<Section, 7> sections;

// Adds one file's records, by the first rule for tildes under which it is well formed.
void read_file_of(const Section& section, const std::string& name, std::string_view bytes, Records& records);

// Rooms, mobiles and objects are laid out alike. These two are not, and have files of their own.
void read_zones(Scanner& in, Records& records);
void read_shops(Scanner& in, Records& records);

// What lies outside lib/world. Nothing in these is an error: what makes no sense is passed over.
void read_help(Scanner& in, Records& records);
void read_socials(Scanner& in, Records& records);
void read_specials(Scanner& in, Records& records);
[[nodiscard]] Player read_player(Scanner& in);
void read_variables(Scanner& in, Player& player, int count);
void read_belongings(Scanner& in, Player& player);

}  // namespace ilk::circle
