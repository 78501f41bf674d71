#include "world/store/saved_entities.hpp"

namespace ilk {
namespace {

Heading heading_of(std::string_view bytes) {
  ByteReader in(bytes);
  return bytes.empty() ? Heading() : Heading::read(in);
}

bool is_declared_alike(const Heading& a, const Heading& b) {
  return a.kinds == b.kinds && a.aspects == b.aspects && a.location == b.location;
}

}  // namespace

SavedEntities::SavedEntities(World& world, Saver& saver, const Image& saved, Findings& findings)
    : world_(world),
      runtime_(world.runtime),
      saver_(saver),
      saved_(saved),
      findings_(findings),
      decoder_(runtime_, saver.symbols),
      values_(world, saver, decoder_, findings),
      before_(std::exchange(saver.declared, {})) {
  for (ByteReader in(saved.facts.find(declared_fact)); in.has_more();) {
    const std::string_view name = in.text();
    Declared& entity = before_[in.number()];
    entity = {std::string(name), std::string(in.text())};
  }
}

void SavedEntities::restore(std::span<const Newborn> from_files) {
  for (const Newborn& newborn : from_files) know(newborn.entity, declared_heading(newborn));
  for (const Value& entity : saver_.amendments.link_atoms(findings_)) know(entity, {});
  findings_.refuse_if_lacking();
  make_entities();
  findings_.refuse_if_lacking();
  for (const std::uint64_t number : connected) runtime_.entities.remember(*decoder_.entity(number));
  place_entities();
  saver_.amendments.link_definitions([&](Fingerprint one) { return dropped_.contains(one); }, findings_);
  for (const auto& [number, known] : known_) drop_definitions(*known.entity.as_entity());
  for (Entity* entity : destroyed_) runtime_.lifecycle.discard(*entity);
  values_.restore_all(saved_);
  findings_.refuse_if_lacking();
}

std::string SavedEntities::declared_heading(const Newborn& newborn) {
  Heading heading = saver_.encoder.heading(runtime_.shapes[newborn.entity.shape()]);
  for (const Newborn::Initial& location : newborn.initial) {
    if (location.value.is_entity()) heading.location = location.value.number();
  }
  std::string bytes;
  heading.write(bytes);
  return bytes;
}

void SavedEntities::know(const Value& entity, std::string heading) {
  known_[entity.number()] = {entity, entity.as_entity()->name->name, std::move(heading)};
  decoder_.add_entity(*entity.as_entity());
}

void SavedEntities::make_entities() {
  saved_.entities.each([&](const Row& row) {
    if (const auto known = known_.find(row.number); known != known_.end()) {
      known->second.has_row = true;
      if (row.value->empty()) return destroyed_.insert(known->second.entity.as_entity()), void();
      return reshape(known->second, read_start(row));
    }
    if (before_.contains(row.number) || row.value->empty()) return;
    const Heading heading = read_start(row);
    const auto [shape, lacking] = shape_of(heading.kinds, heading.aspects);
    Entity& entity = runtime_.lifecycle.make(*shape, row.number);
    for (const Atom* atom : lacking) values_.lack(*atom, entity);
    decoder_.add_entity(entity);
    if (heading.location != 0) placings_.push_back({heading.arrival, &entity, heading.location});
  });
  for (const auto& [number, was] : before_) {
    if (const auto known = known_.find(number); known == known_.end()) {
      findings_.remark("the files no longer declare these entities, so they are gone", was.name);
      saver_.unsaved.entities.erase(number);
    } else if (!known->second.has_row) {
      reshape(known->second, heading_of(was.heading));
    }
  }
  decoder_.sort_entities();
}

Heading SavedEntities::read_start(const Row& row) {
  ByteReader in(*row.value);
  const Heading heading = Heading::read(in);
  if (heading.is_connected) connected.push_back(row.number);
  for (std::uint64_t left = in.number(); left > 0; --left) dropped_.insert(in.word());
  return heading;
}

// With the kinds and aspects that are no longer there.
const std::pair<Shape*, std::vector<const Atom*>>& SavedEntities::shape_of(std::string_view kinds,
                                                                           std::string_view aspects) {
  auto& [shape, lacking] = shapes_[{kinds, aspects}];
  const auto atoms = [this, &lacking = lacking](std::string_view symbols, Atom::Role role) {
    std::vector<Atom*> found;
    for (ByteReader in(symbols); in.has_more();) {
      Atom& atom = saver_.symbols.atom(in.number());
      atom.role == role ? found.push_back(&atom) : lacking.push_back(&atom);
    }
    return found;
  };
  if (shape == nullptr) {
    shape = &runtime_.shapes.of_entity(atoms(kinds, Atom::Role::kind), atoms(aspects, Atom::Role::aspect));
  }
  return shapes_[{kinds, aspects}];
}

// A declared entity takes new kinds from its file, but keeps its aspects and its place.
void SavedEntities::reshape(Known& known, const Heading& saved) {
  Entity& entity = *known.entity.as_entity();
  const Heading was = heading_of(before_[entity.number].heading);
  const Heading is = known.heading.empty() ? was : heading_of(known.heading);
  const bool has_new_kinds = is.kinds != was.kinds && is.kinds != saved.kinds;
  if (has_new_kinds) {
    findings_.remark("the file has changed, and wins: it gives new kinds to", known.name);
    std::vector<Atom*>& old_kinds = values_.rekinded[&entity];
    for (ByteReader in(saved.kinds); in.has_more();) old_kinds.push_back(&saver_.symbols.atom(in.number()));
  }
  const auto& [shape, lacking] = shape_of(has_new_kinds ? is.kinds : saved.kinds, saved.aspects);
  for (const Atom* atom : lacking) {
    // An aspect that came with the declaration may go with it.
    if (std::ranges::count(shape_of({}, was.aspects).second, atom) == 0) values_.lack(*atom, entity);
  }
  if (is.aspects != was.aspects && shape->attached != runtime_.shapes[entity.shape].attached) {
    findings_.remark("these keep the aspects that they had; `attach` and `detach` change them", known.name);
  }
  runtime_.lifecycle.reshape(entity, *shape);

  const bool must_move = is_gone(saved.location) && saved.location == was.location;
  if (is.location != was.location && is.location != saved.location && !must_move) {
    findings_.remark("these stay where they were; `move` changes that", known.name);
  }
  const Placing placing =
      must_move ? Placing{0, &entity, is.location} : Placing{saved.arrival, &entity, saved.location};
  if (placing.holder != 0) placings_.push_back(placing);
}

bool SavedEntities::is_gone(std::uint64_t number) const {
  return before_.contains(number) && !known_.contains(number);
}

void SavedEntities::place_entities() {
  // Those with no arrival yet come last.
  std::ranges::sort(placings_, {},
                    [](const Placing& one) { return std::pair(one.arrival - 1, one.entity->number); });
  for (const auto& [arrival, entity, number] : placings_) {
    if (Entity* holder = decoder_.entity(number)) {
      world_.places.place(*entity, holder, arrival);
      continue;
    }
    if (!is_gone(number)) throw Damage(fmt::format("the entity #{} is missing", number));
    findings_.lack(fmt::format("the files no longer declare `{}`, which holds", before_[number].name),
                   values_.label_of(*entity));
  }
}

void SavedEntities::drop_definitions(const Entity& entity) {
  if (dropped_.empty()) return;
  for (const auto& [function, definition] : runtime_.table.personal(entity)) {
    if (!definition->is_dropped && dropped_.contains(fingerprint_of(*definition))) {
      runtime_.lifecycle.drop(*definition);
    }
  }
}

void SavedEntities::note_differences() {
  for (const auto& [number, known] : known_) {
    const auto was = before_.find(number);
    Heading heading = heading_of(known.heading);
    if (was != before_.end() && is_declared_alike(heading_of(was->second.heading), heading) &&
        was->second.heading.empty() == known.heading.empty()) {
      saver_.declared[number] = std::move(was->second);
      continue;
    }
    Declared& declared = saver_.declared[number] = {known.name};
    if (known.entity.is_entity()) {
      heading.arrival = heading.location != 0 ? world_.places.arrival(*known.entity.as_entity()) : 0;
      runtime_.changes.note(*known.entity.as_entity());
    }
    if (!known.heading.empty()) heading.write(declared.heading);
  }
  if (const std::string row = saver_.declared_row(); row != saved_.facts.find(declared_fact)) {
    saver_.unsaved.facts.put(declared_fact, row);
  }
  values_.note_differences();
}

}  // namespace ilk
