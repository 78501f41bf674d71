#include "world/load/lineage.hpp"

#include "functions/value/show.hpp"
#include "world/load/load_error.hpp"

namespace ilk {

Lineage::Lineage(Restoration& load) : load_(load) {
  for (Atom& atom : load.runtime.hierarchy.atoms()) {
    for (Atom* parent : atom.parents) links_.emplace_back(&atom, parent);
  }
}

void Lineage::compare() {
  Symbols& symbols = load_.symbols;
  for (ByteReader in(load_.saved.facts.find(lineage_fact)); in.has_more();) {
    const Atom& child = symbols.atom(in.number());
    const Link link{&symbols.atom(in.number()), in.number()};
    had_.emplace(&child, link);
    lost_[{symbols.of(child), symbols.of(*link.parent)}] = link.lost_at;
  }
  const bool is_known = !lost_.empty();
  for (const auto& [child, parent] : links_) {
    const SavedLink link{symbols.of(*child), symbols.of(*parent)};
    for (const std::uint64_t number : {link.first, link.second, std::uint64_t{0}}) put_number(row_, number);
    const auto before = lost_.extract(link);
    has_new_links_ |= is_known && (!before || before.mapped() != 0);
    if (before && before.mapped() != 0) returns_.insert(before.mapped());
  }
}

std::string Lineage::row(std::uint64_t next_number) const {
  std::string row = row_;
  for (const auto& [link, lost_at] : lost_) {
    for (const std::uint64_t number : {link.first, link.second, lost_at != 0 ? lost_at : next_number})
      put_number(row, number);
  }
  return row;
}

void Lineage::give_back_parents(Atom& lacking) {
  if (lacking.is_declared() || !lacking.parents.empty()) return;
  for (auto [link, end] = had_.equal_range(&lacking); link != end; ++link) {
    Atom& parent = *link->second.parent;
    if (link->second.lost_at != 0 || !Hierarchy::path(parent, lacking).empty()) continue;
    if (load_.runtime.hierarchy.add_parent(lacking, parent)) lent_.emplace_back(&lacking, &parent);
    give_back_parents(parent);
  }
}

void Lineage::orphan_again() {
  for (const auto& [child, parent] : lent_) Hierarchy::remove_parent(*child, *parent);
  if (!lent_.empty()) load_.runtime.hierarchy_changed();
}

// The part of an entity's ancestry that it has had, through these kinds and aspects.
Ancestry Lineage::earlier(const Ancestry& now, std::vector<Atom*> waiting, std::uint64_t number) const {
  const Hierarchy& hierarchy = load_.runtime.hierarchy;
  std::unordered_set<const Atom*> had{hierarchy.entity(), hierarchy.any()};
  while (!waiting.empty()) {
    const Atom* atom = waiting.back();
    waiting.pop_back();
    if (!had.insert(atom).second) continue;
    for (auto [link, end] = had_.equal_range(atom); link != end; ++link) {
      if (link->second.lost_at == 0 || number < link->second.lost_at) waiting.push_back(link->second.parent);
    }
  }
  std::vector<Atom*> order = now.order();
  std::erase_if(order, [&](const Atom* atom) { return !had.contains(atom); });
  return Ancestry(std::move(order));
}

void Lineage::run_started(const Former& former, const std::function<bool(const Entity&)>& has_lived) {
  if (!has_new_links_ && former.empty()) return;
  Runtime& runtime = load_.runtime;
  std::deque<Ancestry> ancestries;
  std::vector<Widened> widened;
  for (const Shape* shape : runtime.shapes.descending_from(*runtime.hierarchy.entity())) {
    std::vector<Atom*> parents = shape->kinds;
    parents.insert(parents.end(), shape->attached.begin(), shape->attached.end());
    // Members differ only in which of the links that are back they are older than.
    std::map<std::uint64_t, const Ancestry*> by_age;
    for (const Entity* member : shape->members) {
      const auto own = former.find(member);
      if ((own == former.end() && !has_new_links_) || !has_lived(*member)) continue;
      const auto later_loss = returns_.upper_bound(member->number);
      const Ancestry* alone = nullptr;
      const Ancestry*& had =
          own != former.end() ? alone : by_age[later_loss != returns_.end() ? *later_loss : 0];
      if (had == nullptr)
        had = &ancestries.emplace_back(
            earlier(*shape->ancestry, own != former.end() ? own->second : parents, member->number));
      if (had->order().size() < shape->ancestry->order().size()) widened.push_back({member, had});
    }
  }
  for (const Widened& one : oldest_first(std::move(widened))) {
    const Outcome outcome = runtime.transact({}, [&] {
      if (one.entity.is_entity()) runtime.lifecycle.run_started(one.entity, one.before);
      return true;
    });
    if (!outcome)
      throw LoadError(
          fmt::format("error: {} (in `attached` for {})\n", outcome.summary(), brief(one.entity)));
  }
}

}  // namespace ilk
