// Where a text's lines begin. It outlasts the text, so it keeps about a byte for each line:
//
//   steps    the lines' lengths, with a byte of 255 for each 255 that a long one goes on
//   marks    where every 64th step begins, and in which line
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace ilk {

class LineIndex {
 public:
  LineIndex() = default;
  explicit LineIndex(std::string_view text);

  struct Line {
    std::size_t number = 1;
    std::size_t start = 0;
    std::size_t end = 0;  // at its line break, or the end of the text
  };

  [[nodiscard]] bool empty() const { return steps_.empty(); }
  [[nodiscard]] Line line_at(std::size_t offset) const;

 private:
  struct Mark {
    std::uint32_t offset;
    std::uint32_t line_start;
    std::uint32_t line;
  };

  std::vector<std::uint8_t> steps_;
  std::vector<Mark> marks_;
};

}  // namespace ilk
