// `why f(x)`: the real ranking of a call, in words.
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

[[nodiscard]] std::string explain_ranking(Runtime& runtime, Atom& function, Args arguments);

// "inn.ilk:31", "built-in" or "assigned".
[[nodiscard]] std::string place_of_definition(const Runtime& runtime, const Definition& definition);

}  // namespace ilk
