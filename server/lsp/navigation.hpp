// What an editor asks about a name that is already written.
#pragma once

#include "server/lsp/mentions.hpp"

namespace ilk::lsp {

// In Markdown; empty if there is nothing to say.
[[nodiscard]] std::string hover_text(const Project& project, const Subject& subject);

// Its declaration, and then its definitions, best first.
[[nodiscard]] std::vector<Place> definitions_of(const Project& project, const Subject& subject);

[[nodiscard]] std::vector<Place> references_to(const Project& project, const Subject& subject,
                                               bool with_declaration, const Project::Member* only = nullptr);

// As the protocol numbers them.
enum class SymbolKind : std::uint8_t { kind = 5, field = 8, aspect = 11, function = 12, entity = 19 };

struct Symbol {
  std::string name;
  SymbolKind kind;
  Place place;
};

// Those whose names contain `wanted`, which is in lower case, in the order of the file.
[[nodiscard]] std::vector<Symbol> symbols_in(const ParsedFile& file, std::string_view wanted = "");

}  // namespace ilk::lsp
