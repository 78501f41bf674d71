#include "world/history/journal_reader.hpp"

#include "functions/finally.hpp"

namespace ilk::history {
namespace {

using Part = State::Overwritten::Part;
using Event = Lifecycle::Event;

// Shows `visit` the items that have one key, in their order; the groups come in the order of their keys.
template <class Items, class Key, class Visit>
void each_group(Items& items, Key key, Visit visit) {
  if (!std::ranges::is_sorted(items, {}, key)) std::ranges::stable_sort(items, {}, key);
  for (auto first = items.begin(); first != items.end();) {
    const auto end =
        std::find_if(first, items.end(), [&](const auto& one) { return key(one) != key(*first); });
    visit(std::span(first, end));
    first = end;
  }
}

}  // namespace

JournalReader::JournalReader(World& world, Encoder& encoder) : world_(world), encoder_(encoder) {
  for (const auto& [id, item] : world.console.items())
    declarations_[id] = SavedDeclaration{item.declaration}.row();
}

void JournalReader::add_edits(std::string& edits, Thinner& thinner) {
  edits_ = &edits;
  const Finally forget([this] {
    lives_.clear();
    destroyed_.clear();
    moves_.clear();
    writes_.clear();
    timers_.clear();
  });
  sort_out(thinner);
  std::ranges::sort(destroyed_);
  each_group(
      lives_, [](const ilk::Change* one) { return one->entity().index; },
      [this](auto group) { add_life(*group.front()); });
  each_group(
      moves_, [](const Move& one) { return one.entity->index; },
      [this](auto group) { add_move(group.front()); });
  add_values(thinner);
  add_timers(thinner);
}

void JournalReader::sort_out(Thinner& thinner) {
  const std::span<const ilk::Change> changes = world_.runtime.journal.changes();
  std::size_t start = 0;
  for (const auto [end, is_batch, stamp] : world_.runtime.cause.stretches) {
    const auto stretch = changes.first(end).subspan(std::exchange(start, end));
    if (!is_batch) {
      sort_out_call(stretch, thinner);
      continue;
    }
    // An earlier write that is to be recorded may be to one of these entities.
    const bool is_spared_at_a_glance = stamp != 0 && writes_.empty() && thinner.is_vouched_for(stretch);
    if (is_spared_at_a_glance || sort_out_batch(stretch, thinner)) thinner.vouch_for(stamp);
  }
  sort_out_call(changes.subspan(start), thinner);
}

// Gives whether all of it is spared.
bool JournalReader::sort_out_batch(std::span<const ilk::Change> changes, Thinner& thinner) {
  const State& state = world_.runtime.state;
  const auto each_field = [&](auto visit) {
    for (auto first = changes.begin(); first != changes.end();) {
      const auto end = std::find_if(first, changes.end(),
                                    [&](const ilk::Change& one) { return one.label != first->label; });
      if (const Function& field = *state.overwritten_by(*first).function; !is_transient(field))
        visit(std::span(first, end), *field.dispatchers[1]);
      first = end;
    }
  };
  bool is_all_spared = true;
  each_field([&](auto part, const Dispatcher& field) { is_all_spared &= thinner.sift(part, field); });
  if (is_all_spared) return true;
  each_field([&](auto part, const Dispatcher&) {
    for (const ilk::Change& change : part) {
      const Write write{&change, state.overwritten_by(change)};
      if (!thinner.can_spare({&write, 1}, false)) writes_.push_back(write);
    }
  });
  return false;
}

void JournalReader::sort_out_call(std::span<const ilk::Change> changes, Thinner& thinner) {
  const Runtime& runtime = world_.runtime;
  const Timers& timers = world_.clock.timers;
  const auto count_others = [this] { return moves_.size() + lives_.size() + edits_->size(); };
  const std::size_t others_before = count_others();
  const std::size_t timers_before = timers_.size();
  const std::size_t writes_before = writes_.size();
  for (const ilk::Change& change : changes) {
    if (const State::Overwritten overwritten = runtime.state.overwritten_by(change);
        overwritten.part != Part::none) {
      if (!is_transient(*overwritten.function)) writes_.emplace_back(&change, overwritten);
    } else if (world_.places.is_move(change)) {
      moves_.push_back({&change.entity(), world_.places.holder_before(moves_.size()),
                        static_cast<std::uint64_t>(change.old.as_int())});
    } else if (const Timer* added = timers.added_by(change)) {
      timers_.emplace_back(added, true);
    } else if (const Timer* removed = timers.removed_by(change)) {
      timers_.emplace_back(removed, false);
    } else if (const ConsoleLayer::Id id = world_.console.changed_by(change)) {
      add_declaration(id);
    } else if (const Event event = runtime.lifecycle.event_in(change); event == Event::dropped) {
      const Definition& definition = *static_cast<const Definition*>(change.subject);
      add_dropped(definition.anchor()->number, definition, true);
    } else if (event != Event::none) {
      lives_.push_back(&change);
      if (event == Event::discarded) destroyed_.emplace_back(&change.entity(), change.old.as_int());
    }
  }
  const auto timer_changes = std::span(timers_).subspan(timers_before);
  const bool changed_more =
      count_others() != others_before || (!timer_changes.empty() && !Thinner::only_rearms(timer_changes));
  if (thinner.can_spare(std::span(writes_).subspan(writes_before), changed_more))
    writes_.resize(writes_before);
}

std::uint64_t JournalReader::number_of(const Entity* entity) const {
  if (entity == nullptr) return 0;
  if (entity->is_alive()) return entity->number;
  return std::ranges::lower_bound(destroyed_, std::pair(entity, std::uint64_t{0}))->second;
}

std::string_view JournalReader::encode(std::string& room, const Value* value) {
  room.clear();
  if (value != nullptr && value->is_set()) encoder_.put_value(room, *value);
  return room;
}

std::string_view JournalReader::encode(std::string& room, ShapeId shape) {
  room.clear();
  encoder_.heading(world_.runtime.shapes[shape].kinds, world_.runtime.shapes[shape].attached)
      .write_shape(room);
  return room;
}

void JournalReader::add_life(const ilk::Change& first) {
  const Entity& entity = first.entity();
  Edit edit{Edit::Kind::shape, number_of(&entity)};
  if (world_.runtime.lifecycle.event_in(first) != Event::made) edit.before = encode(before_, first.detail());
  if (entity.is_alive()) edit.after = encode(after_, entity.shape);
  edit.write(*edits_);
  if (entity.is_alive()) return;
  for (const auto& [function, definition] : world_.runtime.table.personal(entity)) {
    if (definition->is_dropped) add_dropped(edit.number, *definition, false);
  }
}

void JournalReader::add_dropped(std::uint64_t entity, const Definition& definition, bool is_dropped) {
  key_.clear();
  put_word(key_, fingerprint_of(definition));
  Edit{Edit::Kind::dropped, entity, key_, is_dropped ? "" : is_so, is_dropped ? is_so : ""}.write(*edits_);
}

void JournalReader::add_move(const Move& first) {
  const Entity& entity = *first.entity;
  const Place before{number_of(first.holder), first.arrival};
  const Place after{number_of(world_.places.location(entity)), world_.places.arrival(entity)};
  Edit{Edit::Kind::place, number_of(&entity), {}, before.bytes(), after.bytes()}.write(*edits_);
}

void JournalReader::add_values(Thinner& thinner) {
  const auto owner = [](const Write& one) {
    const auto& [change, overwritten] = one;
    return std::pair(overwritten.tuple, overwritten.tuple == nullptr ? change->entity().index : 0);
  };
  const auto field = [](const Write& one) { return one.first->detail(); };
  restates_ = thinner.is_thinning();
  each_group(writes_, owner, [&](std::span<Write> owned) {
    each_group(owned, field, [this](auto group) { add_value(group); });
    for (const std::uint32_t id : thinner.mark(owned))
      restate(owned.front().first->entity(), world_.runtime.table.by_id(id));
  });
}

void JournalReader::restate(const Entity& entity, const Function& field) {
  const Value owner;
  key_.clear();
  encoder_.put_head(key_, field.name, {&owner, 1}, true);
  const std::string_view value = encode(after_, Columns::find(*field.dispatchers[1], entity));
  Edit{Edit::Kind::value, entity.number, key_, value, value}.write_anyway(*edits_);
}

// The thinner counts on every number that it has marked being in the change.
void JournalReader::add_edit(const Edit& edit, const Value* now) {
  restates_&& now != nullptr && now->is_number() ? edit.write_anyway(*edits_) : edit.write(*edits_);
}

void JournalReader::add_value(std::span<const Write> writes) {
  if (edits_->size() > largest_change) return;
  const auto& [change, overwritten] = writes.front();
  const StoredTuple* tuple = overwritten.tuple;
  const Value* anchor = tuple != nullptr ? tuple->anchor() : nullptr;
  Edit edit{.number = tuple == nullptr    ? number_of(&change->entity())
                      : anchor != nullptr ? anchor->number()
                                          : 0};
  const Value owner;  // which its own row leaves out
  key_.clear();
  encoder_.put_head(key_, overwritten.function->name,
                    tuple != nullptr ? Args(tuple->arguments) : Args(&owner, 1), edit.number != 0);
  edit.key = key_;

  auto write = std::ranges::find(writes, Part::whole, [](const Write& one) { return one.second.part; });
  if (write == writes.end()) return add_parts(edit, writes);
  Value before = write->first->old;
  while (write != writes.begin()) {
    --write;
    State::undo(write->second.part, *write->first, write->first->old, before);
  }
  edit.before = encode(before_, &before);
  edit.after = encode(after_, overwritten.now);
  add_edit(edit, overwritten.now);
}

// A long list that gains one item costs the history only that.
void JournalReader::add_parts(Edit edit, std::span<const Write> writes) {
  const Value& now = *writes.front().second.now;
  const auto growth = std::ranges::find(writes, Part::size, [](const Write& one) { return one.second.part; });
  const std::size_t size_before = growth != writes.end() ? growth->first->index : length_of(now);
  std::set<std::size_t> seen;
  edit.kind = Edit::Kind::element;
  for (const auto& [change, overwritten] : writes) {
    if (overwritten.part != Part::element || change->index >= size_before ||
        !seen.insert(change->index).second)
      continue;
    edit.index = change->index;
    edit.before = encode(before_, &change->old);
    edit.after = encode(after_, element_of(now, change->index));
    add_edit(edit, element_of(now, change->index));
  }

  Value gained;
  if (now.is_text() && now.as_string().size() > size_before) {
    gained = std::string_view(now.as_string()).substr(size_before);
  } else if (element_of(now, size_before) == nullptr) {
    return;
  } else if (now.is_list()) {
    gained = list_of(Args(now.as_list().items()).subspan(size_before));
  } else {
    Map entries;
    for (std::size_t place = size_before; place < now.as_map().size(); ++place)
      entries.set(now.as_map().entry(place).key, now.as_map().entry(place).value);
    gained = std::move(entries);
  }
  Edit{Edit::Kind::growth, edit.number, edit.key, {}, encode(after_, &gained), size_before}.write(*edits_);
}

void JournalReader::add_timers(Thinner& thinner) {
  thinner.thin(timers_);
  each_group(
      timers_, [](const auto& one) { return one.first->id; },
      [this](auto group) {
        if (group.size() > 1) return;
        const auto& [timer, is_added] = group.front();
        Edit edit{Edit::Kind::timer, timer->id};
        (is_added ? edit.after : edit.before) =
            encoder_.timer_row(timer->due, *timer->function, timer->arguments);
        edit.write(*edits_);
      });
}

void JournalReader::add_declaration(ConsoleLayer::Id id) {
  const auto item = world_.console.items().find(id);
  const std::string now =
      item != world_.console.items().end() ? SavedDeclaration{item->second.declaration}.row() : "";
  Edit{Edit::Kind::console, id, {}, std::exchange(declarations_[id], now), now}.write(*edits_);
  if (now.empty()) declarations_.erase(id);
}

}  // namespace ilk::history
