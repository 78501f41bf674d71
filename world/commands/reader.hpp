// Reads one command from a line: finds its verb and where it ends, and tries the verb's forms in turn.
#pragma once

#include "world/commands/matcher.hpp"

namespace ilk {

class CommandReader {
 public:
  // There must be a word at `first`.
  CommandReader(const Speaker& speaker, Words& words, std::size_t first, std::span<const Answer> answers = {})
      : speaker_(speaker), words_(words), first_(first), matcher_(speaker, words, first, answers) {}

  // Whether the first word, just as typed, starts a command. Ask this before anything else.
  [[nodiscard]] bool find_verb();

  [[nodiscard]] bool is_again();
  [[nodiscard]] Reading read(bool may_abbreviate = true);

  // The command's own words, and the first word of the next, if there is one.
  [[nodiscard]] std::string_view typed();
  [[nodiscard]] std::optional<std::size_t> next();

 private:
  struct Ending {
    std::size_t end;
    std::size_t next;
  };

  [[nodiscard]] std::optional<Refusal> expand_verb();
  [[nodiscard]] Refusal unknown_verb(std::string_view near);
  [[nodiscard]] bool starts_command(std::size_t at);
  [[nodiscard]] Ending ending_before(std::size_t next) const;
  const Ending& ending();
  [[nodiscard]] std::optional<Ending> ending_at_and();
  [[nodiscard]] std::optional<Reading> try_forms(bool with_text, std::size_t end, bool may_abbreviate);
  [[nodiscard]] bool may_divide_after_all(std::size_t end) const;

  const Speaker& speaker_;
  Words& words_;
  std::size_t first_;
  Matcher matcher_;
  std::span<const Form> forms_;
  std::optional<Ending> ending_;  // found when first needed, which for `say` is never
  bool takes_rest_of_line_ = false;
};

}  // namespace ilk
