// How the store remembers what a file said: a hash of a definition's pattern and body. Line ends, indenting
// and the definition's place in its file make no difference. Zero stands for no definition.
#pragma once

#include "functions/table/table.hpp"

namespace ilk {

using Fingerprint = std::uint64_t;

[[nodiscard]] Fingerprint fingerprint_of(const Definition& definition);
[[nodiscard]] Fingerprint fingerprint_of(std::span<const Definition* const> definitions);

// The definitions that were written with exactly this pattern, the highest package's first.
[[nodiscard]] std::vector<const Definition*> definitions_with(const Table& table,
                                                              std::span<const Term> pattern);

// Of the definition that a value stored for this tuple covers.
[[nodiscard]] Fingerprint covered_by(const Table& table, const Function& function, Args arguments);

}  // namespace ilk
