// A transcript as it was written: its inputs, the reply expected to each, and the lines that they stand on,
// so that a reply can be rewritten and all else left alone.
#pragma once

#include "server/play/stage.hpp"
#include "server/play/wildcards.hpp"

namespace ilk {

class TranscriptFile {
 public:
  struct Expected {
    std::string text;
    std::size_t number;  // of its line
  };
  using Reply = std::vector<Expected>;

  // An input, or an `include`.
  struct Step {
    Cue cue;
    std::size_t line = 1;
    std::size_t last_line = 0;              // of the input
    std::map<std::string, Reply> expected;  // by who sees it
    std::filesystem::path included;
  };

  // The stage says which console entries go on to the next line. Throws an Error.
  TranscriptFile(const std::filesystem::path& file, Stage& stage);

  void rewrite(const Step& step, const std::string& who, const Reply& old,
               const std::vector<Refitted>& fresh);
  void append(const Step& step, std::string line);
  [[nodiscard]] std::string text() const;

  std::filesystem::path path;
  Step opening;  // what precedes the first step, where only errors count
  std::vector<Step> steps;
  bool is_rewritten = false;

 private:
  void read_steps(Stage& stage);
  [[nodiscard]] std::optional<std::filesystem::path> included_by(std::string_view line) const;

  std::vector<Lines> lines_ = std::vector<Lines>(1);  // by number: what now stands for each
  std::string byte_order_mark_;
  std::string_view line_end_ = "\n";
};

[[nodiscard]] std::string_view without_trailing_blanks(std::string_view line);
[[nodiscard]] bool is_blank_or_comment(std::string_view line);

// What `who` saw after that cue, with the name before it wherever it would be read as something else.
[[nodiscard]] std::string line_of_reply(const std::string& who, const std::string& text, const Cue& cue);

}  // namespace ilk
