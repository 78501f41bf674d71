#include "server/lsp/framing.hpp"

#include <charconv>

#include "atoms/error.hpp"
#include "functions/text/unicode.hpp"

namespace ilk::lsp {
namespace {

constexpr std::size_t max_header_bytes = 4'096;

// Far more than any file that an editor would open.
constexpr std::size_t max_message_bytes = std::size_t{256} << 20U;

}  // namespace

std::optional<std::string_view> take_frame(std::string_view& bytes) {
  constexpr std::string_view label = "content-length:";
  std::optional<std::size_t> length;
  std::string_view rest = bytes;
  for (std::string_view line = "-"; !line.empty() || !length;) {
    const std::size_t end = rest.find('\n');
    if (bytes.size() - rest.size() + std::min(end, rest.size()) > max_header_bytes)
      refuse("a message's headers pass the limit of {} bytes", max_header_bytes);
    if (end == std::string_view::npos) return std::nullopt;
    line = trim(rest.substr(0, end));
    rest.remove_prefix(end + 1);
    if (!line.empty() && !to_lower(line).starts_with("content-"))
      refuse("expected a Content-Length header; `ilk lsp` is for an editor to start");
    if (!to_lower(line).starts_with(label)) continue;
    const std::string_view digits = trim(line.substr(label.size()));
    const auto [after, error] = std::from_chars(digits.begin(), digits.end(), length.emplace());
    if (error != std::errc() || after != digits.end() || *length > max_message_bytes)
      refuse("Content-Length must be a number, within the limit of {} MB", max_message_bytes >> 20U);
  }
  if (rest.size() < *length) return std::nullopt;
  bytes = rest.substr(*length);
  return rest.substr(0, *length);
}

std::string framed(std::string_view body) {
  return fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
}

}  // namespace ilk::lsp
