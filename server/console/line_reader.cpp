#include "server/console/line_reader.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>
#include <sstream>
#include <utility>
// After <cstdio>, which they need.
#include <readline/history.h>
#include <readline/readline.h>

#include "atoms/suggest.hpp"
#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

constexpr int history_length = 1'000;

// Readline's callbacks carry no pointer of ours, and there is only one terminal.
const LineReader::Completer* terminal_completer = nullptr;
volatile std::sig_atomic_t was_interrupted = 0;

char* next_completion(const char* prefix, int is_later_call) {
  static std::vector<std::string> remaining;
  if (is_later_call == 0)
    remaining = *terminal_completer ? (*terminal_completer)(prefix) : std::vector<std::string>();
  if (remaining.empty()) return nullptr;
  rl_completion_suppress_append = 1;
  char* completion = strdup(remaining.back().c_str());
  remaining.pop_back();
  return completion;
}

// Such an entry stays out of the history file, even if its command is misspelt.
bool may_hold_password(std::string_view entry) {
  const std::string typed = to_lower(trim(entry));
  NearName near(std::string_view(typed).substr(0, typed.find_first_of(" (")));
  near.consider("password");
  return typed.find("password") != std::string::npos || !near.best().empty();
}

int drop_line_if_interrupted() {
  if (was_interrupted != 0) {
    rl_replace_line("", 0);
    rl_crlf();
    rl_done = 1;
  }
  return 0;
}

}  // namespace

LineReader::LineReader(std::string_view history_name, Completer completer)
    : is_terminal_(isatty(STDIN_FILENO) != 0), completer_(std::move(completer)) {
  if (!is_terminal_) return;
  terminal_completer = &completer_;
  rl_readline_name = "ilk";
  rl_completion_entry_function = next_completion;
  rl_basic_word_break_characters = " \t\n\"<>=!+-*/%()[]{},.:;&";
  rl_event_hook = drop_line_if_interrupted;
  stifle_history(history_length);
  if (const char* home = std::getenv("HOME"))
    history_file_ = std::string(home).append("/").append(history_name);
  read_history(history_file_.c_str());
}

LineReader::~LineReader() {
  if (is_terminal_) write_history(history_file_.c_str());
}

std::optional<std::string> LineReader::read_from_terminal(const std::string& prompt) {
  if (pasted_.empty()) {
    const auto previous = std::signal(SIGINT, [](int) { was_interrupted = 1; });
    const std::unique_ptr<char, decltype(&std::free)> typed(readline(prompt.c_str()), std::free);
    std::signal(SIGINT, previous);
    if (!typed) {
      std::cout << '\n';
      return std::nullopt;
    }
    std::istringstream lines(typed.get());
    for (std::string line; std::getline(lines, line);) pasted_.push_back(line);
    if (pasted_.empty()) return "";
  }
  std::string line = std::move(pasted_.front());
  pasted_.pop_front();
  return line;
}

std::optional<std::string> LineReader::read(const std::string& prompt) {
  if (is_terminal_) return read_from_terminal(prompt);
  std::string text;
  if (!std::getline(std::cin, text)) return std::nullopt;
  if (text.ends_with('\r')) text.pop_back();
  return std::string(without_byte_order_mark(text));
}

std::optional<std::string> LineReader::line(const std::string& prompt) {
  return entry(prompt, [](std::string_view) { return false; });
}

std::optional<std::string> LineReader::entry(const std::string& prompt,
                                             const PendingEntry::IsUnfinished& is_unfinished) {
  PendingEntry entry(is_unfinished);
  while (const auto next = read(entry.has_begun() ? "... " : prompt)) {
    if (was_interrupted != 0) {
      was_interrupted = 0;
      entry = PendingEntry(is_unfinished);
    } else if (!entry.add(*next)) {
      break;
    }
  }
  if (!entry.has_begun()) return std::nullopt;
  if (is_terminal_ && !entry.text().empty() && !may_hold_password(entry.text()))
    add_history(entry.text().c_str());
  return entry.text();
}

}  // namespace ilk
