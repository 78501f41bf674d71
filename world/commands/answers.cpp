#include "world/commands/answers.hpp"

#include "functions/text/unicode.hpp"
#include "world/commands/english.hpp"
#include "world/commands/reader.hpp"
#include "world/commands/selection.hpp"

namespace ilk {
namespace {

using AnswerReading = std::variant<std::monostate, Resumption, Refusal>;

// "Put the lamp in what?" takes "box", "in the box", or "table" if that means "on". A line that starts with
// a verb must complete the command outright, and no line becomes the command's text.
AnswerReading read_missing_part(const Speaker& speaker, const Question& question, std::string_view line,
                                bool has_verb) {
  AnswerReading refused;
  for (const std::string& joint : question.joints) {
    const std::string completed = question.about.line + joint + " " + std::string(line);
    Words words(completed);
    if (!words.has(0)) break;
    CommandReader reader(speaker, words, 0, question.about.answers);
    static_cast<void>(reader.find_verb());
    const Reading reading = reader.read(!has_verb);
    const Refusal* refusal = std::get_if<Refusal>(&reading);
    Resumption resumption{{completed, question.about.answers}};
    if (refusal == nullptr ? !std::get<Command>(reading).form->has_text
                           : refusal->question && !refusal->question->choices.empty())
      return resumption;
    if (refusal != nullptr && refusal->has_understood && !has_verb && refused.index() == 0)
      refused = resumption;
  }
  return refused;
}

Resumption resume(const Question& question, std::vector<Value> things, bool means_all,
                  std::string_view rest = {}) {
  Resumption resumption{question.about, rest};
  std::erase_if(resumption.answered.answers,
                [&](const Answer& earlier) { return earlier.word == question.word; });
  resumption.answered.answers.push_back({question.word, std::move(things), means_all});
  return resumption;
}

std::vector<Value> labelled(const Fits& choices, std::string_view label) {
  std::vector<Value> things;
  for (const Fit& choice : choices) {
    const std::string own = choice.thing->label();
    if (own == label || "the " + own == label) things.push_back(choice.thing->value);
  }
  return things;
}

AnswerReading read_choice(const Speaker& speaker, const Question& question, Words& words, bool has_verb) {
  Scope choices(speaker.runtime, question.choices);
  // Whatever words a name is made of, it can be typed back.
  if (auto things = labelled(choices.everything(), to_lower(trim(words.rest_from(0)))); !things.empty())
    return resume(question, std::move(things), false);

  if (speaker.vocabulary.leading_mark(words.rest_from(0)) > 0) return {};  // "'red" is speech

  std::size_t end = 1;
  while (words.has(end) && words[end] != "then") ++end;
  const std::string_view rest = words.has(end) ? words.rest_from(end) : std::string_view();
  while (end > 1 && english::is_and(words[end - 1].folded)) --end;
  PhraseReader reader(words, choices, speaker.places, speaker.actor, speaker.conversation);
  auto read = reader.read({0, end}, {.may_abbreviate = !has_verb, .is_among_few = true});
  Phrase* phrase = std::get_if<Phrase>(&read);
  if (phrase == nullptr) return {};

  // A number alone is a place in the list, like an ordinal.
  for (Noun& noun : phrase->nouns) {
    if (noun.name.size() > 0) continue;
    if (!noun.ordinal && english::cardinal(words, noun.range)) std::swap(noun.count, noun.ordinal);
    if (noun.ordinal) noun.fits = &choices.among(std::span(question.choices).first(question.offered));
  }
  const Selection selection = select_things(*phrase, {}, speaker.runtime.budget);
  if (selection.result > Selection::Result::ambiguous)
    return Refusal{"parser_no_such_choice", {words.quoted({0, end})}};
  if (selection.result == Selection::Result::ambiguous)
    return resume(question, selection.things, false, rest);
  if (selection.things.size() > 1 || !phrase->exceptions.empty())
    return resume(question, selection.things, true, rest);
  const Fits& chosen = choices.among(selection.things);
  if (chosen.empty()) return {};
  const Noun& noun = phrase->nouns.front();
  if (noun.ordinal && noun.name.size() > 0) return resume(question, selection.things, true, rest);
  return resume(question, labelled(choices.everything(), chosen.front().thing->label()), false, rest);
}

}  // namespace

AnswerReading read_answer(const Speaker& speaker, const Question& question, std::string_view line) {
  Words words(line);
  if (!words.has(0)) return {};
  const bool has_verb = speaker.is_opening(words[0].folded) || words[0] == "g";
  if (!question.choices.empty()) return read_choice(speaker, question, words, has_verb);
  return speaker.vocabulary.leading_mark(trim(line)) > 0
             ? AnswerReading()
             : read_missing_part(speaker, question, line, has_verb);
}

}  // namespace ilk
