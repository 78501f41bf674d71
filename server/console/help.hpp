// The console's `help`, and the manual's page of built-ins, which are made from the same texts.
#pragma once

#include "server/console/console.hpp"

namespace ilk {

// With no name, an overview.
[[nodiscard]] std::string help_text(Runtime& runtime, std::span<const Console::Command> commands,
                                    std::string_view name);

// In Markdown.
[[nodiscard]] std::string built_in_reference(const Library& library);

}  // namespace ilk
