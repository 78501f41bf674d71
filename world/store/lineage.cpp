#include "world/store/lineage.hpp"

#include <unordered_set>

#include "world/store/bytes.hpp"

namespace ilk {

std::string lineage_row(Hierarchy& hierarchy) {
  std::string row;
  for (const Atom& atom : hierarchy.atoms()) {
    if (atom.parents.empty()) continue;
    put_text(row, atom.name);
    put_number(row, atom.parents.size());
    for (const Atom* parent : atom.parents) put_text(row, parent->name);
  }
  return row;
}

Lineage::Lineage(std::string_view row) {
  for (ByteReader in(row); in.has_more();) {
    std::vector<std::string_view>& parents = parents_[in.text()];
    for (std::uint64_t left = in.number(); left > 0; --left) parents.push_back(in.text());
  }
}

Ancestry Lineage::earlier(const Ancestry& now, std::span<Atom* const> kinds,
                          std::span<Atom* const> aspects) const {
  std::vector<std::string_view> waiting{"entity", "any"};
  for (const auto atoms : {kinds, aspects}) {
    for (const Atom* atom : atoms) waiting.emplace_back(atom->name);
  }
  std::unordered_set<std::string_view> had;
  while (!waiting.empty()) {
    const std::string_view name = waiting.back();
    waiting.pop_back();
    const auto parents = parents_.find(name);
    if (had.insert(name).second && parents != parents_.end()) {
      waiting.insert(waiting.end(), parents->second.begin(), parents->second.end());
    }
  }
  std::vector<Atom*> order = now.order();
  std::erase_if(order, [&](const Atom* atom) { return !had.contains(atom->name); });
  return Ancestry(std::move(order));
}

}  // namespace ilk
