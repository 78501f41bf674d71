// JSON with what a DOM loses: where each part stands, the order of keys, and keys that repeat.
#pragma once

#include <optional>

#include "functions/syntax/diagnostics.hpp"
#include "functions/value/value.hpp"

namespace ilk {

struct Json {
  enum class Kind : std::uint8_t { scalar, array, object };

  Kind kind = Kind::scalar;
  Location at = 0;
  Value scalar;
  std::vector<Json> items;  // of an object: key, value, key, value…

  [[nodiscard]] bool is_string() const { return scalar.is_text(); }
  [[nodiscard]] bool is_array() const { return kind == Kind::array; }
  [[nodiscard]] bool is_object() const { return kind == Kind::object; }
};

// Comments are allowed. Gives nothing after a mistake of syntax; a repeated key is reported and left out.
[[nodiscard]] std::optional<Json> parse_json(const Source& source, Diagnostics& diagnostics);

// Where each byte of a string's text stands in the file, and then its closing quote.
[[nodiscard]] std::vector<Location> origins_of(const Json& string, const Source& source);

}  // namespace ilk
