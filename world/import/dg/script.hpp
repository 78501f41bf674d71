// The shape of a DG script. The game has no parser: it scans for the next `end` or `done` as it runs, and so
// puts up with blocks that are never closed, and with closers that close nothing. So does this, with a
// remark.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ilk::dg {

// Far above any script that was typed by hand, and within what the language allows.
constexpr int deepest_nesting = 40;
constexpr std::size_t longest_line = 2000;

// Thrown for a script that cannot be translated.
struct Remark {
  int line = 0;  // from 0
  std::string cause;
  std::string detail;
};

struct Statement {
  enum class Form : std::uint8_t { command, comment, choice, loop, selection, branch };

  Form form = Form::command;
  int line = 0;
  std::string text;             // of a branch, its condition or its case
  bool is_default = false;      // of a branch: `else` or `default`
  std::vector<Statement> body;  // of a choice or a selection, its branches
};

using Block = std::vector<Statement>;

[[nodiscard]] Block parse_script(std::string_view script, std::vector<Remark>& remarks);

}  // namespace ilk::dg
