// Play goes on while a load is prepared, and saves batches. Until the load's own code runs, the new world is
// only its rows put back, so a batch can be put back over it by the same steps: each row's old contents go,
// and the new are restored and judged as if they had been there from the first.
//
// What cannot be done so is rare, and the load is then begun again: a new symbol or console declaration,
// whatever is at stake, and an entity that comes back, or changes while the files lack or retire it.
#pragma once

#include "world/load/saved_values.hpp"

namespace ilk {

class CatchUp {
 public:
  CatchUp(Restoration& load, SavedEntities& entities, SavedValues& values);
  CatchUp(const CatchUp&) = delete;
  CatchUp& operator=(const CatchUp&) = delete;

  // In a transaction. The batch must outlast the load, and may repeat what the image had. After false, the
  // world is of no further use.
  [[nodiscard]] bool take(const Image& batch);

 private:
  [[nodiscard]] bool take_names_and_clock(const Image& batch);
  void unset(Atom& function, Args arguments);
  void unset_values(const Entity& entity);
  [[nodiscard]] std::size_t count_tuples_naming(std::span<const Value> entities) const;

  Restoration& load_;
  Runtime& runtime_ = load_.runtime;
  Timers& timers_ = load_.world.clock.timers;
  SavedEntities& entities_;
  SavedValues& values_;
  std::uint64_t next_entity_ = ClockFact::of(load_.saved).next_entity;  // as of the last batch
  std::unordered_map<std::uint64_t, const Timer*> timers_by_id_;
};

}  // namespace ilk
