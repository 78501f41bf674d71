#include "world/store/restore.hpp"

#include <unordered_set>

#include "world/store/saved_values.hpp"

namespace ilk {
namespace {

class Restorer {
 public:
  Restorer(Restored& result, const Image& saved)
      : result_(result),
        saved_(saved),
        world_(*result.world),
        runtime_(world_.runtime),
        saver_(*result.saver),
        decoder_(runtime_, saver_.symbols),
        values_(world_, saver_, decoder_, findings_) {}

  void run(LoadOptions files) {
    read_facts();
    std::unordered_map<std::string_view, std::uint64_t> numbers;
    for (const auto& [number, entity] : before_) numbers.emplace(entity.name, number);
    const bool is_first_start = saved_.facts.size() == 0;
    if (!is_first_start) {
      files.saved_number = [&](std::string_view name) {
        return numbers.contains(name) ? numbers.at(name) : 0;
      };
    }
    Loaded loaded = link_world(world_, files);
    refuse_errors(loaded);
    if (!is_first_start) set_aside_export(loaded);

    const Limits limits = std::exchange(runtime_.budget.limits, Limits::none());
    const Outcome outcome = runtime_.transact({}, [&] {
      apply_saved_state(loaded.newborns);
      return true;
    });
    if (!outcome) throw LoadError(fmt::format("error: the saved state does not fit: {}\n", outcome.message));
    runtime_.budget.limits = limits;

    saver_.watch();
    std::erase_if(loaded.newborns, [&](const Newborn& one) { return before_.contains(one.entity.number()); });
    begin_world(world_, loaded);
    refuse_errors(loaded);
    note_differences();
    result_.paths = std::move(loaded.paths);
    result_.remarks = findings_.remarks();
  }

 private:
  // An entity as the files or the console declare it now.
  struct Known {
    Value entity;
    std::string name;
    std::string heading;  // with no arrival; empty if the console declared it
    bool has_row = false;
  };
  struct Placing {
    std::uint64_t arrival;
    Entity* entity;
    std::uint64_t holder;
  };

  static Heading heading_of(std::string_view bytes) {
    ByteReader in(bytes);
    return bytes.empty() ? Heading() : Heading::read(in);
  }

  void refuse_errors(const Loaded& loaded) const {
    if (loaded.diagnostics.has_errors()) throw LoadError(loaded.diagnostics.errors(runtime_.sources));
  }

  // An export's state is taken up once, at the first start; after that the store's is the later.
  void set_aside_export(Loaded& loaded) const {
    const std::optional<SavedState> exported = std::exchange(loaded.saved, std::nullopt);
    const auto is_foreign = [&](const Newborn& one) {
      return !before_.contains(one.entity.number()) &&
             exported->number_of(one.entity.as_entity()->name->name) != 0;
    };
    if (exported && std::ranges::any_of(loaded.newborns, is_foreign)) {
      throw LoadError("error: this export has a saved state of its own, and needs a new state folder\n");
    }
  }

  void read_facts() {
    before_ = std::exchange(saver_.declared, {});
    saved_.facts.each([&](const Row& row) {
      ByteReader in(*row.value);
      if (row.name == clock_fact) {
        world_.clock.restore(static_cast<WorldTime>(in.number()));
        runtime_.entities.skip_numbers_below(in.number());
      }
      if (row.name == declared_fact) declared_row_ = *row.value;
      while (row.name == declared_fact && in.has_more()) {
        const std::string_view name = in.text();
        Declared& entity = before_[in.number()];
        entity = {std::string(name), std::string(in.text())};
      }
    });
  }

  void apply_saved_state(std::span<const Newborn> from_files) {
    for (const Newborn& newborn : from_files) know(newborn.entity, declared_heading(newborn));
    for (const Value& entity : saver_.amendments.link_atoms(findings_)) know(entity, {});
    findings_.refuse_if_lacking();
    make_entities();
    findings_.refuse_if_lacking();
    for (const std::uint64_t number : result_.connected) runtime_.entities.remember(*decoder_.entity(number));
    place_entities();
    saver_.amendments.link_definitions([&](Fingerprint one) { return dropped_.contains(one); }, findings_);
    for (const auto& [number, known] : known_) drop_definitions(*known.entity.as_entity());
    for (Entity* entity : destroyed_) runtime_.lifecycle.discard(*entity);
    restore_values();
    findings_.refuse_if_lacking();
  }

  std::string declared_heading(const Newborn& newborn) {
    Heading heading = saver_.encoder.heading(runtime_.shapes[newborn.entity.shape()]);
    for (const Newborn::Initial& location : newborn.initial) {
      if (location.value.is_entity()) heading.location = location.value.number();
    }
    std::string bytes;
    heading.write(bytes);
    return bytes;
  }

