#include "world/import/block.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "functions/text/style.hpp"
#include "functions/value/show.hpp"

namespace ilk::circle {
namespace {

constexpr std::size_t page_width = 110;
constexpr std::size_t step = 2;

bool has_picture(std::string_view text) {
  std::string mark;
  append_style(mark, {.kind = Style::Kind::preformatted});
  return text.find(mark) != std::string_view::npos;
}

// A break and its indent are read back as one space, so only a lone space may become one.
std::string fold(std::string_view source, std::size_t column, std::size_t indent) {
  std::string folded;
  for (bool may_break = false; !source.empty();) {
    const std::string_view word = source.substr(0, source.find(' ', 1));
    if (may_break && word.size() > 1 && column + word.size() > page_width) {
      folded.append("\n").append(indent - 1, ' ');
      column = indent - 1;
    }
    folded += word;
    column += word.size();
    may_break = word != " ";
    source.remove_prefix(word.size());
  }
  return folded;
}

}  // namespace

std::string literal(std::string_view text) { return to_source(Value(text)); }

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::string folded_literal(std::string_view text, std::size_t column, std::size_t indent) {
  if (!has_picture(text)) return fold(literal(text), column, indent + step);
  std::vector<std::string> lines;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view line = text.substr(start, std::min(text.find('\n', start), text.size()) - start);
    lines.push_back(has_picture(line) ? literal(line)
                                      : fold(literal(line), indent + step, indent + 2 * step));
    start += line.size() + 1;
  }
  if (lines.size() == 1) return lines[0];
  const std::string margin = "\n" + std::string(indent + step, ' ');
  return fmt::format(R"(join([{}{}], "\n"))", margin, joined(lines, "," + margin));
}

void Block::add(std::string_view function, std::string_view source) {
  lines_.append(step, ' ').append(function).append(": ").append(source) += '\n';
}

void Block::add_text(std::string_view function, std::string_view text) {
  if (!text.empty()) add(function, folded_literal(text, step + function.size() + 2, step));
}

void Block::add_list(std::string_view function, const std::vector<std::string>& items) {
  if (!items.empty())
    add(function, fold("[" + joined(items, ", ") + "]", step + function.size() + 2, 2 * step));
}

void Block::add_column(std::string_view function, const std::vector<std::string>& items) {
  if (!items.empty()) add(function, "[\n    " + joined(items, ",\n    ") + "]");
}

std::string Block::source() const {
  return lines_.empty() ? "\n" + heading_ + "\n" : fmt::format("\n{} with\n{}end\n", heading_, lines_);
}

}  // namespace ilk::circle
