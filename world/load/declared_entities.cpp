// The SavedEntities that the files declare, or did: which is which, and what an edit does to each.
#include "functions/value/show.hpp"
#include "world/load/saved_entities.hpp"

namespace ilk {
namespace {

bool lists(const std::vector<Atom*>& atoms, const Atom* atom) { return std::ranges::count(atoms, atom) > 0; }

}  // namespace

void SavedEntities::find_numbers(const std::map<std::string, std::uint64_t>& of_console) {
  // What the console or a builder made, the files may now declare.
  std::map<std::uint64_t, std::pair<Atom*, std::string_view>> adopted;
  for (const auto& [name, number] : of_console) {
    Atom& atom = runtime_.hierarchy.intern(name);
    if (atom.role == Atom::Role::entity || load_.evolver.retired(atom) != nullptr)
      adopted[number] = {&atom, {}};
  }
  for (const auto& [tag, atom] : load_.evolver.built_tags()) {
    if (!lives_.contains(Built::number_in_tag(tag))) adopted[Built::number_in_tag(tag)] = {atom, tag};
  }
  for (const auto& [number, one] : adopted) {
    if (one.second.empty()) lives_[number] = {.declared = {.is_destroyed = true}, .name = one.first};
  }
  load_.saved.entities.each([&](const Row& row) {
    // In another store that number is another entity's, whose row does not have the tag.
    if (const auto one = adopted.find(row.number);
        one != adopted.end() && row.value->find(one->second.second) != std::string_view::npos)
      lives_[row.number] = {.name = one->second.first};
    if (const auto life = lives_.find(row.number); life != lives_.end()) life->second.row = row.value;
  });

  for (auto one = lives_.begin(); one != lives_.end();) {
    auto& [number, life] = *one;
    const bool is_renamed = life.name != nullptr || load_.evolver.was_renamed(life.declared.symbol);
    Atom* name = life.name != nullptr ? life.name : load_.symbols.find(load_.symbols[life.declared.symbol]);
    if (name != nullptr && name->role == Atom::Role::entity) {
      if (life.is_destroyed() && load_.evolver.retired(*name) != nullptr) {
        load_.saver.unsaved.entities.erase(number);
        one = lives_.erase(one);
        continue;
      }
      // A `rename` may give it the name of another, which then counts as no longer declared.
      if (std::uint64_t& chosen = numbers_[name]; chosen == 0 || is_renamed) chosen = number;
    }
    ++one;
  }
}

std::uint64_t SavedEntities::number_of(const Atom& name) const {
  const auto found = numbers_.find(&name);
  return found != numbers_.end() ? found->second : 0;
}

std::pair<std::size_t, std::size_t> SavedEntities::count_missing() const {
  std::pair<std::size_t, std::size_t> counts;
  for (const auto& [number, life] : lives_) {
    if (life.declared.is_absent) continue;
    const Atom& name = life.name != nullptr ? *life.name : load_.symbols.atom(life.declared.symbol);
    ++counts.first;
    counts.second += name.role != Atom::Role::entity && load_.evolver.retired(name) == nullptr ? 1 : 0;
  }
  return counts;
}

void SavedEntities::resume(Life& life) {
  Entity& entity = *life.entity.as_entity();
  const Declared& declared = life.declared;
  life.base = declared.heading.empty() ? life.in_files : standing_of(declared.heading);
  life.untouched = life.base;
  if (life.is_destroyed()) return destroyed_.push_back(&entity);
  if (declared.is_absent) load_.plan.note("brings back, as they were", life.name->name);

  const Standing said = declared.said.empty() ? life.base : standing_of(declared.said);
  Standing now = life.base;
  if (life.row) {
    const Heading heading = read_start(entity.number, *life.row);
    now = standing_of(heading);
    if (heading.has_declared_shape)
      std::tie(now.kinds, now.aspects) = std::tie(life.base.kinds, life.base.aspects);
    if (heading.has_declared_location) now.location = life.base.location;
    if (declared.heading.empty() && now.location == life.base.location) life.base.arrival = now.arrival;
  }
  if (load_.evolver.retired(*life.name) != nullptr) {
    retired_.insert(&entity);
    restarts.push_back({life.entity, life.in_files});
    life.begins = true;
  } else {
    const std::vector<Atom*> kinds_before = now.kinds;
    take_kinds_and_aspects(life, now, said);
    take_place(life, now, said);
    const auto name = [&] { return life.name->name; };
    require_shape(now, name);
    // Its file has the same word as before, and that has come to mean another kind.
    for (Atom* kind : kinds_before) {
      if (life.row && !lists(now.kinds, kind))
        load_.needs.require(*kind, std::min(kind->role, Atom::Role::key), name);
    }
  }
  runtime_.lifecycle.reshape(entity, shape_of(now));
  if (now.location != 0) placings_.push_back({now.arrival, &entity, now.location});
}

// It takes new kinds from its file, unless play has changed them. It keeps its aspects, but for one that came
// with its declaration and has left the files: that comes back with them, or another in its place.
void SavedEntities::take_kinds_and_aspects(Life& life, Standing& now, const Standing& said) {
  const Standing& file = life.in_files;
  const Standing before = now;
  std::vector<Atom*> lost = load_.symbols.atoms(life.declared.lost);
  if (file.kinds != life.base.kinds && now.kinds == life.base.kinds) {
    load_.plan.note("gives new kinds to", life.name->name);
    std::ranges::copy(now.kinds, std::back_inserter(lost));
    now.kinds = life.base.kinds = file.kinds;
  } else if (file.kinds != said.kinds && file.kinds != now.kinds) {
    load_.plan.note("these keep the kinds that play gave them; `become` changes that", life.name->name);
  }

  bool has_lost_aspect = false;
  for (Atom* aspect : before.aspects) {
    if (aspect->is_aspect() || !lists(life.base.aspects, aspect) || load_.evolver.retired(*aspect) != nullptr)
      continue;
    std::erase(now.aspects, aspect);
    std::erase(life.base.aspects, aspect);
    lost.push_back(aspect);
    has_lost_aspect = true;
  }
  for (Atom* aspect : file.aspects) {
    if (!lists(lost, aspect) && (!has_lost_aspect || lists(said.aspects, aspect))) continue;
    for (std::vector<Atom*>* aspects : {&now.aspects, &life.base.aspects}) {
      if (!lists(*aspects, aspect))
        aspects->insert(std::ranges::lower_bound(*aspects, aspect->id, {}, &Atom::id), aspect);
    }
  }
  if (file.aspects != said.aspects && file.aspects != now.aspects)
    load_.plan.note("these keep the aspects that they had; `attach` and `detach` change them",
                    life.name->name);

  if (now.kinds != before.kinds || now.aspects != before.aspects) {
    std::vector<Atom*>& had = former[life.entity.as_entity()] = lost;
    for (const auto* atoms : {&before.kinds, &before.aspects})
      had.insert(had.end(), atoms->begin(), atoms->end());
  }
  life.declared.lost.clear();
  for (const Atom* atom : lost) {
    if (!lists(now.kinds, atom) && !lists(now.aspects, atom))
      put_number(life.declared.lost, load_.symbols.of(*atom));
  }
  std::tie(life.untouched.kinds, life.untouched.aspects) = std::tie(life.base.kinds, life.base.aspects);
}

// It keeps its place. But while the files lack that, one that play has not moved stands where they say.
void SavedEntities::take_place(Life& life, Standing& now, const Standing& said) {
  using Place = std::pair<std::uint64_t, std::uint64_t>;
  const Standing& base = life.base;
  const auto within = [&](std::uint64_t holder) { return Place(holder, holder != 0 ? base.arrival : 0); };
  const auto holder = lives_.find(base.location);
  const Place was = within(life.declared.is_displaced ? said.location : base.location);
  life.declared.is_displaced =
      base.location != 0 && (holder == lives_.end() || !holder->second.entity.is_entity());
  const Place is = within(life.declared.is_displaced ? life.in_files.location : base.location);

  std::tie(life.untouched.location, life.untouched.arrival) = is;
  if (!life.row || Place(now.location, now.arrival) == was) std::tie(now.location, now.arrival) = is;
  if (life.in_files.location != said.location && life.in_files.location != now.location)
    load_.plan.note("these stay where they were; `move` changes that", life.name->name);
}

void SavedEntities::do_without(std::uint64_t number, Life& life, bool keeps_built) {
  if (life.name == nullptr) life.name = &load_.symbols.atom(life.declared.symbol);
  Evolver::Retired* retired = load_.evolver.retired(*life.name);
  if (life.is_destroyed()) {
    load_.saver.unsaved.entities.erase(number);
    life.declared.is_destroyed = true;
  } else if (retired != nullptr) {
    // It is there until the migrations have read it.
    const Standing now =
        life.row ? standing_of(read_start(number, *life.row)) : standing_of(life.declared.heading);
    Entity& entity = runtime_.lifecycle.make(shape_of(now), number);
    load_.decoder.add_entity(entity);
    if (now.location != 0) placings_.push_back({now.arrival, &entity, now.location});
    retired_.insert(&entity);
    retired->is_in_use = true;
    leaving.emplace_back(&entity);
    if (!retired->is_declared) {
      retired->role = Atom::Role::entity;
      entity.name = life.name;
      std::tie(life.name->entity, life.name->entity_number) = std::pair(&entity, number);
    }
    if (life.row) load_.plan.note_grave("lets go the entities", life.name->name);
  } else if (keeps_built && life.row &&
             life.row->find(Built::start_of_tag(number)) != std::string_view::npos) {
    restore_undeclared(number, *life.row, nullptr);
  } else if (!life.row && !life.declared.is_absent) {
    load_.plan.note("sets aside these entities, which are untouched and no longer declared", life.name->name);
  }
  life.declared.is_absent = true;
}

bool SavedEntities::lack_if_absent(std::uint64_t number, const Needs::Subject& subject) {
  const auto found = lives_.find(number);
  if (found == lives_.end() || found->second.entity.is_entity() || found->second.is_destroyed()) return false;
  Life& life = found->second;
  if (life.name->role == Atom::Role::entity) {
    load_.plan.put_at_stake(
        fmt::format("a `rename` gives the name `{}` to two saved entities", life.name->name), subject(),
        "First give the other one a `rename` of its own, or `retire` it");
  } else {
    load_.needs.lack(
        *life.name, Atom::Role::entity, subject(),
        life.declared.heading.empty() ? std::vector<Atom*>() : standing_of(life.declared.heading).kinds);
  }
  return true;
}

std::string SavedEntities::text_of_call(const Atom& function, Args arguments) const {
  std::vector<Value> shown(arguments.begin(), arguments.end());
  for (Value& argument : shown) {
    const auto life =
        argument.tag() == Tag::entity && argument.is_nil() ? lives_.find(argument.number()) : lives_.end();
    if (life != lives_.end()) argument = Value::reference(life->second.name, 0);
  }
  return call_text(function, shown);
}

std::vector<Atom*> SavedEntities::declared_kinds(const Entity& entity) const {
  const auto found = lives_.find(entity.number);
  return found != lives_.end() ? found->second.in_files.kinds : std::vector<Atom*>();
}

// Gives its row of `declared`.
std::string SavedEntities::remember(std::uint64_t number, Life& life) {
  Declared declared = life.begins ? Declared() : life.declared;
  if (life.begins) {
    life.base = life.in_files;
    if (life.entity.is_entity() && life.base.location != 0)
      life.base.arrival = load_.world.places.arrival(*life.entity.as_entity());
    life.untouched = life.base;
  }
  declared.symbol = load_.symbols.of(*life.name);
  declared.is_absent = declared.is_destroyed = false;
  declared.heading = heading_of(life.base);
  life.in_files.arrival = life.base.arrival;
  declared.said = heading_of(life.in_files);
  if (declared.said == declared.heading) declared.said.clear();
  load_.saver.untouched[number] = heading_of(life.untouched);
  return declared.row();
}

bool SavedEntities::needs_new_row(std::uint64_t number, const Life& life, const std::string& declared) const {
  if (!life.entity.is_entity()) return !life.row || !life.row->empty();
  return life.row && (declared != life.declared.row() || dropped_.contains(number));
}

void SavedEntities::remember() {
  Rows& rows = load_.saver.program.declared;
  for (auto& [number, life] : lives_) {
    if (life.entity.tag() != Tag::entity) {
      // One that is retired is forgotten, and so is one whose name another has taken.
      if (load_.evolver.retired(*life.name) == nullptr && life.name->role != Atom::Role::entity)
        rows.put(number, life.declared.row());
      continue;
    }
    const std::string row = life.begins ? "" : remember(number, life);
    if (!life.begins) rows.put(number, row);
    if (life.begins || needs_new_row(number, life, row)) unfinished_.insert(unfinished_.end(), number);
  }
}

Rows SavedEntities::finish() {
  Rows rows;
  for (const std::uint64_t number : unfinished_) {
    Life& life = lives_.at(number);
    const std::string row = remember(number, life);
    rows.put(number, row);
    if (!needs_new_row(number, life, row)) continue;
    life.entity.is_entity() ? runtime_.changes.note(*life.entity.as_entity())
                            : runtime_.changes.note_destroyed(number);
  }
  return rows;
}

}  // namespace ilk
