// The importer's promise for any bytes: it refuses them, or writes source that parses.
#pragma once

#include "functions/syntax/parser.hpp"
#include "world/import/circle/convert.hpp"
#include "world/import/circle/reader.hpp"
#include "world/import/writer.hpp"
#include "world/load/load_error.hpp"

namespace ilk::fakes {

// Between the files of a world, which come in the order of `circle::sections`.
constexpr char file_separator = '\f';

inline std::string faults_of_import(std::string_view bytes) {
  circle::Records records;
  for (const circle::Section& section : circle::sections) {
    const std::string_view text = bytes.substr(0, bytes.find(file_separator));
    bytes.remove_prefix(std::min(text.size() + 1, bytes.size()));
    circle::Scanner file(std::string(section.folder), text);
    try {
      section.read(file, records);
    } catch (const LoadError&) {
      continue;  // the records before the fault are still worth converting
    }
  }
  Sources sources;
  Diagnostics diagnostics;
  Module module;
  areas::Report report;
  for (auto& [name, text] : areas::files_of(circle::convert(records, report)))
    parse_file(sources.add(name, std::move(text)), sources, module, diagnostics);
  return diagnostics.errors(sources);
}

}  // namespace ilk::fakes
