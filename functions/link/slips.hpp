// Warns of code that has a meaning, but hardly the one that its writer had in mind.
#pragma once

#include "functions/syntax/ast.hpp"
#include "functions/syntax/diagnostics.hpp"

namespace ilk {

void warn_of_slips(const Expr& code, bool is_value_used, Diagnostics& diagnostics);

}  // namespace ilk
