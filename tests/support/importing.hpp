// The importer's promise for any bytes: it refuses them, or writes source that parses and is formatted.
#pragma once

#include "functions/syntax/layout.hpp"
#include "functions/text/pieces.hpp"
#include "world/import/circle/convert.hpp"
#include "world/import/circle/reader.hpp"
#include "world/import/writer.hpp"
#include "world/load/load_error.hpp"

namespace ilk::fakes {

// Between the files of a world, which come in the order of `circle::sections`.
constexpr char file_separator = '\f';

// The files of a world that has nothing but this script, for a mobile (0), an object (1) or a room (2).
inline std::string world_of_script(std::string_view script, int owner = 0) {
  return fmt::format("\f\f\f\f\f#1\nx~\n{} g 100\n~\n{}\n~\n$~", owner, script);
}

inline std::string faults_of_import(std::string_view bytes, areas::Report& report) {
  circle::Records records;
  for (const circle::Section& section : circle::sections) {
    const std::string_view text = take_until(file_separator, bytes);
    if (text.empty()) continue;
    try {
      circle::read_file_of(section, std::string(section.folder), text, records);
    } catch (const LoadError&) {
      continue;  // the records before the fault are still worth converting
    }
  }
  Sources sources;
  Diagnostics diagnostics;
  for (const auto& [name, text] : areas::files_of(circle::convert(records, report))) {
    const auto formatted = laid_out(sources.add(name, text), sources, diagnostics);
    if (formatted && *formatted != text) return fmt::format("`ilk fmt` would change this:\n{}", text);
  }
  return diagnostics.errors(sources);
}

inline std::string faults_of_import(std::string_view bytes) {
  areas::Report report;
  return faults_of_import(bytes, report);
}

}  // namespace ilk::fakes
