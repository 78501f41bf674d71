// The SavedEntities that have changed since the image was made: see catch_up.hpp.
#include "world/load/saved_entities.hpp"

namespace ilk {

bool SavedEntities::count_as_lived_below(std::uint64_t number) {
  if (number <= first_new_number_) return true;
  if (runtime_.entities.next_number() > first_new_number_) return false;
  runtime_.entities.skip_numbers_below(first_new_number_ = number);
  return true;
}

bool SavedEntities::catch_up(std::span<const Row> rows, std::uint64_t first_unseen) {
  std::erase_if(connected,
                [&](std::uint64_t one) { return std::ranges::binary_search(rows, one, {}, &Row::number); });
  shapes_.clear();  // one that had no members may have been swept away
  // The decoder cannot be asked while it is being told of new ones.
  std::vector<Entity*> changed(rows.size());
  std::ranges::transform(rows, changed.begin(),
                         [&](const Row& row) { return load_.decoder.entity(row.number); });
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!restore_again(rows[i], changed[i], first_unseen)) return false;
  }
  if (std::erase(changed, nullptr) > 0) load_.decoder.sort_entities();
  keep_only_moves(changed);
  place_all();
  discard_destroyed();
  drop_definitions();
  return true;
}

bool SavedEntities::restore_again(const Row& row, Entity* entity, std::uint64_t first_unseen) {
  const auto found = lives_.find(row.number);
  Life* life = found != lives_.end() ? &found->second : nullptr;
  if (entity == nullptr) {
    if (life != nullptr) return life->is_destroyed() && row.value == "";
    // All that named one which was gone has been given nil instead, so it cannot come back.
    if (row.value && row.number < first_unseen) return false;
    if (row.value) restore_undeclared(row.number, *row.value, nullptr);
    return true;
  }
  if (is_retired(*entity) || (life != nullptr && (life->declared_row.empty() || life->entity.is_nil())))
    return false;

  const ShapeId shape = entity->shape;
  const auto dropped = dropped_.extract(row.number);
  load_.saver.dropped_and_absent.erase(row.number);
  const bool has_dropped = std::ranges::any_of(runtime_.table.personal(*entity),
                                               [](const auto& own) { return own.definition->is_dropped; });
  if (life != nullptr) {
    life->declared = Declared::read(life->declared_row);
    life->row = row.value;
    former.erase(entity);
    unfinished_.insert(row.number);
    resume(*life);
  } else {
    row.value ? restore_undeclared(row.number, *row.value, entity) : destroyed_.push_back(entity);
  }
  // A definition that it has shed cannot be given back.
  const auto still = dropped_.find(row.number);
  const bool has_same_list =
      dropped ? still != dropped_.end() && std::ranges::is_permutation(dropped.mapped(), still->second)
              : still == dropped_.end();
  return !has_dropped || (entity->shape == shape && has_same_list);
}

// Takes out each that has moved, and leaves the placings that will put those, and all that came after them,
// in order.
void SavedEntities::keep_only_moves(std::span<Entity* const> changed) {
  Places& places = load_.world.places;
  std::unordered_set<const Entity*> staying;
  std::erase_if(placings_, [&](const Placing& one) {
    const Entity* holder = places.location(*one.entity);
    return holder != nullptr && holder->number == one.holder && places.arrival(*one.entity) == one.arrival &&
           staying.insert(one.entity).second;
  });
  for (Entity* entity : changed) {
    if (places.location(*entity) != nullptr && !staying.contains(entity)) places.place(*entity, nullptr);
  }
  std::ranges::sort(placings_, {}, &Placing::turn);
  std::map<std::uint64_t, Placing> firsts;  // by holder
  for (const Placing& one : placings_) firsts.try_emplace(one.holder, one);
  for (const auto& [number, first] : firsts) {
    const Entity* holder = load_.decoder.entity(number);
    for (Entity* inside = holder != nullptr ? places.first_in(*holder) : nullptr; inside != nullptr;
         inside = places.next_after(*inside)) {
      if (const Placing later{places.arrival(*inside), inside, number}; later.turn() > first.turn())
        placings_.push_back(later);
    }
  }
}

}  // namespace ilk
