// Two ways in which play can leave a definition that still runs, but whose source would not link again.
#pragma once

#include <set>

#include "functions/runtime.hpp"

namespace ilk {

// Code may name `#17` long after it has been destroyed, but compiles only while it is alive.
[[nodiscard]] std::set<std::uint64_t> destroyed_numbers_in(std::string_view code, Entities& entities);

// If the pattern defines a field: whether each entity in it is still what the field asks for.
[[nodiscard]] bool fits_field(Runtime& runtime, std::span<const Term> pattern);

}  // namespace ilk
