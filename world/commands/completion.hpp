// Ways to go on with a line that is half typed, from the grammar and from what is on offer (offers.hpp).
#pragma once

#include "world/commands/offers.hpp"

namespace ilk {

// Whole lines, each of which finishes the word or name in progress; the likeliest first.
[[nodiscard]] std::vector<std::string> completions_of(Offers& offers, std::string_view line);

}  // namespace ilk
