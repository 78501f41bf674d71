#include "functions/table/candidates.hpp"

#include <algorithm>

namespace ilk {

std::optional<Candidates::Run> Candidates::under(const Atom& atom) {
  if (sorted_count_ != listed_.size()) sort();
  const Run run = std::ranges::equal_range(listed_, atom.id, {}, &Listed::atom);
  if (run.empty()) return std::nullopt;
  return run.first(run.size() - (run.back().definition == no_definition ? 1 : 0));
}

// An atom is left with one mention at most, after its definitions.
void Candidates::sort() {
  const auto added = listed_.begin() + static_cast<std::ptrdiff_t>(sorted_count_);
  std::stable_sort(added, listed_.end());
  std::inplace_merge(listed_.begin(), added, listed_.end());
  listed_.erase(std::unique(listed_.begin(), listed_.end()), listed_.end());
  if (sorted_count_ == 0) listed_.shrink_to_fit();
  sorted_count_ = listed_.size();
}

}  // namespace ilk
