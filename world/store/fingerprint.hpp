// How the store remembers what a file said: a hash of a definition's pattern and of its body's tokens, or its
// constant. Spacing, comments and the definition's place make no difference. The lowest bit is always set.
#pragma once

#include "functions/syntax/names_in_code.hpp"
#include "functions/table/table.hpp"

namespace ilk {

using Fingerprint = std::uint64_t;

[[nodiscard]] Fingerprint fingerprint_of(const Definition& definition);

// Whether it is the definition that was saved so: as it is, or before a `rename` gave it new names for these
// former ones, or as formats 1 and 2 hashed it, by its characters.
[[nodiscard]] bool has_fingerprint(const Definition& definition, Fingerprint saved, const NameMap& former);

// What those formats kept of the files' definitions, as Table::written_as gives them, under a console's.
[[nodiscard]] Fingerprint earlier_fingerprint_of(std::span<const Definition* const> definitions,
                                                 const NameMap& former);

}  // namespace ilk
