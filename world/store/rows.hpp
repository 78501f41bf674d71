// The one model of saved state is an Image, and this is what its rows hold, in the units of bytes.hpp.
// database.hpp keeps an Image in SQLite, and json_encoding.hpp in an export.
//
//   entity       heading, a count and the fingerprints of its dropped definitions, then stored values to the
//                end; or nothing at all, for a declared entity that has been destroyed
//   heading      flags, text of kinds, text of aspects, location or 0, arrival
//   stored       function, arity * 4 + flags, arguments (but none for `f(e)` in e's own row), value
//   tuple        key: function and arguments; value: stored
//   timer        due, function, count, arguments (for a call that waits, see time/waits.hpp)
//   closure      as a value: the number of its code, its part, a count, values
//   code         texts of its package's name, its file and line, and its source (see saved_code.hpp)
//   declared     symbol, flags, and texts of: heading, what the files last said, what it has lost
//   definitions  for each: text of its pattern, fingerprint (see load/definition_history.hpp)
//   console      form, the number of an entity that it declares, text of its source
//
//   facts        clock     the numbers of a ClockFact
//                lineage   for each link: child, parent, and the next entity's number when it was lost, or 0
//                done      for each package: text of its name, a count, texts of its lines
//                home      texts of the world's path: absolute, and from the state folder
//
// An atom is written as a symbol: the number of a row that holds its name (see symbols.hpp).
#pragma once

#include <set>

#include "functions/link/console_layer.hpp"
#include "functions/syntax/names_in_code.hpp"
#include "world/store/fingerprint.hpp"
#include "world/store/image.hpp"

namespace ilk {

constexpr std::string_view clock_fact = "clock";
constexpr std::string_view lineage_fact = "lineage";
constexpr std::string_view done_fact = "done";
constexpr std::string_view home_fact = "home";

// How far the history has come, in the numbers of changes.
struct HistoryMarks {
  std::uint64_t last = 0;
  std::uint64_t last_gap = 0;  // stands for what was not recorded, so nothing before it can be reached
  std::uint64_t last_migration = 0;
};

// No number or id is ever used twice, so history can tell things apart by them.
struct ClockFact {
  std::uint64_t now = 0;
  std::uint64_t next_entity = 1;
  std::uint64_t last_timer = 0;  // an export or an earlier format has neither of these
  HistoryMarks history;

  [[nodiscard]] static ClockFact of(const Image& image);
  [[nodiscard]] std::string row() const;
};

struct Heading {
  bool is_connected = false;
  std::string_view kinds;  // symbols
  std::string_view aspects;
  std::uint64_t location = 0;
  std::uint64_t arrival = 0;

  // An export leaves these to the entity's declaration.
  bool has_declared_shape = false;
  bool has_declared_location = false;

  [[nodiscard]] static Heading read(ByteReader& in);
  void write(std::string& out) const;
  void write_shape(std::string& out) const;  // just the kinds and aspects
};

// All of an entity's row that comes before its values.
struct EntityStart {
  Heading heading;
  std::vector<Fingerprint> dropped;

  [[nodiscard]] static EntityStart read(ByteReader& in);
};

// An entity that the files declare, or once did. One that is still as its heading says, and has no value, is
// untouched, and has no row among the entities.
struct Declared {
  std::uint64_t symbol = 0;
  std::string heading;  // as the files gave it to the entity; empty for as they say now
  std::string said;     // a heading, as the files last had it; empty for the same
  std::string lost;     // symbols of the kinds and aspects that only an edit took from it
  bool is_absent = false;
  bool is_destroyed = false;  // known only while it is absent; otherwise its row tells
  bool is_displaced = false;  // it stands where the files last said, since the heading's place is absent

  [[nodiscard]] static Declared read(std::string_view row);
  [[nodiscard]] std::string row() const;
};

struct SavedDeclaration : ConsoleDeclaration {
  Fingerprint files_said = 0;  // only from an earlier format, which had no `definitions`

  [[nodiscard]] static SavedDeclaration read(std::string_view row);
  [[nodiscard]] std::string row() const;

  // The words that open a declaration are not names.
  [[nodiscard]] std::string_view after_opening() const;
  void follow_renames(const NameMap& new_names);
};

// The `rename`, `migrate` and `retire` lines that have been seen, for each package that has ever been used.
using DoneLines = std::map<std::string, std::set<std::string>>;
[[nodiscard]] DoneLines read_done_lines(std::string_view row);
[[nodiscard]] std::string row_of(const DoneLines& done);

}  // namespace ilk
