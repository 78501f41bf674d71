#include "functions/table/names.hpp"

#include <algorithm>

#include "atoms/suggest.hpp"
#include "functions/syntax/names_in_code.hpp"

namespace ilk {

Names::Names(Hierarchy& hierarchy, Entities& entities) : hierarchy_(hierarchy), entities_(entities) {
  packages_.push_back({"built-in"});
}

PackageId Names::add_package(std::string name, const std::vector<PackageId>& direct_uses) {
  std::vector<PackageId> uses = direct_uses;
  for (const PackageId used : direct_uses) std::ranges::copy(packages_[used].uses, std::back_inserter(uses));
  std::ranges::sort(uses);
  uses.erase(std::unique(uses.begin(), uses.end()), uses.end());
  packages_.push_back({std::move(name), std::move(uses)});
  return top();
}

Atom& Names::add_yielding(std::string_view name) {
  if (const auto found = yielding_.find(name); found != yielding_.end()) return *found->second.front();
  Atom& atom = add_displaced(name);
  set_owns(built_in, atom, true);
  return atom;
}

Atom& Names::add_displaced(std::string_view name) {
  Atom& atom = hierarchy_.add_unlisted(name);
  yielding_[atom.name].push_back(&atom);
  return atom;
}

std::vector<Atom*> Names::meanings(std::string_view name) const {
  std::vector<Atom*> found;
  if (Atom* listed = hierarchy_.find(name)) found.push_back(listed);
  if (const auto yielding = yielding_.find(name); yielding != yielding_.end()) {
    std::copy_if(yielding->second.rbegin(), yielding->second.rend(), std::back_inserter(found),
                 [](const Atom* atom) { return atom->role != Atom::Role::unknown; });
  }
  return found;
}

Atom* Names::find(std::string_view name, PackageId from) const {
  if (!yielding_.contains(name)) return hierarchy_.find(name);
  const std::vector<Atom*> all = meanings(name);
  for (Atom* atom : all) {
    const auto claims = [&](PackageId package) { return owns(package, *atom); };
    if (claims(from) || std::ranges::any_of(packages_[from].uses, claims)) return atom;
  }
  return all.empty() ? nullptr : all.back();
}

std::optional<PackageId> Names::owner(const Atom& atom) const {
  for (PackageId package = 0; package <= top(); ++package) {
    if (owns(package, atom)) return package;
  }
  return atom.role > Atom::Role::key ? std::optional(built_in) : std::nullopt;
}

Atom& Names::built_in_atom(std::string_view name) {
  Atom* known = find(name, built_in);
  return known != nullptr ? *known : hierarchy_.intern(name);
}

Value Names::value_of(std::string_view name, PackageId from) const {
  if (!name.starts_with('#')) return find(name, from);
  return entities_.find(number_in(name));
}

std::string Names::hint(std::string_view name, Atom::Role least_role,
                        std::span<const std::string_view> others) const {
  NearName near(name);
  for (const std::string_view other : others) near.consider(other);
  for (const Atom& atom : hierarchy_.atoms()) {
    if (atom.role >= least_role) near.consider(atom.name);
  }
  return near.hint();
}

bool Names::owns(PackageId package, const Atom& atom) const {
  const auto& owned = packages_[package].owns;
  return atom.id < owned.size() && owned[atom.id];
}

void Names::set_owns(PackageId package, const Atom& atom, bool owned) {
  auto& flags = packages_[package].owns;
  if (atom.id >= flags.size()) flags.resize(atom.id + 1);
  flags[atom.id] = owned;
}

void Names::set_origin(const Atom& atom, Origin origin) {
  if (atom.id >= origins_.size()) origins_.resize(atom.id + 1);
  origins_[atom.id] = origin;
}

void Names::note_link(const Atom& child, const Atom& parent, PackageId package) {
  if (package != top() || package == built_in) links_.emplace(&child, &parent, package);
}

bool Names::knows_as(PackageId package, const Atom& atom, const Atom& ancestor) const {
  std::vector<const Atom*> reached{&atom};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (reached[i] == &ancestor) return true;
    for (const Atom* parent : reached[i]->parents) {
      const auto says_so = [&, child = reached[i]](PackageId one) {
        return links_.contains({child, parent, one});
      };
      const bool is_known = package == top() || says_so(package) || says_so(built_in) ||
                            std::ranges::any_of(packages_[package].uses, says_so);
      if (is_known && std::ranges::count(reached, parent) == 0) reached.push_back(parent);
    }
  }
  return false;
}

void Names::sort_in_file_order(std::vector<Atom*>& atoms) const {
  std::ranges::sort(atoms, {},
                    [this](const Atom* atom) { return std::pair(origin(*atom).package, origin(*atom).at); });
}

}  // namespace ilk
