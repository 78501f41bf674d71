// Players' names. They are in the Latin alphabet, so that everyone can type them and no letter of another
// script can pass for one of these. Within it, two names that look alike share a silhouette.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "world/notice.hpp"

namespace ilk {

// As it will be shown: accents composed, and a capital first.
[[nodiscard]] std::string proper_name(std::string_view typed);

// The same for every way of typing one name.
[[nodiscard]] std::string name_key(std::string_view typed);

// The same for Bill, BiII and Bi11, and for Zoe and Zoë.
[[nodiscard]] std::string silhouette(std::string_view name);

// Why a proper name cannot be an account's, or nothing.
[[nodiscard]] std::optional<Notice> objection_to_name(std::string_view name);

}  // namespace ilk
