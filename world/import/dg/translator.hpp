// DG scripts as ilk, for the package `triggers`.
//
//   text --script--> blocks --translator--> statements --commands, terms, variables--> calls and values
#pragma once

#include <functional>
#include <optional>
#include <set>

#include "world/import/dg/script.hpp"

namespace ilk::dg {

enum class Sort : std::uint8_t { mobile, object, room, trigger };

// What a script's translation needs to know of the rest of its world.
struct Setting {
  std::function<std::string(Sort, int vnum)> name_of;  // empty if there is no such thing
  std::function<std::string(std::string_view)> styled;
  std::set<std::string> globals;  // the variables that any script keeps on its owner
  std::set<std::string> remotes;  // or on something else
};

void note_shared_variables(std::string_view script, Setting& setting);

struct Translation {
  std::string source;
  std::set<std::string> leads_to;  // the rooms that it may open, and what it may load or attach
  std::vector<Remark> remarks;
  std::optional<Remark> failure;
};

// The definition of the function `name`.
[[nodiscard]] Translation translate(const std::string& name, std::string_view script, Sort owner,
                                    const Setting& setting);

}  // namespace ilk::dg
