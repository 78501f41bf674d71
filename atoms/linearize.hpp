// The graph walks that put atoms in order. Each takes time in step with the links that it meets, however
// many diamonds they form, and none recurses.
#pragma once

#include <vector>

#include "atoms/atom.hpp"

namespace ilk {

// Depth first from each start in turn, left to right, keeping each atom's last occurrence.
[[nodiscard]] std::vector<Atom*> last_occurrences(const std::vector<Atom*>& starts);

// Again and again, the first of `wanted` that no remaining one must precede.
[[nodiscard]] std::vector<Atom*> first_free_order(const std::vector<Atom*>& wanted);

// The same, for a result of last_occurrences, which only a `before` link can disturb.
[[nodiscard]] std::vector<Atom*> honour_links(std::vector<Atom*> order);

}  // namespace ilk
