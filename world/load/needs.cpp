#include "world/load/needs.hpp"

#include "atoms/suggest.hpp"
#include "functions/value/show.hpp"

namespace ilk {
namespace {

// Each guess looks at every new name. Past this many, the wrong world is likelier than a rename.
constexpr std::size_t most_guesses = 200;

}  // namespace

void Needs::find_taken_names() {
  const Names& names = runtime_.names;
  for (std::size_t number = 0; number < symbols_.size(); ++number) {
    const Symbol symbol = symbols_[number];
    if (symbol.standing == Symbol::Standing::hidden || symbol.name.starts_with('_')) continue;
    const Atom* seen = names.find(symbol.name, names.top());
    if (seen == nullptr || names.owner(*seen) != names.top() || symbol.owner == ".") continue;
    if (const Atom* meant = symbols_.find(symbol); meant != nullptr && meant != seen) taken_.insert(meant);
  }
}

bool Needs::look_closer(Atom& atom, Atom::Role role, const Subject& subject) {
  if (fills(atom, role) && !taken_.contains(&atom)) return true;
  Evolver::Retired* retired = evolver_.retired(atom);
  if (retired == nullptr) {
    lack(atom, role, subject());
    return fills(atom, role);
  }
  if (!retired->is_declared) retired->role = std::max(retired->role, role);
  retired->is_in_use = true;
  plan_.note_grave(fmt::format("lets go what is saved of `{}`", atom.name), subject());
  return true;
}

void Needs::lack(Atom& atom, Atom::Role role, std::string subject, std::vector<Atom*> kinds) {
  const auto [place, is_new] = places_.try_emplace(&atom, lacks_.size());
  if (is_new) lacks_.push_back({&atom, role, std::move(kinds)});
  lacks_[place->second].subjects.add(std::move(subject));
}

// A name that is spelt much alike; or else the only new one of its sort.
std::string Needs::guess_new_name(const Lack& lack, std::span<const Atom* const> new_atoms) const {
  NearName near(lack.atom->name);
  std::vector<const Atom*> alike;
  for (const Atom* atom : new_atoms) {
    if (lack.role > Atom::Role::function ? atom->role != lack.role : atom->role == Atom::Role::entity)
      continue;
    near.consider(atom->name);
    const bool is_same_sort =
        lack.role == Atom::Role::entity
            ? Value(atom).is_entity() && runtime_.shapes[atom->entity->shape].kinds == lack.kinds
            : atom->role == lack.role;
    if (is_same_sort) alike.push_back(atom);
  }
  if (alike.size() > 1)
    std::erase_if(alike, [&](const Atom* atom) { return runtime_.table.field(*atom) == nullptr; });
  return !near.best().empty() ? near.best() : alike.size() == 1 ? alike.front()->name : "NEW_NAME";
}

std::vector<std::string> Needs::lacking_names() const {
  std::vector<std::string> names(lacks_.size());
  std::ranges::transform(lacks_, names.begin(), [](const Lack& lack) { return lack.atom->name; });
  return names;
}

void Needs::report() {
  std::vector<const Atom*> new_atoms;
  for (const Atom& atom : runtime_.hierarchy.atoms()) {
    if (!lacks_.empty() && atom.role > Atom::Role::key && symbols_.is_new(atom) &&
        runtime_.names.owner(atom) != Names::built_in)
      new_atoms.push_back(&atom);
  }
  for (const Lack& lack : lacks_) {
    const std::string& name = lack.atom->name;
    std::string what = fmt::format("the files no longer declare `{}`, which saved things need", name);
    const std::string guess =
        guess_new_name(lack, lacks_.size() > most_guesses ? std::span<const Atom* const>() : new_atoms);
    std::string remedy =
        fmt::format("To keep them, add `rename {0} to {1}`; to let them go, `retire {0}`", name, guess);
    if (taken_.contains(lack.atom)) {
      what = fmt::format("the files now declare `{}`, but saved things mean the one of `{}` by it", name,
                         symbols_.describe(*lack.atom).owner);
      remedy = fmt::format(
          "Choose another name; or, to make them yours, add `rename {0} to {0}`; to let them go, `retire "
          "{0}`",
          name);
    } else if (lack.atom->role > Atom::Role::key) {
      what = fmt::format("the files change the nature of `{}`, which saved things need", name);
    } else if (!symbols_.is_new(*lack.atom) && evolver_.was_renamed(symbols_.of(*lack.atom))) {
      const std::string_view former = replaced(name, evolver_.former_names());
      what = fmt::format("`{}` is renamed to `{}`, which the files do not declare", former, name);
      remedy = fmt::format("To keep them, make that `rename {} to {}`; to let them go, `retire {}`", former,
                           guess, name);
    }
    plan_.put_at_stake(what, lack.subjects.text(), remedy);
  }
  lacks_.clear();
  places_.clear();
}

std::string label_of(const Shapes& shapes, const Entity& entity) {
  const std::vector<Atom*>& kinds = shapes[entity.shape].kinds;
  const std::string name = to_source(&entity);
  return entity.name != nullptr || kinds.empty() ? name : fmt::format("{} ({})", name, kinds.front()->name);
}

}  // namespace ilk
