// `callers F`: where the code that is in the table now uses a name, be it from the files or the console.
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

[[nodiscard]] std::string list_callers(Runtime& runtime, std::string_view name);

}  // namespace ilk
