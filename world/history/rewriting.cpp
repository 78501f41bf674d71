#include "world/history/rewriting.hpp"

namespace ilk::history {

void refuse_across_migration(const Draft& present, std::uint64_t change) {
  const HistoryMarks marks = ClockFact::of(present.image).history;
  if (change < marks.last_gap) refuse("the history has a gap after change {}", change);
  if (change < marks.last_migration) {
    refuse("a migration has run since, in change {}; only `--at` and `ilk rewind` go back past one",
           marks.last_migration);
  }
}

void check_place(Draft& present, std::uint64_t entity, const Legend& legend) {
  std::set<std::uint64_t> met;
  for (std::uint64_t at = entity; at != 0 && present.thing(entity).exists();
       at = present.thing(at).place.holder) {
    if (!present.thing(at).exists())
      refuse("{} would be in {}, which has been destroyed", legend.entity(entity), legend.entity(at));
    if (!met.insert(at).second)
      refuse("that would make a cycle, with {} inside itself; take things out of it first",
             legend.entity(at));
  }
}

bool Outlasting::operator()(std::uint64_t symbol) {
  const auto [known, is_new] = known_.try_emplace(symbol);
  if (!is_new) return known->second;
  Runtime& runtime = legend_.world.runtime;
  runtime.transact({}, [&, &does = known->second] {
    const Value name = Value::reference(&legend_.symbols.atom(symbol), 0);
    does = runtime.vm.call_or_nil(runtime.function("outlasts_restore", 1), {&name, 1}).is_true();
    return false;
  });
  return known->second;
}

void TimerReviver::revive(std::string_view row, std::uint64_t then) {
  const auto exists = [this](std::uint64_t entity) { return present_.thing(entity).exists(); };
  if (std::ranges::all_of(entities_among(TimerRow::read(row).arguments), exists))
    present_.timers.set({++clock_.last_timer, {}, with_same_wait(row, then, clock_.now)});
}

std::vector<std::uint64_t> entities_among(std::string_view arguments) {
  std::vector<std::uint64_t> entities;
  each_outer_token(arguments, [&](const SavedToken& argument) {
    if (argument.mark == Mark::entity) entities.push_back(argument.number);
  });
  return entities;
}

}  // namespace ilk::history
