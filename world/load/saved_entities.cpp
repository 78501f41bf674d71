// The entities as a whole, and those that play made. declared_entities.cpp has what the files do to their
// own.
#include "world/load/saved_entities.hpp"

namespace ilk {

SavedEntities::SavedEntities(Restoration& load, std::uint64_t first_new_number)
    : load_(load), first_new_number_(first_new_number) {
  runtime_.entities.skip_numbers_below(first_new_number);
  load.saved.declared.each([this](const Row& row) {
    lives_.emplace_hint(lives_.end(), row.number, Life{Declared::read(*row.value), *row.value});
  });
}

SavedEntities::Standing SavedEntities::standing_of(const Heading& heading) {
  Standing standing{load_.symbols.atoms(heading.kinds), load_.symbols.atoms(heading.aspects),
                    heading.location, heading.arrival};
  if (load_.saved.origin == Image::Origin::export_file) {
    std::ranges::copy_if(standing.kinds, std::back_inserter(standing.aspects), &Atom::is_aspect);
    std::erase_if(standing.kinds, [](const Atom* atom) { return atom->is_aspect(); });
  }
  std::ranges::sort(standing.aspects, {}, &Atom::id);
  return standing;
}

SavedEntities::Standing SavedEntities::standing_of(std::string_view heading) {
  ByteReader in(heading);
  return standing_of(Heading::read(in));
}

std::string SavedEntities::heading_of(const Standing& standing) {
  Heading heading = load_.saver.encoder.heading(standing.kinds, standing.aspects);
  heading.location = standing.location;
  heading.arrival = standing.arrival;
  std::string bytes;
  heading.write(bytes);
  return bytes;
}

Heading SavedEntities::read_start(std::uint64_t number, std::string_view row) {
  ByteReader in(row);
  EntityStart start = EntityStart::read(in);
  if (start.heading.is_connected) connected.push_back(number);
  if (!start.dropped.empty()) dropped_[number] = std::move(start.dropped);
  return start.heading;
}

void SavedEntities::require_shape(const Standing& standing, const Needs::Subject& subject) {
  for (Atom* kind : standing.kinds) load_.needs.require(*kind, Atom::Role::kind, subject);
  for (Atom* aspect : standing.aspects) load_.needs.require(*aspect, Atom::Role::aspect, subject);
}

Shape& SavedEntities::shape_of(const Standing& standing) {
  for (const auto* atoms : {&standing.kinds, &standing.aspects}) {
    for (Atom* atom : *atoms) lineage_->give_back_parents(*atom);
  }
  return runtime_.shapes.of_entity(standing.kinds, standing.aspects);
}

void SavedEntities::restore(std::span<const Newborn> of_files, std::span<const Newborn> of_console,
                            Lineage& lineage, bool keeps_built) {
  lineage_ = &lineage;
  for (const Newborn& newborn : of_files) {
    Life& life = lives_[newborn.entity.number()];
    const Shape& shape = runtime_.shapes[newborn.entity.shape()];
    life.entity = newborn.entity;
    life.name = newborn.entity.as_entity()->name;
    life.in_files = {shape.kinds, shape.attached};
    for (const Newborn::Initial& location : newborn.initial)
      life.in_files.location = location.value.is_entity() ? location.value.number() : 0;
    life.begins = !has_lived(newborn.entity.number());
    load_.decoder.add_entity(*newborn.entity.as_entity());
  }
  std::unordered_map<std::uint64_t, Entity*> unseen;
  for (const Newborn& newborn : of_console) unseen[newborn.entity.number()] = newborn.entity.as_entity();

  load_.saved.entities.each([&](const Row& row) {
    if (row.value->empty() || lives_.contains(row.number)) return;
    const auto of_its_own = unseen.extract(row.number);
    if (of_its_own) load_.decoder.add_entity(*of_its_own.mapped());
    restore_undeclared(row.number, *row.value, of_its_own ? of_its_own.mapped() : nullptr);
  });
  for (const auto& [number, entity] : unseen) destroyed_.push_back(entity);
  for (auto& [number, life] : lives_) {
    if (!life.entity.is_entity()) {
      do_without(number, life, keeps_built);
    } else if (!life.begins) {
      resume(life);
    }
  }
  load_.decoder.sort_entities();
  place_all();
  discard_destroyed();
}

void SavedEntities::discard_destroyed() {
  for (Entity* entity : std::exchange(destroyed_, {})) runtime_.lifecycle.discard(*entity);
  for (const std::uint64_t number : connected) runtime_.entities.remember(*load_.decoder.entity(number));
}

// `made` is null unless it is there already, as it is if the console has declared it.
void SavedEntities::restore_undeclared(std::uint64_t number, std::string_view row, Entity* made) {
  const Heading heading = read_start(number, row);
  auto& [shape, is_sound] = shapes_[{heading.kinds, heading.aspects}];
  if (shape == nullptr) shape = &shape_of(standing_of(heading));
  Entity& entity = made != nullptr ? *made : runtime_.lifecycle.make(*shape, number);
  runtime_.lifecycle.reshape(entity, *shape);
  if (!is_sound) {
    is_sound = true;
    require_shape({shape->kinds, shape->attached}, [&, &is_sound = is_sound] {
      is_sound = false;
      return label_of(runtime_.shapes, entity);
    });
  }
  if (made == nullptr) load_.decoder.add_entity(entity);
  if (heading.location != 0) placings_.push_back({heading.arrival, &entity, heading.location});
}

void SavedEntities::place_all() {
  const auto turn = [](const Placing& one) { return one.turn(); };
  if (!std::ranges::is_sorted(placings_, {}, turn)) std::ranges::sort(placings_, {}, turn);
  for (const Placing& one : std::exchange(placings_, {})) {
    if (Entity* holder = load_.decoder.entity(one.holder)) {
      load_.world.places.place(*one.entity, holder, one.arrival);
    } else if (!is_retired(*one.entity) && !lack_if_absent(one.holder, [&] {
                 return label_of(runtime_.shapes, *one.entity) + " is in it";
               })) {
      throw Damage(fmt::format("the entity #{} is missing", one.holder));
    }
  }
}

void SavedEntities::drop_definitions() {
  for (auto [number, fingerprints] : dropped_) {
    const Entity* entity = load_.decoder.entity(number);
    if (entity == nullptr) continue;
    for (const auto& [function, definition] : runtime_.table.personal(*entity)) {
      const auto is_it = [&, one = definition](Fingerprint saved) {
        return has_fingerprint(*one, saved, load_.evolver.former_names());
      };
      if (std::erase_if(fingerprints, is_it) > 0) runtime_.lifecycle.drop(*definition);
    }
    if (!fingerprints.empty()) load_.saver.dropped_and_absent[number] = fingerprints;
  }
}

}  // namespace ilk
