// What to tell someone who has written what would be right in another language, or nearly right in this one.
// Advice only adds to an error that has been found already, so it never changes what a program means.
#pragma once

#include <span>

#include "functions/syntax/lexer.hpp"

namespace ilk {

constexpr std::string_view about_comments = "a comment starts with //";
constexpr std::string_view about_decrements = "there is no `--`, so write `-= 1`";

// For a parser that `wanted` something else where it found tokens[stop]. Empty if there is nothing to say.
[[nodiscard]] std::string_view advice_at(std::span<const Token> tokens, std::size_t stop,
                                         std::string_view code, std::string_view wanted);

// For a name that means nothing: "; " and the advice, or nothing.
[[nodiscard]] std::string advice_for_name(std::string_view name);

}  // namespace ilk
