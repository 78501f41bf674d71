// Lines from standard input: through readline on a terminal, and plainly from a pipe, where readline would
// echo them and eat their tabs.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/console/pending_entry.hpp"

namespace ilk {

class LineReader {
 public:
  using Completer = std::function<std::vector<std::string>(std::string_view prefix)>;

  // The history lasts between runs in a file of this name in the home folder. One reader at a time.
  explicit LineReader(std::string_view history_name, Completer completer = {});
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader();

  [[nodiscard]] bool is_terminal() const { return is_terminal_; }

  // Nothing at the end of the input.
  std::optional<std::string> line(const std::string& prompt);

  // As many lines as it takes. Ctrl-C drops them and starts again.
  std::optional<std::string> entry(const std::string& prompt,
                                   const PendingEntry::IsUnfinished& is_unfinished);

 private:
  std::optional<std::string> read(const std::string& prompt);
  std::optional<std::string> read_from_terminal(const std::string& prompt);

  bool is_terminal_;
  std::string history_file_;
  Completer completer_;
  std::deque<std::string> pasted_;  // readline gives a whole paste as one line
};

}  // namespace ilk
