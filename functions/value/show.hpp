// Values as words: as the source that makes them, and as an error names them.
#pragma once

#include <functional>
#include <string>

#include "functions/value/value.hpp"

namespace ilk {

// What to write for a closure's code, before its values in brackets.
using PieceNamer = std::function<std::string(const Piece&)>;

// Source that gives an equal value. An entity is its name or `#17`. If there is a `name_of`, it spells each
// atom and entity, destroyed or not.
[[nodiscard]] std::string to_source(const Value& value,
                                    const std::function<std::string(const Value&)>& name_of = {},
                                    const PieceNamer& name_of_piece = {});

// The same, cut short for a message.
[[nodiscard]] std::string brief(const Value& value);

// "int", "text", "entity" and so on.
[[nodiscard]] std::string_view kind_name(const Value& value);

// "the int 5", "nil", "bob".
[[nodiscard]] std::string describe(const Value& value);

// "f(bob, 5)".
[[nodiscard]] std::string call_text(const Atom& function, Args arguments);

}  // namespace ilk