  void know(const Value& entity, std::string heading) {
    known_[entity.number()] = {entity, entity.as_entity()->name->name, std::move(heading)};
    decoder_.add_entity(*entity.as_entity());
  }

  void make_entities() {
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

  Heading read_start(const Row& row) {
    ByteReader in(*row.value);
    const Heading heading = Heading::read(in);
    if (heading.is_connected) result_.connected.push_back(row.number);
    for (std::uint64_t left = in.number(); left > 0; --left) dropped_.insert(in.word());
    return heading;
  }

  // With the kinds and aspects that are no longer there.
  const std::pair<Shape*, std::vector<const Atom*>>& shape_of(std::string_view kinds,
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
  void reshape(Known& known, const Heading& saved) {
    Entity& entity = *known.entity.as_entity();
    const Heading was = heading_of(before_[entity.number].heading);
    const Heading is = known.heading.empty() ? was : heading_of(known.heading);
    const bool has_new_kinds = is.kinds != was.kinds && is.kinds != saved.kinds;
    if (has_new_kinds) {
      findings_.remark("the file has changed, and wins: it gives new kinds to", known.name);
      values_.rekinded.insert(&entity);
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

  [[nodiscard]] bool is_gone(std::uint64_t number) const {
    return before_.contains(number) && !known_.contains(number);
  }

  void place_entities() {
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

  void drop_definitions(const Entity& entity) {
    if (dropped_.empty()) return;
    for (const auto& [function, definition] : runtime_.table.personal(entity)) {
      if (!definition->is_dropped && dropped_.contains(fingerprint_of(*definition))) {
        runtime_.lifecycle.drop(*definition);
      }
    }
  }

  void restore_values() {
    saved_.entities.each([&](const Row& row) {
      Entity* entity = decoder_.entity(row.number);
      if (entity == nullptr) return;
      ByteReader in(*row.value);
      static_cast<void>(Heading::read(in));
      for (std::uint64_t left = in.number(); left > 0; --left) in.word();
      values_.restore_entity(*entity, in);
    });
    saved_.tuples.each([&](const Row& row) { values_.restore_tuple(row); });
    saved_.timers.each([&](const Row& row) { values_.restore_timer(row); });
  }

  // Lists for saving whatever is no longer as the image has it.
  void note_differences() {
    for (auto& [number, known] : known_) {
      const auto was = before_.find(number);
      Heading heading = heading_of(known.heading);
      if (was != before_.end() && is_declared_alike(heading_of(was->second.heading), heading) &&
          was->second.heading.empty() == known.heading.empty()) {
        saver_.declared[number] = std::move(was->second);
        continue;
      }
      Declared& declared = saver_.declared[number] = {known.name};
      if (known.entity.is_entity()) {
        const Entity& entity = *known.entity.as_entity();
        heading.arrival = heading.location != 0 ? world_.places.arrival(entity) : 0;
        values_.altered.push_back(known.entity);
      }
      if (!known.heading.empty()) heading.write(declared.heading);
    }
    if (const std::string row = saver_.declared_row(); row != declared_row_) {
      saver_.unsaved.facts.put(declared_fact, row);
    }
    for (const auto* list : {&values_.altered, &saver_.amendments.disturbed}) {
      for (const Value& one : *list) {
        if (one.is_entity()) runtime_.changes.note(*one.as_entity());
      }
    }
    for (const auto& [function, arguments] : values_.altered_tuples)
      runtime_.changes.note_tuple(*function, arguments);
  }

  static bool is_declared_alike(const Heading& a, const Heading& b) {
    return a.kinds == b.kinds && a.aspects == b.aspects && a.location == b.location;
  }

  Restored& result_;
  const Image& saved_;
  World& world_;
  Runtime& runtime_;
  Saver& saver_;
  Findings findings_;
  Decoder decoder_;
  SavedValues values_;

  DeclaredByNumber before_;
  std::string_view declared_row_;
  std::unordered_map<std::uint64_t, Known> known_;
  std::map<std::pair<std::string_view, std::string_view>, std::pair<Shape*, std::vector<const Atom*>>>
      shapes_;
  std::vector<Placing> placings_;
  std::unordered_set<Entity*> destroyed_;
  std::unordered_set<Fingerprint> dropped_;
};

}  // namespace

Restored restore_world(Host& host, LoadOptions files, const Image& saved,
                       const std::function<void(World&)>& prepare) {
  Restored result{std::make_unique<World>(host)};
  if (prepare) prepare(*result.world);
  result.saver = std::make_unique<Saver>(*result.world, saved);
  Restorer(result, saved).run(std::move(files));
  return result;
}

}  // namespace ilk
