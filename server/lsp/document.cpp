#include "server/lsp/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "functions/text/unicode.hpp"

namespace ilk::lsp {

Document::Document(std::string text, Units units) : text_(std::move(text)), units_(units) { find_lines(); }

void Document::find_lines() {
  line_starts_ = {0};
  for (std::size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n' || (text_[i] == '\r' && text_[i + 1] != '\n')) line_starts_.push_back(i + 1);
  }
}

std::size_t Document::take_units(std::string_view& text) const {
  const std::size_t before = text.size();
  const char32_t point = take_code_point(text);
  if (units_ == Units::utf8) return before - text.size();
  return units_ == Units::utf16 && point > 0xFFFF ? 2 : 1;
}

std::size_t Document::offset_of(Position position) const {
  if (position.line >= line_starts_.size()) return text_.size();
  std::string_view rest = std::string_view(text_).substr(line_starts_[position.line]);
  for (std::size_t units = 0;
       units < position.character && !rest.empty() && rest[0] != '\n' && rest[0] != '\r';)
    units += take_units(rest);
  return text_.size() - rest.size();
}

Position Document::position_of(std::size_t offset) const {
  const auto start = std::ranges::upper_bound(line_starts_, offset) - 1;
  Position position{static_cast<std::size_t>(start - line_starts_.begin())};
  for (auto before = std::string_view(text_).substr(*start, offset - *start); !before.empty();)
    position.character += take_units(before);
  return position;
}

void Document::replace(Range range, std::string_view text) {
  const std::size_t start = offset_of(range.start);
  text_.replace(start, std::max(offset_of(range.end), start) - start, text);
  find_lines();
}

std::filesystem::path path_of(std::string_view uri) {
  if (!uri.starts_with("file:") || uri.find('/') == std::string_view::npos)
    return fmt::format("/untitled/{:x}.ilk", std::hash<std::string_view>()(uri));
  uri.remove_prefix(std::min(uri.find('/', uri.starts_with("file://") ? 7 : 0), uri.size()));
  std::string path = "/";
  for (std::size_t i = 1; i < uri.size(); ++i) {
    auto byte = static_cast<unsigned char>(uri[i]);
    if (byte == '%' && i + 2 < uri.size() &&
        std::from_chars(&uri[i + 1], &uri[i + 2] + 1, byte, 16).ec == std::errc())
      i += 2;
    path += static_cast<char>(byte);
  }
  const std::filesystem::path normal = std::filesystem::path(path).lexically_normal();
  return normal.has_filename() ? normal : normal.parent_path();
}

std::string uri_of(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const unsigned char byte : path.native()) {
    const bool is_plain =
        std::isalnum(byte) != 0 || std::string_view("/-._~").find(byte) != std::string_view::npos;
    uri += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return uri;
}

bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::filesystem::path identity_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path real = weakly_canonical(path, error);
  return error ? path : real;
}

}  // namespace ilk::lsp
