// What may be typed at the cursor. The code there is seldom whole, so this goes by its tokens alone.
#pragma once

#include "server/lsp/project.hpp"

namespace ilk::lsp {

struct Completions {
  // As the protocol numbers them.
  enum class Kind : std::uint8_t {
    function = 3,
    field = 5,
    local = 6,
    kind = 7,
    aspect = 8,
    package = 9,
    entity = 12,
    keyword = 14,
    pattern = 15
  };
  struct Item {
    std::string label;
    Kind kind;
    std::string detail;
    PackageId package = Names::built_in;
  };

  std::vector<Item> items;  // the likeliest first
  Range replaced;           // what has been typed of the name
  bool is_cut_short = false;
};

[[nodiscard]] Completions completions_at(const Project& project, const Project::Member& member,
                                         Position position);

}  // namespace ilk::lsp
