// Fits the words of one command to a form, slot by slot, backing up when a slot cannot be filled. It builds
// no refusal until every form has failed and it is asked to `explain`; then the form that got furthest
// speaks.
#pragma once

#include <map>

#include "world/commands/reading.hpp"

namespace ilk {

class Matcher {
 public:
  Matcher(const Speaker& speaker, Words& words, std::size_t verb_word, std::span<const Answer> answers)
      : speaker_(speaker), words_(words), verb_word_(verb_word), answers_(answers) {}

  // A command, or a question about which thing is meant. A form with text reads on past `end`.
  [[nodiscard]] std::optional<Reading> read(const Form& form, std::size_t end, PhraseReader::Style style);

  // Nothing if no form even starts to fit.
  [[nodiscard]] std::optional<Refusal> explain(std::span<const Form> forms, std::size_t end);

  [[nodiscard]] bool names_something(const Atom& verb, WordRange range);

 private:
  // Of two complaints the greater is shown, and of equals the first.
  struct Progress {
    enum class Stage : std::uint8_t { wording, noun, unfinished_and_unfit, unfit, unfinished };

    std::size_t anchors = 0;  // prepositions and particles found
    std::size_t words = 0;
    Stage stage = Stage::wording;
    std::ptrdiff_t merit = 0;

    auto operator<=>(const Progress&) const = default;
  };

  bool match(std::size_t slot, std::size_t at);
  bool match_part(std::size_t slot, Part part);
  bool match_word(std::size_t slot, std::size_t at);
  bool match_number(std::size_t slot, std::size_t at);
  bool match_text(std::size_t slot, std::size_t at);
  bool match_short_text(std::size_t slot, std::size_t at);
  bool match_noun(std::size_t slot, std::size_t at);
  bool conclude(std::size_t at);

  [[nodiscard]] bool has_word(std::size_t at) { return form_->has_text ? words_.has(at) : at < end_; }
  [[nodiscard]] std::size_t last_end(std::size_t at, std::size_t most);
  [[nodiscard]] bool is_worded(const Meaning& meaning, const Slot& slot, std::size_t at);
  [[nodiscard]] bool may_start(std::size_t slot, std::size_t at);
  [[nodiscard]] bool afford(std::size_t effort);
  PhraseReader& phrases_for(const Atom& verb);

  // In complaints.cpp.
  [[nodiscard]] std::size_t anchors_before(std::size_t slot) const;
  void complain(Progress progress, const std::function<Refusal()>& word_it);
  void complain_of_wording(std::size_t slot, std::size_t at);
  [[nodiscard]] bool is_likely_division(std::size_t slot, std::size_t end, const Phrase* phrase);
  void complain_of_noun(std::size_t slot, std::size_t end, const Miss& miss);
  void complain_of_missing(std::size_t slot, std::size_t at);

  const Speaker& speaker_;
  Words& words_;
  std::size_t verb_word_;
  std::span<const Answer> answers_;
  Scopes own_scopes_;
  std::map<const Atom*, PhraseReader> phrases_;  // for each verb that has needed its scope
  std::size_t effort_ = 0;

  const Form* form_ = nullptr;
  std::size_t end_ = 0;
  PhraseReader::Style style_;
  std::vector<Part> parts_;
  std::optional<Reading> found_;

  bool is_explaining_ = false;
  std::optional<Refusal> complaint_;
  Progress furthest_;
  std::vector<std::string> joints_;  // of every form that only lacks its end
};

}  // namespace ilk
