#include "atoms/hierarchy.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "atoms/error.hpp"
#include "atoms/linearize.hpp"

namespace ilk {
namespace {

bool lists(const AtomList& atoms, const Atom& atom) { return std::ranges::find(atoms, &atom) != atoms.end(); }

void refuse_cycle(Atom& from, std::string_view link, Atom& to) {
  const bool can_be_reached = !from.children.empty() || from.is_preceded || &from == &to;
  if (!can_be_reached) return;
  const std::vector<Atom*> back = Hierarchy::path(to, from);
  if (back.empty()) return;
  refuse("this would make a cycle: {} {} {}", from.name, link, Hierarchy::path_text(back));
}

}  // namespace

Hierarchy::Hierarchy() : any_(&intern("any")), entity_(&intern("entity")) {
  any_->role = entity_->role = Atom::Role::kind;
}

Atom& Hierarchy::intern(std::string_view name) {
  if (Atom* found = by_name_.find(name)) return *found;
  Atom& atom = add_unlisted(name);
  by_name_.add(atom);
  return atom;
}

Atom* Hierarchy::find(std::string_view name) const {
  Atom* found = by_name_.find(name);
  return found == nullptr || found->role == Atom::Role::unknown ? nullptr : found;
}

Atom& Hierarchy::add_unlisted(std::string_view name) {
  Atom& atom = atoms_.emplace_back();
  atom.name = name;
  atom.id = atoms_.size() - 1;
  return atom;
}

bool Hierarchy::add_parent(Atom& child, Atom& parent) {
  if (&child == any_ || &child == entity_) refuse("`{}` is a root, and can have no parent", child.name);
  if (&parent == any_ || lists(child.parents, parent)) return false;
  refuse_cycle(child, "is", parent);
  const auto* const first_kind = std::ranges::find_if_not(child.parents, &Atom::is_aspect);
  child.parents.insert(parent.is_aspect() ? first_kind : child.parents.end(), parent);
  parent.children.add(child);
  return true;
}

bool Hierarchy::add_precedence(Atom& earlier, Atom& later) {
  if (lists(earlier.precedes, later)) return false;
  refuse_cycle(earlier, "before", later);
  earlier.precedes.add(later);
  later.is_preceded = true;
  return true;
}

void Hierarchy::remove_parent(Atom& child, Atom& parent) {
  child.parents.remove(parent);
  parent.children.remove(child);
}

void Hierarchy::remove_precedence(Atom& earlier, Atom& later) { earlier.precedes.remove(later); }

void Hierarchy::forget_ancestries() {
  ancestries_.clear();
  aspect_order_.reset();
}

const Ancestry& Hierarchy::work_out_ancestry(Atom& atom) {
  if (atom.id >= ancestries_.size()) ancestries_.resize(atoms_.size());
  auto& cached = ancestries_[atom.id];
  cached = std::make_unique<Ancestry>(with_roots(honour_links(last_occurrences({&atom})), false));
  return *cached;
}

bool Hierarchy::is_a(const Atom& atom, const Atom& kind) {
  if (const Ancestry* known = known_ancestry(atom)) return known->contains(&kind);
  return &atom == &kind || &kind == any_ ||
         std::ranges::any_of(atom.parents, [&](Atom* parent) { return ancestry(*parent).contains(&kind); });
}

Ancestry Hierarchy::entity_ancestry(std::span<Atom* const> kinds, std::span<Atom* const> attached) {
  std::vector<Atom*> parents = last_occurrences({attached.begin(), attached.end()});
  if (parents.size() > 1) {
    std::ranges::sort(parents, {},
                      [&order = aspect_order()](Atom* aspect) { return order.place_of(aspect); });
  }
  parents.insert(parents.end(), kinds.begin(), kinds.end());
  return with_roots(honour_links(last_occurrences(parents)), true);
}

const Ancestry& Hierarchy::aspect_order() {
  if (!aspect_order_) {
    std::vector<Atom*> aspects;
    for (Atom& atom : atoms_) {
      if (atom.is_aspect()) aspects.push_back(&atom);
    }
    std::ranges::sort(aspects, {}, &Atom::name);
    aspect_order_ = std::make_unique<Ancestry>(first_free_order(aspects));
  }
  return *aspect_order_;
}

Ancestry Hierarchy::with_roots(std::vector<Atom*> order, bool is_entity) const {
  if (std::erase(order, entity_) > 0 || is_entity) order.push_back(entity_);
  std::erase(order, any_);
  order.push_back(any_);
  return Ancestry(std::move(order));
}

std::vector<Atom*> Hierarchy::path(Atom& earlier, Atom& later) {
  std::unordered_map<Atom*, Atom*> reached_from{{&earlier, nullptr}};
  std::vector<Atom*> queue{&earlier};
  for (std::size_t i = 0; i < queue.size() && !reached_from.contains(&later); ++i) {
    for (const auto* links : {&queue[i]->parents, &queue[i]->precedes}) {
      for (Atom* next : *links) {
        if (reached_from.emplace(next, queue[i]).second) queue.push_back(next);
      }
    }
  }
  std::vector<Atom*> steps;
  if (!reached_from.contains(&later)) return steps;
  for (Atom* step = &later; step != nullptr; step = reached_from[step]) steps.push_back(step);
  std::ranges::reverse(steps);
  return steps;
}

std::string Hierarchy::path_text(std::span<Atom* const> path) {
  std::string text = path.front()->name;
  for (std::size_t i = 1; i < path.size(); ++i) {
    text += fmt::format(" {} {}", lists(path[i - 1]->parents, *path[i]) ? "is" : "before", path[i]->name);
  }
  return text;
}

std::vector<Atom*> Hierarchy::descendants(const Atom& atom) {
  std::vector<Atom*> found = atom.children.to_vector();
  std::unordered_set<Atom*> seen(found.begin(), found.end());
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (Atom* child : found[i]->children) {
      if (seen.insert(child).second) found.push_back(child);
    }
  }
  return found;
}

}  // namespace ilk
