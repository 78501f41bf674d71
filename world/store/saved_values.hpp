// Puts saved values and timers back, once every entity and definition is there, and judges each against
// the files as they are now.
#pragma once

#include "world/store/saver.hpp"

namespace ilk {

class SavedValues {
 public:
  SavedValues(World& world, Saver& saver, Decoder& decoder, Findings& findings)
      : world_(world), runtime_(world.runtime), saver_(saver), decoder_(decoder), findings_(findings) {}

  void restore_all(const Image& saved);

  // Once changes are watched: lists for saving what is no longer as its row says.
  void note_differences();

  // "hall", or "#17 (goblin)".
  [[nodiscard]] std::string label_of(const Entity& entity) const;
  void lack(const Atom& atom, const Entity& entity) { lack(atom, label_of(entity)); }

  // Those whose file has changed their kinds, and which may lose values for it; with the kinds that they had.
  using Rekinded = std::unordered_map<const Entity*, std::vector<Atom*>>;
  Rekinded rekinded;

 private:
  void restore_entity(const Row& row);
  void restore_tuple(const Row& row);
  void restore_timer(const Row& row);

  // Gives whether the saved form still holds.
  bool restore(Decoder::Stored& stored);
  void lack(const Atom& atom, std::string subject);

  World& world_;
  Runtime& runtime_;
  Saver& saver_;
  Decoder& decoder_;
  Findings& findings_;
  std::vector<Value> altered_;
  std::vector<Changes::Tuple> altered_tuples_;
};

}  // namespace ilk
