#include "functions/syntax/line_index.hpp"

#include <algorithm>

namespace ilk {
namespace {

constexpr std::uint8_t line_goes_on = 255;
constexpr std::size_t steps_a_mark = 64;

}  // namespace

LineIndex::LineIndex(std::string_view text) {
  for (Mark at{0, 0, 1}; at.offset <= text.size();) {
    if (steps_.size() % steps_a_mark == 0) marks_.push_back(at);
    const std::string_view ahead = text.substr(at.offset, line_goes_on);
    at.offset += steps_.emplace_back(std::min(ahead.find('\n'), ahead.size()));
    if (steps_.back() != line_goes_on) at = {at.offset + 1, at.offset + 1, at.line + 1};
  }
  steps_.shrink_to_fit();
  marks_.shrink_to_fit();
}

LineIndex::Line LineIndex::line_at(std::size_t offset) const {
  const auto mark = std::ranges::upper_bound(marks_, offset, {}, &Mark::offset) - 1;
  Line line{mark->line, mark->line_start, mark->offset};
  for (std::size_t step = (mark - marks_.begin()) * steps_a_mark;; ++step) {
    line.end += steps_[step];
    if (steps_[step] == line_goes_on) continue;
    if (offset <= line.end || step + 1 == steps_.size()) return line;
    line = {line.number + 1, line.end + 1, line.end + 1};
  }
}

}  // namespace ilk
