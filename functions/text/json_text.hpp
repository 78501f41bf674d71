// Game text in JSON, for GMCP and the browser. It is written for every line, so it builds no tree.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "functions/text/ascii_run.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {

// Leaves out styles and controls, after which only three characters need an escape.
inline void append_json_text(std::string& json, std::string_view text) {
  json += '"';
  while (!text.empty()) {
    std::string_view run = take_printable_ascii(text);
    for (std::size_t at = 0; at < run.size(); ++at) {
      if (run[at] != '"' && run[at] != '\\') continue;
      json.append(run.substr(0, at)) += '\\';
      run.remove_prefix(std::exchange(at, 0));
    }
    json += run;
    if (text.empty()) break;
    const char32_t point = take_code_point(text);
    if (point == '\n') json += "\\n";
    if (point == '\t') json += ' ';
    if (!is_control(point)) append_code_point(json, point);
  }
  json += '"';
}

}  // namespace ilk
