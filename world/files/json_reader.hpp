// Reads a JSON world file into the same declarations that a .ilk file gives.
#pragma once

#include "functions/syntax/ast.hpp"
#include "functions/syntax/diagnostics.hpp"
#include "world/files/json_tree.hpp"

namespace ilk {

// The key "saved" of an export, which world/store/json_encoding.hpp reads.
struct SavedSection {
  Source* source = nullptr;
  Json json;
};

// Gives false if none of it could be read.
bool read_json_file(Source& source, const Sources& sources, Module& module, Diagnostics& diagnostics,
                    std::optional<SavedSection>& saved);

}  // namespace ilk
