#include "atoms/linearize.hpp"

#include <algorithm>
#include <queue>
#include <unordered_map>
#include <unordered_set>

namespace ilk {

// Read backwards, last occurrences are first ones, and a second visit to an atom adds nothing.
std::vector<Atom*> last_occurrences(const std::vector<Atom*>& starts) {
  struct Visit {
    Atom* atom;
    bool parents_done;
  };
  std::vector<Visit> pending;
  pending.reserve(starts.size());
  for (Atom* start : starts) pending.push_back({start, false});

  std::vector<Atom*> order;
  std::unordered_set<Atom*> seen;
  while (!pending.empty()) {
    const Visit visit = pending.back();
    pending.pop_back();
    if (visit.parents_done) {
      order.push_back(visit.atom);
    } else if (seen.insert(visit.atom).second) {
      pending.push_back({visit.atom, true});
      for (Atom* parent : visit.atom->parents) pending.push_back({parent, false});
    }
  }
  std::ranges::reverse(order);
  return order;
}

std::vector<Atom*> first_free_order(const std::vector<Atom*>& wanted) {
  // A path may lead through atoms that are not wanted. They join the graph after the wanted ones, and go
  // as soon as they are free, unseen.
  std::vector<Atom*> nodes = wanted;
  std::unordered_map<Atom*, std::size_t> index_of;
  for (std::size_t i = 0; i < nodes.size(); ++i) index_of.emplace(nodes[i], i);
  std::vector<std::size_t> waiting_for(nodes.size());

  const auto each_link = [&](std::size_t from, auto visit) {
    const Atom& atom = *nodes[from];
    for (Atom* to : atom.parents) visit(to);
    for (Atom* to : atom.precedes) visit(to);
  };
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    each_link(i, [&](Atom* to) {
      const auto [entry, is_new] = index_of.emplace(to, nodes.size());
      if (is_new) {
        nodes.push_back(to);
        waiting_for.push_back(0);
      }
      ++waiting_for[entry->second];
    });
  }

  const auto goes_later = [&](std::size_t a, std::size_t b) {
    return std::pair(a < wanted.size(), a) > std::pair(b < wanted.size(), b);
  };
  std::priority_queue<std::size_t, std::vector<std::size_t>, decltype(goes_later)> free(goes_later);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (waiting_for[i] == 0) free.push(i);
  }
  std::vector<Atom*> order;
  while (!free.empty()) {
    const std::size_t next = free.top();
    free.pop();
    if (next < wanted.size()) order.push_back(nodes[next]);
    each_link(next, [&](Atom* to) {
      if (--waiting_for[index_of[to]] == 0) free.push(index_of[to]);
    });
  }
  return order;
}

std::vector<Atom*> honour_links(std::vector<Atom*> order) {
  const bool linked = std::ranges::any_of(order, [](const Atom* atom) { return !atom->precedes.empty(); });
  return linked ? first_free_order(order) : std::move(order);
}

}  // namespace ilk
