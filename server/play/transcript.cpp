#include "server/play/transcript.hpp"

#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "server/play/transcript_file.hpp"
#include "world/files/files.hpp"

namespace ilk {
namespace {

namespace fs = std::filesystem;

// Files that include each other twice over would otherwise play for ever.
constexpr std::size_t max_includes = 1'000;

constexpr std::string_view error_label = "error: ";

// The lines that the two have in common at either end are shown once.
std::string diff_of(const Lines& expected, const Lines& actual, const std::string& prefix) {
  const std::size_t shorter = std::min(expected.size(), actual.size());
  std::size_t head = 0;
  while (head < shorter && line_matches(expected[head], actual[head])) ++head;
  std::size_t tail = 0;
  while (head + tail < shorter && line_matches(expected.rbegin()[tail], actual.rbegin()[tail])) ++tail;
  std::string diff;
  const auto add = [&](char sign, const Lines& lines, std::size_t from, std::size_t to) {
    for (std::size_t i = from; i < to; ++i) {
      // It comes with text that is pasted from a web page, and would make two lines differ that look alike.
      const bool hides_a_space = sign != ' ' && lines[i].find("\u00A0") != std::string::npos;
      diff += fmt::format("{} {}{}{}\n", sign, prefix, lines[i],
                          hides_a_space ? "  // with a no-break space" : "");
    }
  };
  add(' ', actual, 0, head);
  add('-', expected, head, expected.size() - tail);
  add('+', actual, head, actual.size() - tail);
  add(' ', actual, actual.size() - tail, actual.size());
  return diff;
}

Lines texts_of(const TranscriptFile::Reply& reply) {
  Lines texts;
  for (const TranscriptFile::Expected& line : reply) texts.push_back(line.text);
  return texts;
}

// An error's place depends on where the world is, and moves with every edit.
std::string without_place(const std::string& error) {
  for (std::size_t end = error.find(": ", error_label.size()); end != std::string::npos;
       end = error.find(": ", end + 1)) {
    const std::size_t colon = error.find_last_not_of("0123456789", end - 1);
    if (colon + 1 < end && error[colon] == ':')
      return fmt::format("{}{}{}", error_label, wildcard, error.substr(end));
  }
  return error;
}

// What one input brought about, beside what was written for it.
class Comparison {
 public:
  Comparison(const TranscriptFile::Step& step, const std::vector<Stage::Line>& lines)
      : step_(step), expected_(step.expected) {
    std::vector<const TranscriptFile::Expected*> used;
    const auto text_of = [](const Stage::Line& line) {
      return std::string(without_trailing_blanks(without_styles(line.text)));
    };
    for (const Stage::Line& line : lines) {
      if (line.is_apology) apologies_.push_back(text_of(line));
    }
    for (const Stage::Line& line : lines) {
      const std::string text = text_of(line);
      if (!is_blank_or_comment(text)) actual_[line.who].push_back(text);
      if (line.is_error && !is_spelled_out(line, text, used)) unspoken.push_back(text);
    }
  }

  [[nodiscard]] std::string diff() {
    std::string diff;
    for (const auto& [who, reply] : expected_) {
      if (!reply_matches(texts_of(reply), actual_[who]))
        diff += diff_of(texts_of(reply), actual_[who], who == step_.cue.viewer() ? "" : who + "| ");
    }
    return diff;
  }

  [[nodiscard]] std::string remarks() {
    std::string text;
    for (const std::string& remark : actual_[""]) text += fmt::format("  // {}\n", remark);
    return text;
  }

  void rewrite_replies(TranscriptFile& file) {
    for (const auto& [who, reply] : expected_) {
      const Lines& seen = actual_[who];
      const bool hides_an_error = std::ranges::find_first_of(seen, unspoken) != seen.end();
      if (!hides_an_error && reply_matches(texts_of(reply), seen)) continue;
      std::vector<Refitted> fresh = refit(texts_of(reply), seen, unspoken);
      for (Refitted& line : fresh) {
        if (std::ranges::count(unspoken, line.text) > 0) line.text = without_place(line.text);
      }
      file.rewrite(step_, who, reply, fresh);
    }
  }

  void append_errors(TranscriptFile& file) {
    for (const std::string& error : unspoken) {
      if (std::ranges::count(actual_[""], error) > 0) file.append(step_, without_place(error));
    }
  }

  Lines unspoken;  // errors

