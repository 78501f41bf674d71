// The manual's rules for ancestry, done the slow and literal way, to hold the real ones against.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace ilk::testing {

struct PlainHierarchy {
  using NameList = std::vector<std::string>;

  std::map<std::string, NameList> parents;  // as listed
  std::map<std::string, NameList> before;
  std::set<std::string> aspects;

  bool must_precede(const std::string& a, const std::string& b) {
    NameList reached{a};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const std::string from = reached[i];
      for (const NameList* links : {&parents[from], &before[from]}) {
        for (const std::string& next : *links) {
          if (next == b) return true;
          if (std::ranges::count(reached, next) == 0) reached.push_back(next);
        }
      }
    }
    return false;
  }

  NameList first_free_order(NameList remaining) {
    NameList order;
    while (!remaining.empty()) {
      const auto free = std::ranges::find_if(remaining, [&](const std::string& atom) {
        return std::ranges::none_of(remaining,
                                    [&](const std::string& other) { return must_precede(other, atom); });
      });
      order.push_back(*free);
      remaining.erase(free);
    }
    return order;
  }

  void depth_first(const std::string& atom, NameList& order) {
    std::erase(order, atom);
    order.push_back(atom);
    NameList listed = parents[atom];
    std::ranges::stable_partition(listed,
                                  [&](const std::string& parent) { return aspects.contains(parent); });
    for (const std::string& parent : listed) depth_first(parent, order);
  }

  NameList ancestry(const std::string& atom) {
    NameList order;
    depth_first(atom, order);
    order = first_free_order(order);
    order.emplace_back("any");
    return order;
  }

  // Without the entity itself.
  NameList ancestry(const NameList& kinds, const std::set<std::string>& attached) {
    NameList with_ancestors;
    for (const std::string& aspect : attached) depth_first(aspect, with_ancestors);
    NameList order;
    for (const std::string& aspect : first_free_order({aspects.begin(), aspects.end()})) {
      if (std::ranges::count(with_ancestors, aspect) > 0) depth_first(aspect, order);
    }
    for (const std::string& kind : kinds) depth_first(kind, order);
    order = first_free_order(order);
    order.insert(order.end(), {"entity", "any"});
    return order;
  }
};

}  // namespace ilk::testing
