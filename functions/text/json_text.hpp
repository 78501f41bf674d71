// Game text in JSON, for GMCP and the browser. It is written for every line, so it builds no tree.
#pragma once

#include <string>
#include <string_view>

#include "functions/text/unicode.hpp"

namespace ilk {

// Leaves out styles and controls, after which only three characters need an escape.
inline void append_json_text(std::string& json, std::string_view text) {
  json += '"';
  for (const char byte : sanitize(text, true)) {
    if (byte == '"' || byte == '\\' || byte == '\n') json += '\\';
    json += byte == '\n' ? 'n' : byte;
  }
  json += '"';
}

}  // namespace ilk
