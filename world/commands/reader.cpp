#include "world/commands/reader.hpp"

#include "atoms/suggest.hpp"
#include "world/commands/english.hpp"

namespace ilk {
namespace {

bool means_again(const Word& word) { return word == "again" || word == "g"; }

bool is_only_a_stop(const Word& word) { return word == "." || word == ";"; }

bool are_same_verbs(std::span<const Form> a, std::span<const Form> b) {
  return std::ranges::equal(
      a, b, [](const Form& x, const Form& y) { return x.verb == y.verb && x.bare_word == y.bare_word; });
}

}  // namespace

bool CommandReader::find_verb() {
  const Vocabulary& vocabulary = speaker_.vocabulary;
  forms_ = vocabulary.forms(words_[first_].folded);
  const std::size_t mark = vocabulary.leading_mark(words_.rest_from(first_));
  if (mark > 0 && (forms_.empty() || mark >= words_[first_].typed.size()) &&
      speaker_.is_opening(words_.rest_from(first_).substr(0, mark))) {
    words_.cut(first_, mark);
    forms_ = vocabulary.forms(words_[first_].folded);
  }
  if (!speaker_.knows_any(forms_)) forms_ = {};
  return !forms_.empty();
}

bool CommandReader::is_again() {
  return forms_.empty() && means_again(words_[first_]) && ending().end == first_ + 1;
}

Refusal CommandReader::unknown_verb(std::string_view near) {
  return {"parser_unknown_verb", {words_.quoted({first_, first_ + 1}), near.empty() ? Value() : Value(near)}};
}

// Takes the first word for the start of a longer one, if that leaves no doubt.
std::optional<Refusal> CommandReader::expand_verb() {
  Runtime& runtime = speaker_.runtime;
  const auto& openings = speaker_.vocabulary.openings();
  const std::string start = words_[first_].folded;
  Dispatcher& may_abbreviate = runtime.function("may_abbreviate", 1);
  const auto allows_it = [&](const Form& form) {
    const Value verb = form.verb;
    return runtime.vm.call_or_nil(may_abbreviate, {&verb, 1}).is_true() || !speaker_.knows(*form.verb);
  };

  Dispatcher& may_suggest = runtime.function("may_suggest", 1);
  const auto is_harmless = [&](const Form& form) {
    const Value verb = form.verb;
    return !speaker_.knows(*form.verb) || runtime.vm.call_or_nil(may_suggest, {&verb, 1}).is_true();
  };

  std::vector<const Vocabulary::Index<Form>::value_type*> rivals;
  std::string_view near;
  for (auto at = openings.lower_bound(start); at != openings.end() && at->first.starts_with(start); ++at) {
    const auto& [word, forms] = *at;
    if (!speaker_.knows_any(forms)) continue;
    if (start.empty() || !std::ranges::all_of(forms, allows_it)) {
      if (std::ranges::all_of(forms, is_harmless)) near = word;
      continue;
    }
    // "inv" and "inventory" are one verb, and "nor" is "north" rather than "northeast".
    const auto* last = rivals.empty() ? nullptr : rivals.back();
    if (last != nullptr && are_same_verbs(forms, last->second)) {
      if (word.starts_with(last->first)) rivals.back() = &*at;
    } else if (last == nullptr || forms.front().bare_word == nullptr ||
               last->second.front().bare_word == nullptr || !word.starts_with(last->first)) {
      rivals.push_back(&*at);
    }
  }
  if (rivals.size() == 1) {
    forms_ = rivals.front()->second;
    return std::nullopt;
  }
  if (!rivals.empty()) {
    std::vector<Value> words;
    words.reserve(rivals.size());
    for (const auto* rival : rivals) words.emplace_back(rival->first);
    return Refusal{"parser_which_verb", {words_.quoted({first_, first_ + 1}), words}};
  }
  if (!near.empty()) return unknown_verb(near);

  NearName nearest(start);
  runtime.budget.spend(openings.size() * 4);
  for (const auto& [word, forms] : openings) {
    // Any short word is near "e" or "se".
    if (word.size() > 2 && speaker_.knows_any(forms) && std::ranges::all_of(forms, is_harmless))
      nearest.consider(word);
  }
  return unknown_verb(nearest.best());
}

bool CommandReader::starts_command(std::size_t at) {
  constexpr std::size_t steps_a_look_up = 16;
  speaker_.runtime.budget.spend(steps_a_look_up);
  return words_.has(at) && (speaker_.is_opening(words_[at].folded) || means_again(words_[at]));
}

CommandReader::Ending CommandReader::ending_before(std::size_t next) const {
  std::size_t end = next;
  while (end > first_ + 1 && (english::is_and(words_[end - 1].folded) || is_only_a_stop(words_[end - 1])))
    --end;
  return {end, next};
}

// At "then", or at a full stop that a verb follows.
const CommandReader::Ending& CommandReader::ending() {
  if (ending_) return *ending_;
  std::size_t at = first_ + 1;
  for (; words_.has(at) && words_[at] != "then"; ++at) {
    const Word& before = words_[at - 1];
    if (before.has_stop && !english::is_one_of(before.folded, {"mr", "mrs", "ms", "dr", "st"}) &&
        starts_command(at))
      break;
  }
  speaker_.runtime.budget.spend(at - first_);
  return *(ending_ = ending_before(at));
}

// "take lamp and go north" is two commands, but only once it has failed as one.
std::optional<CommandReader::Ending> CommandReader::ending_at_and() {
  const std::size_t end = ending().end;
  for (std::size_t at = first_ + 2; at < end; ++at) {
    if (!english::is_and(words_[at - 1].folded) || !starts_command(at)) continue;
    const std::span<const Form> forms = speaker_.vocabulary.forms(words_[at].folded);
    const bool is_alone = at + 1 == end || english::is_and(words_[at + 1].folded);
    const auto needs_more = [](const Form& form) {
      return form.slots.size() > (form.bare_word != nullptr ? 1 : 0);
    };
    if (is_alone && !forms.empty() && std::ranges::all_of(forms, needs_more)) continue;
    if (!matcher_.names_something(*forms_.front().verb, {at, at + (is_alone ? 1 : 2)}))
      return ending_before(at);
  }
  return std::nullopt;
}

// Whether the command is like "get all box", for a verb that could take the two as separate phrases.
bool CommandReader::may_divide_after_all(std::size_t end) const {
  return end > first_ + 2 && words_[first_ + 1] == "all" && !words_[first_ + 1].typed.ends_with('.') &&
         std::ranges::any_of(forms_, &Form::has_nouns_side_by_side);
}

// An exact word always wins, so every form is tried with whole words before any with abbreviations.
std::optional<Reading> CommandReader::try_forms(bool with_text, std::size_t end, bool may_abbreviate) {
  const auto in_style = [&](PhraseReader::Style style) -> std::optional<Reading> {
    for (const Form& form : forms_) {
      const bool lacks_words = !with_text && form.bare_word == nullptr && first_ + form.slots.size() >= end;
      if (form.has_text != with_text || lacks_words) continue;
      if (auto reading = matcher_.read(form, end, style)) return reading;
    }
    return std::nullopt;
  };
  if (may_divide_after_all(end)) {
    if (auto reading = in_style({.may_abbreviate = may_abbreviate, .all_needs_a_plural = true}))
      return reading;
  }
  if (auto reading = in_style({})) return reading;
  return may_abbreviate ? in_style({.may_abbreviate = true}) : std::nullopt;
}

Reading CommandReader::read(bool may_abbreviate) {
  if (forms_.empty()) {
    if (auto refusal = expand_verb()) return std::move(*refusal);
  }
  if (!forms_.front().has_text) {
    if (auto reading = try_forms(false, ending().end, may_abbreviate)) return std::move(*reading);
    if (const auto sooner = ending_at_and()) {
      ending_ = sooner;
      if (auto reading = try_forms(false, sooner->end, may_abbreviate)) return std::move(*reading);
    }
  }
  if (auto reading = try_forms(true, 0, may_abbreviate)) {
    takes_rest_of_line_ = true;
    return std::move(*reading);
  }
  if (auto refusal = matcher_.explain(forms_, ending().end)) return std::move(*refusal);
  // Either the verb lacks its second word, as "pick" its "up", or the matcher ran out of effort.
  for (const Form& form : forms_) {
    if (std::ranges::count(form.slots, Slot::Role::particle, &Slot::role) > 0 && speaker_.knows(*form.verb))
      return unknown_verb(form.wording);
  }
  return Refusal{"parser_too_much"};
}

std::string_view CommandReader::typed() {
  return takes_rest_of_line_ ? words_.rest_from(first_) : words_.typed({first_, ending().end});
}

std::optional<std::size_t> CommandReader::next() {
  return takes_rest_of_line_ ? std::nullopt : std::optional(ending().next);
}

}  // namespace ilk
