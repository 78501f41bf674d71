// Writing ilk source as a builder would lay it out.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ilk::circle {

[[nodiscard]] std::string literal(std::string_view text);
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view separator);

// A literal folded to fit the page, given the column at which it starts and the indent of the line that it is
// on. A text with a picture in it gets a line of source for each of its own, so that the picture still shows.
[[nodiscard]] std::string folded_literal(std::string_view text, std::size_t column, std::size_t indent);

// A declaration and its `with` lines.
class Block {
 public:
  explicit Block(std::string heading) : heading_(std::move(heading)) {}

  void is_also(std::string_view parent) { heading_.append(", ").append(parent); }
  void add(std::string_view function, std::string_view source);
  void add(std::string_view function, std::int64_t number) { add(function, std::to_string(number)); }

  // These add nothing when given nothing.
  void add_text(std::string_view function, std::string_view text);
  void add_list(std::string_view function, const std::vector<std::string>& items);
  void add_column(std::string_view function, const std::vector<std::string>& items);

  [[nodiscard]] std::string source() const;

 private:
  std::string heading_;
  std::string lines_;
};

}  // namespace ilk::circle
