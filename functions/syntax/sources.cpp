#include "functions/syntax/sources.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "atoms/error.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {

void Source::drop_text(std::function<std::string()> reader) {
  static_cast<void>(line_at(0));
  read_again = std::move(reader);
  std::string().swap(text);
  kept = {};
}

LineIndex::Line Source::line_at(std::size_t offset) const {
  if (lines.empty()) lines = LineIndex(text);
  return lines.line_at(offset);
}

Source& Sources::add(std::string name, std::string text) {
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  const std::uint64_t start = sources_.empty() ? 1 : sources_.back().start + sources_.back().size + 1;
  if (start + text.size() >= std::numeric_limits<Location>::max()) {
    refuse("{}: a world's files together pass the limit of 4 GB", name);
  }
  return sources_.emplace_back(Source{std::move(name), std::move(text), static_cast<Location>(start)});
}

void Sources::drop_kept() {
  for (Source& source : sources_) source.kept = {};
}

const Source& Sources::source_of(Location at) const {
  return *std::prev(std::ranges::upper_bound(sources_, at, {}, &Source::start));
}

Sources::Position Sources::locate(Location at) const {
  const Source& source = source_of(at);
  if (source.read_again) {
    source.text = without_byte_order_mark(std::exchange(source.read_again, {})());
    source.text.resize(source.size, ' ');  // it may have been edited meanwhile
  }
  const std::string_view text = source.text;
  const std::size_t offset = std::min<std::size_t>(at - source.start, text.size());
  const LineIndex::Line line = source.line_at(offset);
  const std::string_view before = text.substr(line.start, offset - line.start);
  return {source.name, line.number, count_code_points(before) + 1, before,
          text.substr(offset, line.end - offset)};
}

std::string Sources::file_and_line(Location at) const {
  if (at == 0) return "built-in";
  const Source& source = source_of(at);
  return fmt::format("{}:{}", source.name, source.line_at(at - source.start).number);
}

}  // namespace ilk
