// The one layout of a .ilk file. Lines break where the author broke them; indentation, the spaces between
// tokens, the column of comments and runs of blank lines are decided here.
#pragma once

#include <optional>

#include "functions/syntax/diagnostics.hpp"

namespace ilk {

// Gives nothing, having reported why, if the file has a mistake of syntax. CRLF line ends are kept.
[[nodiscard]] std::optional<std::string> laid_out(Source& source, const Sources& sources,
                                                  Diagnostics& diagnostics);

}  // namespace ilk
