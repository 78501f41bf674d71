#include "world/import/circle/prose.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "functions/text/pieces.hpp"
#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "world/import/circle/scanner.hpp"

namespace ilk::circle {
namespace {

// A line that the next word would have taken past this column was ended for lack of room.
constexpr std::size_t full_width = 60;
constexpr std::size_t deepest_paragraph_indent = 5;
constexpr std::size_t longest_word = 30;
constexpr std::size_t shortest_verse = 3;

bool is_among(char byte, std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; }
bool is_small_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte & 0x80) != 0; }
bool is_capital(char byte) { return byte >= 'A' && byte <= 'Z'; }
bool is_wordlike(char byte) { return is_small_letter(byte) || std::isalnum(byte) != 0; }

struct Line {
  explicit Line(std::string_view whole) : styled(whole) {
    const std::string plain = without_styles(whole);
    words = trim(plain);
    indent = words.empty() ? 0 : plain.find_first_not_of(' ');
  }

  [[nodiscard]] bool is_blank() const { return words.empty(); }
  [[nodiscard]] std::size_t width() const { return indent + count_code_points(words); }
  [[nodiscard]] std::string_view first_word() const {
    return std::string_view(words).substr(0, words.find(' '));
  }
  [[nodiscard]] bool is_full_before(const Line& next) const {
    return !is_blank() && !next.is_blank() && width() + next.first_word().size() >= full_width;
  }
  [[nodiscard]] bool reads_as_prose() const {
    return std::ranges::count(words, ' ') >= 2 &&
           std::ranges::count_if(words, is_small_letter) * 2 > std::ssize(words);
  }

  std::string_view styled;
  std::string words;  // without styles, or the spaces around them
  std::size_t indent = 0;
  bool wraps = false;  // to the margin
  bool is_laid_out = false;
  bool is_verse = false;
};

// Typists leave two or three spaces after a sentence, and two by accident.
bool has_columns(std::string_view words) {
  for (auto gap = words.find("  "); gap != std::string_view::npos;) {
    const auto end = words.find_first_not_of(' ', gap);
    const bool follows_sentence = is_among(words[gap - 1], ".!?\"'),;");
    const bool precedes_mark = is_among(words[end], "-:=") && words.substr(end + 1).starts_with(' ');
    if (end - gap > (follows_sentence ? 4U : 2U) || precedes_mark) return true;
    gap = words.find("  ", end);
  }
  return false;
}

bool has_drawing(std::string_view words) {
  const auto is_stroke = [](char byte) { return !is_wordlike(byte) && !is_among(byte, " .,!?'\""); };
  const auto strokes = std::ranges::count_if(words, is_stroke);
  const auto is_too_long = [](std::string_view word) {
    return count_code_points(word) > longest_word && std::ranges::none_of(word, is_small_letter);
  };
  return strokes >= std::ranges::count_if(words, is_wordlike) || words.find('|') != std::string_view::npos ||
         std::ranges::search_n(words, 4, true, {}, is_stroke).size() == 4 ||
         words.find("─") != std::string_view::npos || words.find("│") != std::string_view::npos ||
         std::ranges::any_of(split_on_blanks(words), is_too_long);
}

void mark_layout(std::vector<Line>& lines) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Line& line = lines[i];
    if (line.is_blank()) continue;
    line.wraps = i + 1 < lines.size() && lines[i + 1].indent == 0 && line.is_full_before(lines[i + 1]);
    const bool is_set_in = line.indent > deepest_paragraph_indent && !line.wraps && lines.size() > 1;
    line.is_laid_out = is_set_in || has_columns(line.words) || has_drawing(line.words);
  }
  // A picture or table takes in the lines that touch it, as far as the next sentence.
  const auto spread = [](const Line& from, Line& to) {
    const bool lines_up = to.indent > 0 && to.indent == from.indent && !to.wraps;
    if (from.is_laid_out && !to.is_blank() && (lines_up || !to.reads_as_prose())) to.is_laid_out = true;
  };
  for (std::size_t i = 1; i < lines.size(); ++i) spread(lines[i - 1], lines[i]);
  for (std::size_t i = lines.size(); i-- > 1;) spread(lines[i], lines[i - 1]);
}

// Several short lines in a row, each with a capital.
void mark_verses(std::vector<Line>& lines) {
  const auto could_be_verse = [](const Line& line) {
    const auto letter = std::ranges::find_if(line.words, is_wordlike);
    return letter != line.words.end() && is_capital(*letter) && line.width() < full_width;
  };
  for (auto start = lines.begin(); start != lines.end();) {
    const auto end = std::find_if_not(start, lines.end(), could_be_verse);
    for (auto line = start; line != end; ++line) line->is_verse = std::size_t(end - start) >= shortest_verse;
    start = std::find_if(end, lines.end(), could_be_verse);
  }
}

// "- milk", "2) Pay", "2. Pay".
bool opens_list_item(const Line& line) {
  const std::string_view mark = line.first_word();
  const bool is_number = mark.size() > 1 && mark.find_first_not_of("0123456789") == mark.size() - 1;
  return mark == "-" || mark == "*" || (is_number && mark.size() <= 3 && is_among(mark.back(), ".)"));
}

bool runs_on(const Line& line, const Line& next) {
  if (line.is_blank() || next.is_blank() || line.is_laid_out || next.is_laid_out) return false;
  if (line.is_verse && next.is_verse) return false;
  const bool is_full = line.is_full_before(next);
  const bool ends_sentence = is_among(line.words.back(), ".!?:\"')");
  if (opens_list_item(next)) return is_full && !ends_sentence && !opens_list_item(line);
  if (next.indent > 1) return is_full && !ends_sentence;
  return is_full || !ends_sentence || is_small_letter(next.words[0]);
}

std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  while (!text.empty()) lines.emplace_back(take_until('\n', text));
  return lines;
}

}  // namespace

std::string on_one_line(std::string_view styled) {
  std::string line;
  bool has_words = false;
  for (const std::string_view word : split_on_blanks(styled)) {
    const bool shows = !without_styles(word).empty();
    if (shows && std::exchange(has_words, true)) line += ' ';
    line += word;
  }
  return line;
}

std::string reflow(std::string_view styled) {
  std::vector<Line> lines = lines_of(styled);
  mark_layout(lines);
  mark_verses(lines);
  std::string text;
  const Line* last = nullptr;  // that was not blank
  for (const Line& line : lines) {
    if (!line.is_blank()) {
      if (last != nullptr) text += last + 1 != &line ? "\n\n" : runs_on(*last, line) ? " " : "\n";
      last = &line;
    }
    if (line.is_laid_out) {
      append_style(text, {.kind = Style::Kind::preformatted});
      text += line.styled.substr(0, line.styled.find_last_not_of(' ') + 1);
      append_style(text, {.kind = Style::Kind::preformatted, .closes = true});
    } else {
      text += on_one_line(line.styled);
    }
  }
  return text;
}

}  // namespace ilk::circle
