// Each message is JSON, after headers that give its length.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ilk::lsp {

// Removes the first message and gives its body, if it is whole. Throws an Error if the headers are wrong.
[[nodiscard]] std::optional<std::string_view> take_frame(std::string_view& bytes);

[[nodiscard]] std::string framed(std::string_view body);

}  // namespace ilk::lsp
