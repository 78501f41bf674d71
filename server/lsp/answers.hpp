// The protocol's requests about files, from their JSON to that of their results.
#pragma once

#include <nlohmann/json.hpp>

#include "server/lsp/workspace.hpp"

namespace ilk::lsp {

using Message = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, line, character)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, start, end)

// Null if it is not there.
[[nodiscard]] const Message& part_of(const Message& whole, const char* pointer);

// Gives false if there is no such method. Throws the library's exception for wrong parameters, and an Error
// to refuse.
bool answer_about_files(Workspace& workspace, std::string_view method, const Message& parameters,
                        Message& result);

}  // namespace ilk::lsp
