#include "world/load/catch_up.hpp"

namespace ilk {

CatchUp::CatchUp(Restoration& load, SavedEntities& entities, SavedValues& values)
    : load_(load), entities_(entities), values_(values) {
  for (const Timer* timer : timers_.all()) timers_by_id_.emplace(timer->id, timer);
  // Until the Saver watches them.
  timers_.on_commit = [this](const Timer& timer, bool is_added) {
    is_added ? void(timers_by_id_[timer.id] = &timer) : void(timers_by_id_.erase(timer.id));
  };
}

bool CatchUp::take(const Image& batch) {
  const std::uint64_t first_unseen = next_entity_;
  if (!take_names_and_clock(batch)) return false;
  const std::vector<Row> entities = latest_rows(batch.entities);
  const std::vector<Row> tuples = latest_rows(batch.tuples);
  const std::vector<Row> timers = latest_rows(batch.timers);

  for (const Row& row : timers) {
    if (const auto known = timers_by_id_.find(row.number); known != timers_by_id_.end())
      timers_.remove(*known->second);
  }
  for (const Row& row : tuples) {
    const Decoder::Stored& key = load_.decoder.tuple_key(row.name);
    if (std::ranges::none_of(key.arguments, &Value::is_nil)) unset(*key.function, key.arguments);
  }
  std::vector<Value> changed;
  for (const Row& row : entities) {
    if (const Entity* entity = load_.decoder.entity(row.number))
      unset_values(*changed.emplace_back(entity).as_entity());
  }

  // What is left is in rows that have not changed, so none of it may go with an entity or its shape.
  const auto count_the_rest = [&] { return std::pair(count_tuples_naming(changed), timers_.count()); };
  const auto before = count_the_rest();
  if (!entities_.catch_up(entities, first_unseen) || count_the_rest() != before) return false;

  const auto restore_each = [this](std::span<const Row> rows, void (SavedValues::*restore)(const Row&)) {
    for (const Row& row : rows) {
      if (row.value) (values_.*restore)(row);
    }
  };
  restore_each(entities, &SavedValues::restore_entity);
  restore_each(tuples, &SavedValues::restore_tuple);
  restore_each(timers, &SavedValues::restore_timer);
  return load_.needs.lacking_names().empty() && !load_.plan.has_stakes();
}

bool CatchUp::take_names_and_clock(const Image& batch) {
  bool is_only_play = !batch.replaces_world && batch.console.size() == 0 && batch.declared.size() == 0 &&
                      (batch.code.size() == 0 || load_.evolver.new_names().empty());
  batch.symbols.each([&](const Row& row) { is_only_play &= row.number < load_.saved.symbols.size(); });
  batch.facts.each([&](const Row& row) { is_only_play &= row.name == clock_fact; });
  if (!is_only_play) return false;
  load_.saver.code.add_saved(batch.code);
  if (batch.facts.size() == 0) return true;

  const ClockFact clock = ClockFact::of(batch);
  load_.take_up(clock);
  next_entity_ = clock.next_entity;
  return entities_.count_as_lived_below(clock.next_entity);
}

void CatchUp::unset(Atom& function, Args arguments) {
  runtime_.state.unset(runtime_.table.dispatcher(function, arguments.size()), arguments);
}

void CatchUp::unset_values(const Entity& entity) {
  std::vector<Changes::Tuple> own;
  runtime_.state.each_value(entity, [&](const Function& function, Args arguments, const Value& /*value*/) {
    own.push_back({&function.name, {arguments.begin(), arguments.end()}});
  });
  for (const auto& [function, arguments] : own) unset(*function, arguments);
}

std::size_t CatchUp::count_tuples_naming(std::span<const Value> entities) const {
  std::size_t count = 0;
  for (const Value& one : entities) {
    count += std::ranges::count_if(runtime_.state.tuples.naming(*one.as_entity()),
                                   [](const StoredTuple* tuple) { return tuple->value.is_set(); });
  }
  return count;
}

}  // namespace ilk
