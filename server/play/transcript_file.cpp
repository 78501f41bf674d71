#include "server/play/transcript_file.hpp"

#include "functions/syntax/lexer.hpp"
#include "functions/text/pieces.hpp"
#include "functions/text/unicode.hpp"
#include "world/files/files.hpp"

namespace ilk {
namespace {

// By hand, people also write `>look` and `ann>look`. A reply such as `>>>` or `a->b` is no input.
std::optional<Cue> cue_in(std::string_view line) {
  if (auto cue = Cue::parse(line)) return cue;
  const std::size_t mark = line.find('>');
  if (mark == std::string_view::npos || mark + 1 == line.size()) return std::nullopt;
  const std::string_view typed = line.substr(mark + 1);
  std::string_view rest = typed;
  if (!is_letter_or_digit(take_code_point(rest))) return std::nullopt;
  return Cue::parse(fmt::format("{}> {}", line.substr(0, mark), typed));
}

// The `ann` of "ann| Hello."
std::optional<std::string> viewer_named_in(std::string_view line) {
  const std::string_view mark = line.substr(0, line.find(' '));
  std::string name = to_lower(mark.substr(0, mark.size() - 1));
  return mark.ends_with('|') && is_name(name) ? std::optional(std::move(name)) : std::nullopt;
}

}  // namespace

std::string_view without_trailing_blanks(std::string_view line) {
  return line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

bool is_blank_or_comment(std::string_view line) { return trim(line).empty() || trim(line).starts_with("//"); }

std::string line_of_reply(const std::string& who, const std::string& text, const Cue& cue) {
  const bool reads_as_a_reply =
      !cue_in(text) && !viewer_named_in(text) && to_lower(first_word(text)) != "include";
  return who == cue.viewer() && reads_as_a_reply ? text : fmt::format("{}| {}", who, text);
}

TranscriptFile::TranscriptFile(const std::filesystem::path& file, Stage& stage) : path(file) {
  const std::string whole = read_file(file);
  std::string_view text = without_byte_order_mark(whole);
  if (const std::size_t bad = std::min(find_bad_utf8(text), text.find('\0')); bad != std::string_view::npos) {
    refuse("{}:{}: this is not UTF-8 text; save the file as UTF-8", file.string(),
           std::ranges::count(text.substr(0, bad), '\n') + 1);
  }
  byte_order_mark_ = whole.substr(0, whole.size() - text.size());
  if (text.substr(0, text.find('\n')).ends_with('\r')) line_end_ = "\r\n";
  while (!text.empty()) {
    std::string_view line = take_until('\n', text);
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines_.push_back(Lines{std::string(line)});
  }
  read_steps(stage);
}

void TranscriptFile::read_steps(Stage& stage) {
  bool is_continuing = false;
  PendingEntry entry = stage.new_entry();
  for (std::size_t number = 1; number < lines_.size(); ++number) {
    const std::string_view line = without_trailing_blanks(lines_[number].front());
    if (is_blank_or_comment(line)) continue;
    if (auto cue = cue_in(line)) {
      if (is_continuing && cue->who.empty()) {
        steps.back().cue.text += "\n" + cue->text;
      } else {
        steps.push_back({*cue, number, number, {{cue->viewer(), {}}}});
        entry = stage.new_entry();
      }
      steps.back().last_line = number;
      is_continuing = cue->who.empty() && entry.add(cue->text);
      continue;
    }
    is_continuing = false;
    if (auto included = included_by(line)) {
      steps.push_back({.line = number, .included = std::move(*included)});
      continue;
    }
    Step& step = steps.empty() ? opening : steps.back();
    const auto name = viewer_named_in(line);
    const std::string_view text = name ? line.substr(std::min(line.size(), line.find('|') + 2)) : line;
    Reply& reply = step.expected[name.value_or(step.cue.viewer())];
    if (!is_blank_or_comment(text)) reply.push_back({std::string(text), number});
  }
}

// A reply may start with that word too, so the rest must look like a file's name.
std::optional<std::filesystem::path> TranscriptFile::included_by(std::string_view line) const {
  if (to_lower(take_first_word(line)) != "include" || line.empty()) return std::nullopt;
  if (line.size() > 2 && line.starts_with('"') && line.ends_with('"')) line = line.substr(1, line.size() - 2);
  const std::filesystem::path named = (path.parent_path() / line).lexically_normal();
  std::error_code no_such_name;
  for (const std::filesystem::path& file : {named, std::filesystem::path(named).concat(".transcript")}) {
    if (is_regular_file(file, no_such_name)) return file;
  }
  const bool precedes_replies = steps.empty() || !steps.back().included.empty();
  const bool is_meant = has_ending(named, ".transcript") || (precedes_replies && first_word(line) == line);
  return is_meant ? std::optional(named) : std::nullopt;
}

void TranscriptFile::rewrite(const Step& step, const std::string& who, const Reply& old,
                             const std::vector<Refitted>& fresh) {
  std::vector<Lines> kept;
  for (const Expected& line : old) kept.push_back(std::exchange(lines_[line.number], {}));
  std::size_t latest = old.empty() ? step.last_line : old.front().number;
  for (const auto& [text, was] : fresh) {
    if (was) latest = old[*was].number;
    lines_[latest].push_back(was && old[*was].text == text ? kept[*was].front()
                                                           : line_of_reply(who, text, step.cue));
  }
  // With no line of hers left, what another player sees would no longer be checked.
  if (fresh.empty() && who != step.cue.viewer()) lines_[latest].push_back(who + "|");
  is_rewritten = true;
}

void TranscriptFile::append(const Step& step, std::string line) {
  std::size_t last = step.last_line;
  for (const auto& [who, reply] : step.expected)
    last = std::max(last, reply.empty() ? 0 : reply.back().number);
  lines_[last].push_back(std::move(line));
  is_rewritten = true;
}

std::string TranscriptFile::text() const {
  std::string text = byte_order_mark_;
  for (const Lines& lines : lines_) {
    for (const std::string& line : lines) text.append(line).append(line_end_);
  }
  return text;
}

}  // namespace ilk
