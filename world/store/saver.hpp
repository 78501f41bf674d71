// Turns what transactions have changed into rows: one for each entity, however often it changed.
//
// A long list is worked through a little at a time, with transactions in between. Whatever they touch is
// listed again, so once the list is empty the batch holds the world exactly as it stands.
#pragma once

#include <chrono>

#include "world/store/amendments.hpp"
#include "world/store/codec.hpp"

namespace ilk {

class Saver {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  // The world is to be restored from this image, and is watched only after `watch`.
  Saver(World& world, const Image& saved);
  void watch();

  // Rises with every change that is to be saved.
  [[nodiscard]] std::uint64_t change_count() const { return world_.runtime.changes.count(); }

  // Adds to the batch, and gives true once it may be written; or false if the deadline came first.
  bool gather(Image& batch, Deadline deadline = Deadline::max());

  // The whole world, with its transient fields and with no records. It completes the batch too, since a
  // world that is restored from the snapshot will take all of that as saved.
  [[nodiscard]] Image snapshot(Image& batch);

  [[nodiscard]] std::string declared_row() const;

  Symbols symbols;
  Encoder encoder;
  DeclaredByNumber declared;
  Image unsaved;  // rows that are known without gathering
  Amendments amendments;

 private:
  void take_changes(Image& batch);
  bool put_pending(Image& batch, Deadline deadline);
  void put_entity(Rows& rows, const Entity& entity);
  void put_tuple(Rows& rows, Atom& function, Args arguments);
  void put_lineage(Rows& facts);
  void note_timer(const Timer& timer, bool is_added);

  World& world_;
  std::vector<Entity*> entities_;  // taken, and waiting for their rows
  std::unordered_map<std::uint64_t, const Timer*> new_timers_;
  std::string saved_lineage_;
  std::uint64_t lineage_version_ = 0;  // of the table, when that was last compared
  int rounds_ = 0;
};

}  // namespace ilk
