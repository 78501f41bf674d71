// What history keeps of a transaction, or of a load, in the units of bytes.hpp and rows.hpp.
//
//   change   time, the world's time, the last timer's id, nature, the change that it undoes or 0,
//            texts of who did it and with what, then edits to the end
//   edit     kind * 16 + a flag for each part that is there, number, and those of: index, key, before, after
//
// The past is the present with edits undone, latest first, so only `before` is needed whole.
#pragma once

#include <chrono>
#include <vector>

#include "world/store/tokens.hpp"

namespace ilk::history {

using Time = std::chrono::sys_time<std::chrono::milliseconds>;

[[nodiscard]] inline Time time_now() {
  return std::chrono::time_point_cast<Time::duration>(std::chrono::system_clock::now());
}

// What is empty was not there, or is no longer.
struct Edit {
  // These are saved by number.
  enum class Kind : std::uint8_t {
    value,     // number: the entity whose row has it, or 0; key: its StoredHead
    element,   // the same, for the one at `index` in a list or among a map's values
    growth,    // the same, for a text, list or map whose size was `index`; after: what it gained
    shape,     // texts of an entity's kinds and aspects
    place,     // its holder and its arrival
    presence,  // whether it is a connected player
    dropped,   // key: the fingerprint of a definition that it has shed
    timer,     // number: its id; its row
    console,   // a row of that table, as are the next two
    declared,
    fact,
    rename  // before and after: the names
  };

  Kind kind = Kind::value;
  std::uint64_t number = 0;
  std::string_view key;
  std::string_view before;
  std::string_view after;
  std::uint64_t index = 0;

  [[nodiscard]] bool is_of_value() const { return kind <= Kind::growth; }
  // As opposed to who is online, timers, declarations and the books that a load keeps.
  [[nodiscard]] bool is_of_state() const { return kind <= Kind::dropped && kind != Kind::presence; }
  [[nodiscard]] bool is_of_entity() const { return kind <= Kind::dropped && number != 0; }

  // It changes nothing, but tells what a number was whose later changes may be left out (see
  // history/thinner.hpp).
  [[nodiscard]] bool only_restates() const { return before == after; }

  [[nodiscard]] static Edit read(ByteReader& in);

  // Writes nothing if it changes nothing.
  void write(std::string& out) const;
  void write_anyway(std::string& out) const;
};

// What `presence` and `dropped` have for true.
constexpr std::string_view is_so = "1";

// Stands for a long `after`, which the next edit or the present has anyway.
constexpr std::string_view too_long = "\xFF";
constexpr std::size_t longest_after = 1024;

struct Place {
  std::uint64_t holder = 0;
  std::uint64_t arrival = 0;

  [[nodiscard]] static Place of(std::string_view bytes);
  [[nodiscard]] std::string bytes() const;
};

// The author of what no player, admin or timer has done: a start, a new character, the end of a guest.
constexpr const char* by_server = "server";

struct Change {
  // These are saved by number. `undo` and `restore` are play.
  enum class Nature : std::uint8_t { play, clock, load };

  std::uint64_t number = 0;  // the key of its row
  Time time;
  std::uint64_t now = 0;
  std::uint64_t last_timer = 0;
  Nature nature = Nature::play;
  std::uint64_t undoes = 0;
  std::string_view author;
  std::string_view doing;
  std::string_view edits;

  [[nodiscard]] static Change read(std::uint64_t number, std::string_view row);
  void write(std::string& out) const;

  // The first passes over those that only restate.
  template <class Visit>
  void each_edit(Visit visit) const {
    for (ByteReader in(edits); in.has_more();) {
      if (const Edit edit = Edit::read(in); !edit.only_restates()) visit(edit);
    }
  }
  [[nodiscard]] std::vector<Edit> edits_backwards() const;
};

}  // namespace ilk::history
