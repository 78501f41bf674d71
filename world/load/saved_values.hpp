// Puts saved values and timers back, once every entity and definition is there, and judges each against
// the files as they are now.
#pragma once

#include "world/load/definition_history.hpp"
#include "world/load/saved_entities.hpp"

namespace ilk {

class SavedValues {
 public:
  SavedValues(Restoration& load, SavedEntities& entities, DefinitionHistory& history)
      : load_(load), entities_(entities), history_(history) {}

  void restore_all();
  // Each from a row of that table, or of Saver::transients.
  void restore_entity(const Row& row);
  void restore_tuple(const Row& row);
  void restore_timer(const Row& row);
  void restore_transient(const Row& row);

  // These two in a transaction, once changes are watched. The rows of what did not come back as it was saved
  // must be written again.
  void note_altered();
  // Where a file has changed the definition of a tuple that play has assigned, the file wins.
  void let_files_win();

 private:
  [[nodiscard]] std::string text_of_waiting(const Value& call) const;
  bool has_been_edited(const Value& call);

  // Each gives whether the saved form still holds.
  bool restore(Decoder::Stored& stored);
  bool require_mentions(const Needs::Subject& subject);

  [[nodiscard]] bool is_retired(Args arguments) const;
  void put_misfit_at_stake(const Decoder::Stored& stored, const std::string& cause);
  void note_what_it_covered(const Decoder::Stored& stored);

  Restoration& load_;
  Runtime& runtime_ = load_.runtime;
  SavedEntities& entities_;
  DefinitionHistory& history_;
  std::unordered_map<const Routine*, bool> edited_;
  std::vector<Value> altered_;
  std::vector<Changes::Tuple> altered_tuples_;
};

}  // namespace ilk
