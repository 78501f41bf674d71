// Who the outermost transaction is for, and what it does, for whoever keeps a history of them.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "atoms/atom.hpp"

namespace ilk {

// A part of the journal: what one call of a system changed, or a batch of calls that each changed only the
// fields of one entity.
struct Stretch {
  std::size_t end;
  bool is_batch = false;
  std::uint64_t stamp = 0;  // if a batch wrote only numbers: their stamp, which no other value has
};

struct Cause {
  // Whatever starts a verb, a hook, a timer or a system says so. The first few are kept.
  void add(const Atom& function) {
    auto* place =
        std::ranges::find_if(functions, [&](const Atom* one) { return one == nullptr || one == &function; });
    if (place != functions.end()) *place = &function;
  }

  std::uint64_t actor = 0;  // by number, since it may be destroyed
  std::array<const Atom*, 3> functions{};
  std::string_view entry;              // of the console
  std::span<const Stretch> stretches;  // of a system; what follows them is one more call
};

}  // namespace ilk
