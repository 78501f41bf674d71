#include "functions/syntax/sources.hpp"

#include <algorithm>
#include <limits>

#include "atoms/error.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {

Source& Sources::add(std::string name, std::string text) {
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  const std::uint64_t start = sources_.empty() ? 1 : sources_.back().start + sources_.back().text.size() + 1;
  if (start + text.size() >= std::numeric_limits<Location>::max()) {
    refuse("{}: a world's files together pass the limit of 4 GB", name);
  }
  return sources_.emplace_back(Source{std::move(name), std::move(text), static_cast<Location>(start)});
}

void Sources::drop_kept() {
  for (Source& source : sources_) source.kept = {};
}

Sources::Position Sources::locate(Location at) const {
  const Source& source = *std::prev(std::ranges::upper_bound(sources_, at, {}, &Source::start));
  const std::string_view text = source.text;
  auto& starts = source.line_starts;
  if (starts.empty()) {
    starts.push_back(0);
    for (auto end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
      starts.push_back(end + 1);
    }
  }
  const std::size_t offset = std::min<std::size_t>(at - source.start, text.size());
  const auto next_line = std::ranges::upper_bound(starts, offset);
  const std::size_t line_start = *std::prev(next_line);
  const std::size_t line_end = next_line == starts.end() ? text.size() : *next_line - 1;
  const std::string_view before = text.substr(line_start, offset - line_start);
  return {source.name, static_cast<std::size_t>(next_line - starts.begin()), count_code_points(before) + 1,
          before, text.substr(offset, line_end - offset)};
}

std::string Sources::file_and_line(Location at) const {
  if (at == 0) return "built-in";
  const Position position = locate(at);
  return fmt::format("{}:{}", position.file, position.line);
}

}  // namespace ilk