 private:
  // Each line that is written stands for one error. A player sees no cause, so its line is no part of the
  // reply.
  bool is_spelled_out(const Stage::Line& error, const std::string& text,
                      std::vector<const TranscriptFile::Expected*>& used) {
    const auto take = [&](const auto& fits) -> const TranscriptFile::Expected* {
      for (const auto& [who, reply] : step_.expected) {
        for (const TranscriptFile::Expected& line : reply) {
          if (fits(line.text) && std::ranges::count(used, &line) == 0) return used.emplace_back(&line);
        }
      }
      return nullptr;
    };
    const auto* cause =
        take([&](auto& line) { return line.starts_with("error") && line_matches(line, text); });
    if (cause != nullptr && error.who.empty()) {
      for (auto& [who, reply] : expected_)
        std::erase_if(reply, [&](const auto& line) { return line.number == cause->number; });
    }
    if (apologies_.empty()) return cause != nullptr;
    const std::string apology = apologies_.front();
    apologies_.erase(apologies_.begin());
    return cause != nullptr ||
           take([&](auto& line) { return !is_gap(line) && line_matches(line, apology); }) != nullptr;
  }

  const TranscriptFile::Step& step_;
  std::map<std::string, TranscriptFile::Reply> expected_;
  std::map<std::string, Lines> actual_;  // by who sees them
  Lines apologies_;                      // for the errors that are yet to be judged
};

class Replayer {
 public:
  Replayer(Stage& stage, bool updates) : stage_(stage), updates_(updates) {}

  Replayed run(const fs::path& path) && {
    try {
      play(path);
      if (!has_begun_)
        refuse("{}: there is nothing to test: no line starts with `> `, `NAME> ` or `@ `", path.string());
    } catch (const Error& error) {
      result_.faults.append(error.what()) += '\n';
    }
    return std::move(result_);
  }

 private:
  void play(const fs::path& path) {
    TranscriptFile file(path, stage_);
    // What an included file is told after other inputs need not be what it is told elsewhere.
    const bool may_update = updates_ && !has_begun_;
    playing_.push_back(fs::weakly_canonical(path));
    for (const TranscriptFile::Step& step : file.steps) {
      if (!step.included.empty()) {
        include(file, step);
        continue;
      }
      if (!std::exchange(has_begun_, true)) judge(file, file.opening, stage_.open(), may_update);
      judge(file, step, stage_.perform(step.cue), may_update);
    }
    playing_.pop_back();
    if (!file.is_rewritten) return;
    replace_file(path, file.text());
    result_.has_updated = true;
  }

  void include(const TranscriptFile& file, const TranscriptFile::Step& step) {
    const auto cannot = [&](std::string_view why) {
      refuse("{}:{}: cannot include {}: {}", file.path.string(), step.line, step.included.string(), why);
    };
    if (!is_regular_file(step.included)) cannot("there is no such file");
    if (std::ranges::count(playing_, fs::weakly_canonical(step.included)) > 0) cannot("it includes itself");
    if (++includes_ > max_includes) cannot(fmt::format("that passes the limit of {} includes", max_includes));
    for (const auto& [who, reply] : step.expected) {
      if (!reply.empty())
        refuse("{}:{}: an `include` has no reply; a comment starts with //", file.path.string(),
               reply[0].number);
    }
    play(step.included);
  }

  void judge(TranscriptFile& file, const TranscriptFile::Step& step, const std::vector<Stage::Line>& lines,
             bool may_update) {
    const bool is_opening = &step == &file.opening;
    Comparison comparison(step, lines);
    const std::string diff = is_opening ? "" : comparison.diff();
    if (diff.empty() && comparison.unspoken.empty()) return;
    const std::string place = fmt::format("{}:{}", file.path.string(), step.line);
    if (may_update) {
      if (!is_opening) comparison.rewrite_replies(file);
      comparison.append_errors(file);
      result_.changes +=
          fmt::format("{}: {}\n{}", place, is_opening ? "the arrival" : step.cue.written(), diff);
      for (const std::string& error : comparison.unspoken)
        result_.changes += fmt::format("  It now expects this {}\n", error);
      return;
    }
    result_.faults += fmt::format(
        "{}: {}\n  {}\n{}{}", place,
        diff.empty() ? "a script error is not spelled out" : "the reply differs (- expected, + got)",
        is_opening ? "// as Tester arrives" : step.cue.written(), diff, comparison.remarks());
    for (const std::string& error : diff.empty() ? comparison.unspoken : Lines()) {
      if (step.cue.who.empty() && !is_opening) result_.faults += fmt::format("  // {}\n", error);
      result_.faults += fmt::format("  If it is meant, add the line: {}\n", without_place(error));
    }
  }

  Stage& stage_;
  bool updates_;
  bool has_begun_ = false;
  std::size_t includes_ = 0;
  std::vector<fs::path> playing_;
  Replayed result_;
};

}  // namespace

Replayed replay_transcript(Stage& stage, const fs::path& file, bool updates) {
  return Replayer(stage, updates).run(file);
}

}  // namespace ilk
