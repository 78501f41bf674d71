// Code that is kept as text, seen token by token, so that a name in a text or a comment is not taken for one.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ilk {

using NameMap = std::map<std::string, std::string, std::less<>>;

// In lower case and in order, with repeats. `#17` is one too.
[[nodiscard]] std::vector<std::string> names_in(std::string_view code);

[[nodiscard]] std::string with_names_replaced(std::string_view code, const NameMap& replacements);

// The name itself, unless it is replaced.
[[nodiscard]] std::string_view replaced(std::string_view name, const NameMap& replacements);

// The 17 of `#17`; zero for any other name.
[[nodiscard]] std::uint64_t number_in(std::string_view name);

// One text for all the ways to space, indent, comment and capitalize the same tokens.
[[nodiscard]] std::string tokens_of(std::string_view code, const NameMap& replacements = {});

}  // namespace ilk
