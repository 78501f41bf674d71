#include "world/store/saver.hpp"

#include <set>

#include "world/store/lineage.hpp"

namespace ilk {
namespace {

constexpr std::size_t rows_between_looks_at_the_time = 64;

// A world that changes faster than it is gathered would never be saved. This round does not pause.
constexpr int last_round = 6;

}  // namespace

Saver::Saver(World& world, const Image& saved)
    : symbols(world.runtime, saved.symbols),
      encoder(world, symbols),
      amendments(world, saved.amendments, unsaved.amendments, declared),
      world_(world),
      saved_lineage_(saved.facts.find(lineage_fact)) {}

void Saver::watch() {
  world_.runtime.changes.watch();
  world_.clock.timers.on_commit = [this](const Timer& timer, bool is_added) { note_timer(timer, is_added); };
}

void Saver::note_timer(const Timer& timer, bool is_added) {
  if (is_added) {
    new_timers_[timer.id] = &timer;
  } else if (new_timers_.erase(timer.id) == 0) {
    unsaved.timers.erase(timer.id);
  }
}

bool Saver::gather(Image& batch, Deadline deadline) {
  if (!put_pending(batch, deadline)) return false;
  take_changes(batch);
  if (!put_pending(batch, ++rounds_ < last_round ? deadline : Deadline::max())) return false;
  rounds_ = 0;
  batch.facts.put(clock_fact, encoder.clock());
  put_lineage(batch.facts);
  symbols.put_new(batch.symbols);
  return true;
}

void Saver::put_lineage(Rows& facts) {
  Runtime& runtime = world_.runtime;
  if (std::exchange(lineage_version_, runtime.table.version()) == runtime.table.version()) return;
  const std::string row = lineage_row(runtime.hierarchy);
  if (std::exchange(saved_lineage_, row) != row) facts.put(lineage_fact, row);
}

void Saver::take_changes(Image& batch) {
  Changes::Batch changes = world_.runtime.changes.take();
  entities_ = std::move(changes.entities);
  std::ranges::reverse(entities_);
  for (const std::uint64_t number : changes.destroyed) {
    declared.contains(number) ? batch.entities.put(number, {}) : batch.entities.erase(number);
  }
  std::set<std::string> written;
  for (const auto& [function, arguments] : changes.tuples) {
    if (written.emplace(encoder.tuple_key(*function, arguments)).second) {
      put_tuple(batch.tuples, *function, arguments);
    }
  }
}

bool Saver::put_pending(Image& batch, Deadline deadline) {
  append(batch, std::exchange(unsaved, {}));
  for (std::size_t count = 1; !entities_.empty() || !new_timers_.empty(); ++count) {
    if (entities_.empty()) {
      const Timer& timer = *new_timers_.extract(new_timers_.begin()).mapped();
      batch.timers.put(timer.id, encoder.timer(timer));
    } else {
      if (entities_.back()->is_alive()) put_entity(batch.entities, *entities_.back());
      entities_.pop_back();
    }
    if (count % rows_between_looks_at_the_time == 0 && std::chrono::steady_clock::now() > deadline)
      return false;
  }
  return true;
}

void Saver::put_entity(Rows& rows, const Entity& entity) {
  const std::string_view row = encoder.entity(entity);
  // After a heading comes the count of dropped definitions, and nothing else if it has no value.
  const bool is_as_declared =
      entity.name != nullptr && row.substr(0, row.size() - 1) == declared.at(entity.number).heading;
  is_as_declared ? rows.erase(entity.number) : rows.put(entity.number, row);
}

void Saver::put_tuple(Rows& rows, Atom& function, Args arguments) {
  Runtime& runtime = world_.runtime;
  const Dispatcher& dispatcher = runtime.table.dispatcher(function, arguments.size());
  const std::string key(encoder.tuple_key(function, arguments));
  const Value* value = runtime.state.find(dispatcher, arguments);
  const std::string_view row = value != nullptr ? encoder.tuple(dispatcher.function, arguments, *value) : "";
  row.empty() ? rows.erase(key) : rows.put(key, row);
}

std::string Saver::declared_row() const {
  std::vector<std::uint64_t> numbers;
  for (const auto& [number, entity] : declared) {
    if (!entity.heading.empty()) numbers.push_back(number);
  }
  std::ranges::sort(numbers);
  std::string row;
  for (const std::uint64_t number : numbers) {
    put_text(row, declared.at(number).name);
    put_number(row, number);
    put_text(row, declared.at(number).heading);
  }
  return row;
}

Image Saver::snapshot(Image& batch) {
  gather(batch);
  Runtime& runtime = world_.runtime;
  Image image;
  encoder.keeps_transient = true;

  std::vector<std::pair<std::uint64_t, const Entity*>> all;
  for (const auto& [number, entity] : declared) {
    if (Value(runtime.hierarchy.find(entity.name)).is_nil()) all.emplace_back(number, nullptr);
  }
  for (std::size_t index = 0; index < runtime.entities.index_limit(); ++index) {
    if (const Entity& entity = runtime.entities.at(index); entity.is_alive()) {
      all.emplace_back(entity.number, &entity);
    }
  }
  std::ranges::sort(all);
  for (const auto& [number, entity] : all) {
    image.entities.put(number, entity != nullptr ? encoder.entity(*entity) : "");
  }
  for (const StoredTuple* tuple : runtime.state.tuples.all()) {
    if (tuple->anchor() == nullptr) put_tuple(image.tuples, tuple->function->name, tuple->arguments);
  }
  for (const Timer* timer : world_.clock.timers.all()) image.timers.put(timer->id, encoder.timer(*timer));
  amendments.put_all(image.amendments);
  image.facts.put(clock_fact, encoder.clock());
  image.facts.put(lineage_fact, saved_lineage_);
  image.facts.put(declared_fact, declared_row());

  encoder.keeps_transient = false;
  symbols.put_all(image.symbols);
  symbols.put_new(batch.symbols);
  return image;
}

}  // namespace ilk
