// An Image as the key "saved" of an export. The same load then takes it up as it would a store's.
//
//   "clock": seconds, "next_number": N,
//   "entities": {name: {"number", "arrival", "destroyed", "connected"; and "is" and "location", unless its
//                       declaration has them}},
//   "values": {"<f x>": what play assigned}, "timers": [{"due": seconds, "call": name, "arguments": […]}],
//   "routines": [{"package", "at", "source"}], where `routine(1, 0)(5)` is a closure: the first routine, its
//   part 0, and its values, "keys": [names that are only keys of maps], "names": {alias: "package.name"},
//   "done": {package: [line]}
//
// A timer with no "due" awaits a line. What the console declared, and what the files have said, are in the
// export's declarations instead.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "world/files/json_reader.hpp"
#include "world/store/symbols.hpp"

namespace ilk {

class Runtime;
class SavedCode;
class Spelling;

struct ExportedImage {
  Image image;
  std::vector<Name> keys;

  // Where each symbol that must mean something is first used.
  std::map<std::uint64_t, Location> mentions;
};

// Mistakes go to the diagnostics.
[[nodiscard]] ExportedImage read_saved_section(const SavedSection& section, const Sources& sources,
                                               Diagnostics& diagnostics);

// `image` is a snapshot of this runtime, with a row for every entity. Each entity that the export declares
// gets its "is" and "location" in `declarations`, by number.
[[nodiscard]] nlohmann::ordered_json saved_section(
    const Image& image, Runtime& runtime, Symbols& symbols, SavedCode& code, Spelling& spelling,
    std::map<std::uint64_t, nlohmann::ordered_json>& declarations);

}  // namespace ilk
