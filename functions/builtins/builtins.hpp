// The language's own built-ins, a file for each topic.
#pragma once

#include <utility>

#include "functions/value/value.hpp"

namespace ilk {

class Runtime;

void add_collection_builtins(Runtime& runtime);
void add_text_builtins(Runtime& runtime);
void add_pattern_builtins(Runtime& runtime);
void add_number_builtins(Runtime& runtime);
void add_entity_builtins(Runtime& runtime);
void add_reflection_builtins(Runtime& runtime);

// The first place and the one past the last that `slice(x, from, to)` means, for an x of this length.
[[nodiscard]] std::pair<std::size_t, std::size_t> slice_bounds(Args arguments, std::size_t length);

}  // namespace ilk
