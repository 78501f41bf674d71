// Cuts ilk source into tokens. A text with insertions, "a{x}b", comes as text_start("a"), the tokens of x,
// the symbol }, and text("b"). In "{x:<5}" a `format` token stands before the }.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "functions/syntax/sources.hpp"

namespace ilk {

struct Token {
  enum class Kind : std::uint8_t {
    name,
    keyword,
    symbol,
    integer,
    real,
    text,
    text_start,
    format,
    newline,
    end,
    error,
    unclosed_text
  };

  Kind kind = Kind::end;
  bool follows_space = false;
  std::uint32_t offset = 0;
  std::uint32_t end_offset = 0;

  // A word in lower case, a text with its escapes and styles read, or an error's message.
  std::string_view text;
};

// The last token is `end`. Where they differ from their spelling, names are kept by `source` and texts in
// `texts`.
[[nodiscard]] std::vector<Token> tokenize(std::string_view code, Source& source,
                                          std::deque<std::string>& texts);

constexpr std::array<std::string_view, 21> keywords{
    "and", "break", "continue", "do",  "elif", "else",   "end",  "fail", "false", "for",  "if",
    "is",  "let",   "nil",      "not", "or",   "return", "then", "true", "try",   "while"};

// Whether a text is one name as it stands: letters, digits and `_`, and no keyword or number.
[[nodiscard]] bool is_name(std::string_view text);

}  // namespace ilk
