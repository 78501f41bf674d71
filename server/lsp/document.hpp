// A file's text as an editor counts it: in lines, and within a line in the units that were agreed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace ilk::lsp {

enum class Units : std::uint8_t { utf8, utf16, utf32 };

struct Position {
  std::size_t line = 0;
  std::size_t character = 0;

  bool operator==(const Position&) const = default;
};

struct Range {
  Position start;
  Position end;

  bool operator==(const Range&) const = default;
};

class Document {
 public:
  Document(std::string text, Units units);

  [[nodiscard]] const std::string& text() const { return text_; }

  // A position past the end of its line, or of the text, means that end.
  [[nodiscard]] std::size_t offset_of(Position position) const;
  [[nodiscard]] Position position_of(std::size_t offset) const;

  void replace(Range range, std::string_view text);

 private:
  void find_lines();
  [[nodiscard]] std::size_t take_units(std::string_view& text) const;

  std::string text_;
  Units units_;
  std::vector<std::uint32_t> line_starts_;
};

// A document that has no file, such as an untitled one, gets a name that no file has.
[[nodiscard]] std::filesystem::path path_of(std::string_view uri);
[[nodiscard]] std::string uri_of(const std::filesystem::path& path);

[[nodiscard]] bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

// The same for every way to reach a file, whether or not it exists.
[[nodiscard]] std::filesystem::path identity_of(const std::filesystem::path& path);

}  // namespace ilk::lsp
