// Keeps the history of a world from its load on. Each change goes to the Saver, and so reaches the disk in
// the same batch as the rows that it changed.
#pragma once

#include "world/history/draft.hpp"
#include "world/history/journal_reader.hpp"
#include "world/load/restore.hpp"
#include "world/store/history_table.hpp"

namespace ilk::history {

// A load is a change too.
struct Load {
  std::string author;
  std::string doing;

  // For `undo`, `restore` and `rewind`, which load the saved world with these rows over it.
  Image rewritten;
  bool is_of_files = true;
  std::uint64_t undoes = 0;
};

class Recorder {
 public:
  // `saved` is what the store has, or will before anything from this world. The world calls it from now on.
  Recorder(Restored& made, Draft& saved, Load load, const Retention& retention);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

 private:
  void record_load(const Restored& made, Draft& saved, Load load);
  void record_transaction(Mode mode);
  void note_presence(std::uint64_t player, bool is_connected);
  void leave_gap();
  void give_up_on_change();
  void add(Change change);

  World& world_;
  Saver& saver_;
  bool is_exact_;
  JournalReader reader_{world_, saver_.encoder};
  Thinner thinner_{world_.runtime.table};
  std::set<std::uint64_t> connected_;
  std::string edits_;  // of the change to come
  std::string row_;
};

}  // namespace ilk::history
