// Where the cursor is in a JSON world file that may be half written, as the ilk that would lead up to it.
#pragma once

#include <string>
#include <string_view>

namespace ilk::lsp {

struct JsonContext {
  enum class Kind : std::uint8_t {
    nothing,
    section,   // a key of the whole file
    code,      // `ilk` says it all
    property,  // the same, but "is" will do too
    data       // a string that is a name, if the field takes names
  };

  Kind kind = Kind::nothing;
  std::string ilk;
};

[[nodiscard]] JsonContext json_context(std::string_view before_cursor);

}  // namespace ilk::lsp
