#include "world/store/saver.hpp"

#include <algorithm>
#include <set>

namespace ilk {
namespace {

constexpr std::size_t rows_between_looks_at_the_time = 64;
constexpr std::size_t bytes_of_a_long_row = 4096;
// A long list is scattered over more memory than the processor holds.
constexpr std::size_t lookahead = 8;

// A world that changes faster than it is gathered would never be saved. This round does not pause.
constexpr int last_round = 6;
constexpr int round_of_being_behind = 3;
// What changed this many would most likely change them all again before they were gathered.
constexpr std::size_t long_list = 100'000;

}  // namespace

Saver::Saver(World& world, const Image& saved)
    : symbols(world.runtime.hierarchy, world.runtime.names, saved.symbols),
      code(world.runtime, symbols, saved.code),
      history(ClockFact::of(saved).history),
      world_(world) {}

void Saver::watch() {
  world_.runtime.changes.watch();
  world_.clock.timers.on_commit = [this](const Timer& timer, bool is_added) { note_timer(timer, is_added); };
}

void Saver::note_timer(const Timer& timer, bool is_added) {
  if (is_added) return void(new_timers_.emplace_back(timer.id, &timer));
  if (new_timers_.empty() || timer.id < new_timers_.front().first) return unsaved.timers.erase(timer.id);
  std::ranges::lower_bound(new_timers_, timer.id, {}, &NewTimer::first)->second = nullptr;
}

bool Saver::gather(Image& batch, Deadline deadline) {
  if (!put_pending(batch, deadline)) return false;
  take_changes(batch);
  if (entities_.size() > long_list) rounds_ = std::max(rounds_, round_of_being_behind - 1);
  if (!put_pending(batch, ++rounds_ < last_round ? deadline : Deadline::max())) return false;
  rounds_ = 0;
  put_clock(batch.facts);
  symbols.put_new(batch.symbols);
  code.put_new(batch.code);
  return true;
}

bool Saver::is_behind() const { return rounds_ >= round_of_being_behind; }

void Saver::put_clock(Rows& facts) const { facts.put(clock_fact, clock().row()); }

ClockFact Saver::clock() const {
  return {static_cast<std::uint64_t>(world_.clock.now()), world_.runtime.entities.next_number(),
          world_.clock.timers.last_id(), history};
}

void Saver::put_console(Rows& rows) const {
  for (const auto& [id, item] : world_.console.items())
    rows.put(id, SavedDeclaration{item.declaration}.row());
}

void Saver::take_changes(Image& batch) {
  Changes::Batch changes = world_.runtime.changes.take();
  entities_ = std::move(changes.entities);
  std::ranges::reverse(entities_);
  for (const std::uint64_t number : changes.destroyed) {
    untouched.contains(number) ? batch.entities.put(number, {}) : batch.entities.erase(number);
  }
  std::set<std::string> written;
  for (const auto& [function, arguments] : changes.tuples) {
    if (written.emplace(encoder.tuple_key(*function, arguments)).second) {
      put_tuple(batch.tuples, *function, arguments);
    }
  }
  const auto& items = world_.console.items();
  for (const ConsoleLayer::Id id : world_.console.take_changed()) {
    const auto item = items.find(id);
    item != items.end() ? batch.console.put(id, SavedDeclaration{item->second.declaration}.row())
                        : batch.console.erase(id);
  }
}

bool Saver::put_pending(Image& batch, Deadline deadline) {
  append(batch, std::exchange(unsaved, {}));
  for (std::size_t count = 1; !entities_.empty() || !new_timers_.empty(); ++count) {
    if (entities_.empty()) {
      if (new_timers_.size() > lookahead && new_timers_[lookahead].second != nullptr)
        new_timers_[lookahead].second->prefetch();
      if (const Timer* timer = new_timers_.front().second)
        batch.timers.put(timer->id, encoder.timer_row(timer->due, *timer->function, timer->arguments));
      new_timers_.pop_front();
    } else {
      if (entities_.size() > lookahead) __builtin_prefetch(entities_[entities_.size() - lookahead]);
      if (const Entity& entity = *entities_.back(); entity.is_alive())
        batch.entities.add({entity.number, {}, row_of(entity)});
      entities_.pop_back();
    }
    const bool is_time_to_look =
        count % rows_between_looks_at_the_time == 0 || row_.size() > bytes_of_a_long_row;
    if (is_time_to_look && std::chrono::steady_clock::now() > deadline) return false;
  }
  return true;
}

// Nothing, if it is untouched. The row lasts until the next call.
std::optional<std::string_view> Saver::row_of(const Entity& entity) {
  const Runtime& runtime = world_.runtime;
  const Shape& shape = runtime.shapes[entity.shape];
  Heading heading = encoder.heading(shape.kinds, shape.attached);
  heading.is_connected = world_.players.is_connected(entity);
  if (const Entity* holder = world_.places.location(entity)) {
    heading.location = holder->number;
    heading.arrival = world_.places.arrival(entity);
  }
  row_.clear();
  heading.write(row_);

  std::vector<Fingerprint> dropped;
  for (const auto& [function, definition] : runtime.table.personal(entity)) {
    if (definition->is_dropped) dropped.push_back(fingerprint_of(*definition));
  }
  if (const auto absent = dropped_and_absent.find(entity.number); absent != dropped_and_absent.end())
    dropped.insert(dropped.end(), absent->second.begin(), absent->second.end());
  put_number(row_, dropped.size());
  for (const Fingerprint one : dropped) put_word(row_, one);

  runtime.state.each_value(entity, [this](const Function& function, Args arguments, const Value& value) {
    if (!is_transient(function)) encoder.put_stored(row_, function.name, arguments, value, true);
  });
  // After a heading comes the count of dropped definitions, and nothing else if it has no value.
  const auto declared = entity.name != nullptr ? untouched.find(entity.number) : untouched.end();
  if (declared != untouched.end() && std::string_view(row_).substr(0, row_.size() - 1) == declared->second)
    return std::nullopt;
  return row_;
}

void Saver::put_tuple(Rows& rows, Atom& function, Args arguments) {
  Runtime& runtime = world_.runtime;
  const Dispatcher& dispatcher = runtime.table.dispatcher(function, arguments.size());
  const Value* value =
      is_transient(dispatcher.function) ? nullptr : runtime.state.find(dispatcher, arguments);
  encoder.put_tuple(rows, function, arguments, value);
}

void Saver::save_differences(const Image& saved) {
  if (saved.origin != Image::Origin::store) return;
  Image now;
  put_console(now.console);
  static_cast<void>(world_.console.take_changed());
  symbols.put_all(now.symbols);
  code.put_all(now.code);
  for (Rows Image::* table : {&Image::console, &Image::code, &Image::symbols})
    put_differences(unsaved.*table, saved.*table, now.*table);
  for (Rows Image::* table : {&Image::declared, &Image::definitions})
    put_differences(unsaved.*table, saved.*table, program.*table);
}

void Saver::end_load(const Image& saved, const Rows& declared) {
  if (declared.size() > 0) program.declared = merged(program.declared, declared);
  if (saved.origin != Image::Origin::store) {
    Image superseded;
    unsaved = snapshot(superseded);
    unsaved.replaces_world = true;
    return;
  }
  unsaved.declared.append(declared);
  Rows facts = program.facts;
  put_clock(facts);
  put_differences(unsaved.facts, saved.facts, facts);
}

Rows Saver::transients() {
  Runtime& runtime = world_.runtime;
  Rows rows;
  for (const Shape* shape : runtime.shapes.descending_from(*runtime.hierarchy.entity())) {
    for (const auto& [dispatcher, cells] : runtime.state.columns.of(shape->id)) {
      if (!is_transient(dispatcher->function)) continue;
      for (const Value owner : shape->members) {
        if (const Value& value = cells[owner.as_entity()->row]; value.is_set())
          encoder.put_tuple(rows, dispatcher->function.name, {&owner, 1}, &value);
      }
    }
  }
  const auto has_tuples = [](const Function* one) {
    return is_transient(*one) && (one->field->arity() == 1 ? one->stores_by_atom : one->stores).any();
  };
  if (std::ranges::none_of(runtime.table.functions(), has_tuples)) return rows;
  for (const StoredTuple* tuple : runtime.state.tuples.all()) {
    if (is_transient(*tuple->function))
      encoder.put_tuple(rows, tuple->function->name, tuple->arguments, &tuple->value);
  }
  return rows;
}

Image Saver::snapshot(Image& batch, Entities wanted) {
  gather(batch);
  Runtime& runtime = world_.runtime;
  Image image = program;

  std::vector<std::pair<std::uint64_t, const Entity*>> all;
  for (std::size_t index = 0; index < runtime.entities.index_limit(); ++index) {
    if (const Entity& entity = runtime.entities.at(index); entity.is_alive())
      all.emplace_back(entity.number, &entity);
  }
  for (const Atom& name : runtime.hierarchy.atoms()) {
    if (name.role == Atom::Role::entity && Value(&name).is_nil() && untouched.contains(name.entity_number))
      all.emplace_back(name.entity_number, nullptr);
  }
  std::ranges::sort(all);
  for (const auto& [number, entity] : all) {
    if (entity == nullptr) row_.clear();
    if (entity == nullptr || row_of(*entity) || wanted == Entities::all) image.entities.put(number, row_);
  }

  for (const StoredTuple* tuple : runtime.state.tuples.all()) {
    if (tuple->anchor() == nullptr && !is_transient(*tuple->function))
      encoder.put_tuple(image.tuples, tuple->function->name, tuple->arguments, &tuple->value);
  }
  for (const Timer* timer : world_.clock.timers.all())
    image.timers.put(timer->id, encoder.timer_row(timer->due, *timer->function, timer->arguments));
  put_console(image.console);
  put_clock(image.facts);
  symbols.put_new(batch.symbols);
  symbols.put_all(image.symbols);
  code.put_new(batch.code);
  code.put_all(image.code);
  return image;
}

}  // namespace ilk
