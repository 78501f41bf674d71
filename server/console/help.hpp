// The console's `help`, and the manual's page of built-ins, which are made from the same texts.
#pragma once

#include "server/console/console.hpp"

namespace ilk {

// With no name, an overview.
[[nodiscard]] std::string help_text(Runtime& runtime, std::span<const Console::Command> commands,
                                    std::string_view name);

struct WordHelp {
  std::string_view name;
  std::string_view usage;
  std::string_view text;
};

// For a word of the language that other languages lack, such as `fail`; otherwise null.
[[nodiscard]] const WordHelp* help_on_word(std::string_view name);

// The comment lines straight above a declaration and at the end of its line, which are all the help that most
// have.
[[nodiscard]] std::string comment_on(const Sources& sources, Location at, std::string_view indent = "");

// In Markdown.
[[nodiscard]] std::string built_in_reference(const Library& library);

}  // namespace ilk
