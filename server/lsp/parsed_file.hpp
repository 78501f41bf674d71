// One version of one file, read once and then linked as often as the others change.
#pragma once

#include <map>

#include "server/lsp/document.hpp"
#include "world/files/json_reader.hpp"

namespace ilk::lsp {

// A stretch of a file, as an editor is told of it.
struct Place {
  std::filesystem::path file;
  Range range;

  bool operator==(const Place&) const = default;
};

class ParsedFile {
 public:
  // The sources keep its name and its stretch of locations for good, and its text while it lasts.
  ParsedFile(std::filesystem::path path, Document document, Sources& sources);
  ParsedFile(const ParsedFile&) = delete;
  ParsedFile& operator=(const ParsedFile&) = delete;
  ~ParsedFile();

  [[nodiscard]] bool is_json() const;
  [[nodiscard]] Location location_of(Position position) const;
  [[nodiscard]] Place place_of(Location start, Location end) const;

  // Of the name at or around a location, which in JSON may be that of the quote before it. It may be empty.
  [[nodiscard]] std::pair<Location, Location> name_around(Location at) const;
  [[nodiscard]] Place place_of_name(Location at) const;

  // Of the name, text, pattern or single character that starts there.
  [[nodiscard]] Place place_of_token(Location at) const;

  [[nodiscard]] std::string_view text_of(Location start, Location end) const {
    return std::string_view(source.text).substr(start - source.start, end - start);
  }

  std::filesystem::path path;
  Document document;
  Source& source;
  Module module;
  Diagnostics mistakes;
  std::optional<SavedSection> saved;
  bool is_readable = false;  // if not, `module` is empty

  // Most of a large world is `with` lines that hold no code. These are they, by function, and the others.
  std::map<std::string_view, std::vector<const DefinitionDeclaration*>> data;
  std::vector<const DefinitionDeclaration*> rules;

 private:
  [[nodiscard]] std::size_t mark_size() const { return document.text().size() - source.size; }

  std::deque<std::string> kept_;
};

[[nodiscard]] bool is_world_file(const std::filesystem::path& path);

}  // namespace ilk::lsp
