// Renames in the files, and adds the `rename` line that does the same to a saved game.
#pragma once

#include "server/lsp/mentions.hpp"

namespace ilk::lsp {

struct Edit {
  Place place;
  std::string text;
};

// Both throw an Error that says why it cannot be done safely.
void require_renameable(const Project& project, const Subject& subject);
[[nodiscard]] std::vector<Edit> edits_to_rename(const Project& project, const Subject& subject,
                                                std::string_view new_name);

}  // namespace ilk::lsp
