// A world's values as the JSON of GMCP, and back.
#pragma once

#include <string>
#include <string_view>

#include "functions/value/value.hpp"

namespace ilk {

// An atom becomes its name, and an entity its number.
void append_as_json(std::string& json, const Value& value);

// `json` is empty, or known to be valid and shallow. Its texts are cleaned as typed lines are, and its
// objects become maps.
[[nodiscard]] Value value_of_json(std::string_view json);

}  // namespace ilk
