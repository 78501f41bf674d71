#include "world/commands/matcher.hpp"

#include "functions/text/unicode.hpp"
#include "world/commands/binder.hpp"
#include "world/commands/english.hpp"

namespace ilk {
namespace {

// In slots and nouns tried for one form. The longest list that a line can hold takes under half; only
// words that could be divided among the phrases in very many ways take more, and they are refused.
constexpr std::size_t max_effort = 20'000;

constexpr std::size_t steps_an_effort = 8;
constexpr std::size_t effort_a_noun = 4;

// Stands for the end of the line after a `text`, whose words are never cut.
constexpr std::size_t after_text = std::string_view::npos;

// With what follows it. A quotation loses its marks, and one that is empty or never closed is just words.
std::pair<std::string_view, std::string_view> first_word_or_quotation(std::string_view text) {
  for (const auto& [opening, closing] :
       {std::pair<std::string_view, std::string_view>{"\"", "\""}, {"“", "”"}}) {
    const std::size_t end =
        text.starts_with(opening) ? text.find(closing, opening.size()) : std::string_view::npos;
    if (end == std::string_view::npos) continue;
    const std::string_view quoted = trim(text.substr(opening.size(), end - opening.size()));
    const std::string_view after = text.substr(end + closing.size());
    if (!quoted.empty() && (after.empty() || is_among(after.front(), " ,"))) return {quoted, after};
  }
  std::string_view word = text.substr(0, text.find(' '));
  if (word.size() > 1 && word.ends_with(',')) word.remove_suffix(1);
  return {word, text.substr(word.size())};
}

}  // namespace

PhraseReader& Matcher::phrases_for(const Atom& verb) {
  if (const auto known = phrases_.find(&verb); known != phrases_.end()) return known->second;
  Scope& scope = (speaker_.scopes != nullptr ? *speaker_.scopes : own_scopes_).of(speaker_, verb);
  return phrases_.try_emplace(&verb, words_, scope, speaker_.places, speaker_.actor, speaker_.conversation)
      .first->second;
}

bool Matcher::names_something(const Atom& verb, WordRange range) {
  return std::holds_alternative<Phrase>(phrases_for(verb).read(range, {}));
}

std::optional<Reading> Matcher::read(const Form& form, std::size_t end, PhraseReader::Style style) {
  if ((form_ == nullptr || form_->verb != form.verb) && !speaker_.knows(*form.verb)) return std::nullopt;
  form_ = &form;
  end_ = end;
  style_ = style;
  effort_ = 0;
  const bool is_abbreviated_word =
      form.bare_word != nullptr && std::ranges::count(speaker_.vocabulary.meanings(words_[verb_word_].folded),
                                                      form.bare_word, &Meaning::atom) == 0;
  const bool fits = is_abbreviated_word
                        ? match_part(0, {form.slots.data(), {verb_word_, verb_word_ + 1}, form.bare_word})
                        : match(0, verb_word_ + (form.bare_word != nullptr ? 0 : 1));
  return fits ? std::move(found_) : std::nullopt;
}

bool Matcher::afford(std::size_t effort) {
  speaker_.runtime.budget.spend(effort * steps_an_effort);
  return (effort_ += effort) <= max_effort;
}

bool Matcher::match(std::size_t slot, std::size_t at) {
  if (!afford(1)) return false;
  const bool is_out_of_words = at == after_text || !has_word(at);
  if (slot == form_->slots.size() && is_out_of_words) return conclude(at);
  if (is_out_of_words) {
    if (is_explaining_) complain_of_missing(slot, at);
    return false;
  }
  if (slot < form_->slots.size()) {
    switch (form_->slots[slot].role) {
      case Slot::Role::particle: return may_start(slot, at) && match(slot + 1, at + 1);
      case Slot::Role::text: return match_text(slot, at);
      case Slot::Role::noun: return match_noun(slot, at);
      case Slot::Role::number:
        if (match_number(slot, at)) return true;
        break;
      default:
        if (match_word(slot, at)) return true;
    }
  }
  if (is_explaining_) complain_of_wording(slot, at);
  return false;
}

bool Matcher::match_part(std::size_t slot, Part part) {
  const std::size_t next = part.range.end;
  parts_.push_back(std::move(part));
  const bool fits = match(slot + 1, next);
  parts_.pop_back();
  return fits;
}

bool Matcher::is_worded(const Meaning& meaning, const Slot& slot, std::size_t at) {
  for (std::size_t i = 1; i < meaning.words.size(); ++i) {
    if (!has_word(at + i) || words_[at + i] != meaning.words[i]) return false;
  }
  return speaker_.runtime.hierarchy.ancestry(*meaning.atom).contains(slot.kind) &&
         (!meaning.is_verb || speaker_.knows(*meaning.atom));
}

// A quick look at what follows, which saves reading most of the phrases that could not be followed by it.
bool Matcher::may_start(std::size_t slot, std::size_t at) {
  if (slot == form_->slots.size()) return !has_word(at);
  const Slot& next = form_->slots[slot];
  if (!has_word(at)) return is_explaining_ && next.role != Slot::Role::particle;
  if (next.role == Slot::Role::particle) return words_[at] == next.particle;
  if (next.role == Slot::Role::text) return true;
  if (next.role != Slot::Role::preposition) return !english::is_and(words_[at].folded);
  return std::ranges::any_of(speaker_.vocabulary.meanings(words_[at].folded),
                             [&](const Meaning& meaning) { return is_worded(meaning, next, at); });
}

bool Matcher::match_word(std::size_t slot, std::size_t at) {
  const Slot& wanted = form_->slots[slot];
  bool is_known = false;
  for (const Meaning& meaning : speaker_.vocabulary.meanings(words_[at].folded)) {
    if (!is_worded(meaning, wanted, at)) continue;
    if (match_part(slot, {&wanted, {at, at + meaning.words.size()}, meaning.atom})) return true;
    is_known = true;
  }
  if (is_known || wanted.role == Slot::Role::preposition) return false;
  if (words_[at] == "the" && has_word(at + 1) && words_[at + 1] != "the") return match_word(slot, at + 1);
  const Meaning* completed =
      style_.may_abbreviate ? speaker_.vocabulary.completion(words_[at].folded, *wanted.kind) : nullptr;
  return completed != nullptr && is_worded(*completed, wanted, at) &&
         match_part(slot, {&wanted, {at, at + 1}, completed->atom});
}

// Where at most so many words from here would end.
std::size_t Matcher::last_end(std::size_t at, std::size_t most) {
  if (!form_->has_text) return at + std::min(most, end_ - at);
  std::size_t end = at;
  while (end - at < most && words_.has(end)) ++end;
  speaker_.runtime.budget.spend(end - at);
  return end;
}

bool Matcher::match_number(std::size_t slot, std::size_t at) {
  for (std::size_t end = last_end(at, english::longest_number); end > at; --end) {
    const auto number = english::cardinal(words_, {at, end});
    if (number && match_part(slot, {&form_->slots[slot], {at, end}, *number})) return true;
  }
  return false;
}

bool Matcher::match_text(std::size_t slot, std::size_t at) {
  const Slot* wanted = &form_->slots[slot];
  const bool may_follow_comma =
      !parts_.empty() && (parts_.back().phrase != nullptr || parts_.back().value.is_text());
  if (may_follow_comma && words_[at] == "," && words_.has(at + 1)) ++at;
  if (slot + 1 < form_->slots.size() && form_->slots[slot + 1].role == Slot::Role::text)
    return match_short_text(slot, at);
  if (slot + 1 == form_->slots.size()) {
    speaker_.runtime.budget.allocate(words_.rest_from(at).size());
    return match_part(slot, {wanted, {at, after_text}, words_.rest_from(at)});
  }
  // Before another slot, as in "write hello on wall", it leaves that slot its words.
  for (std::size_t end = last_end(at, after_text); end > at && afford(1); --end) {
    if (!may_start(slot + 1, end)) continue;
    std::string_view text = words_.rest_from(at);
    if (words_.has(end)) text.remove_suffix(words_.rest_from(end).size());
    speaker_.runtime.budget.allocate(text.size());
    if (match_part(slot, {wanted, {at, end}, trim(text)})) return true;
  }
  return false;
}

// Nothing shows where one text would end and the next begin, so the first is one word or one quotation.
bool Matcher::match_short_text(std::size_t slot, std::size_t at) {
  const std::string_view rest = words_.rest_from(at);
  speaker_.runtime.budget.allocate(rest.size());
  const auto [text, after] = first_word_or_quotation(rest);
  std::size_t end = at + 1;
  while (words_.has(end) && words_.rest_from(end).size() > after.size()) ++end;
  speaker_.runtime.budget.spend(end - at);
  return match_part(slot, {&form_->slots[slot], {at, end}, text});
}

bool Matcher::match_noun(std::size_t slot, std::size_t at) {
  const bool is_before_text =
      slot + 1 < form_->slots.size() && form_->slots[slot + 1].role == Slot::Role::text;
  PhraseReader::Style style = style_;
  style.is_before_text = is_before_text;
  const std::size_t longest = last_end(at, is_before_text ? max_noun_words : after_text);
  for (std::size_t shortfall = 0; shortfall < longest - at && afford(1); ++shortfall) {
    // The first words of a text could abbreviate anything, so there an abbreviation takes the fewest words.
    const std::size_t end =
        is_before_text && style_.may_abbreviate ? at + 1 + shortfall : longest - shortfall;
    if (!may_start(slot + 1, end) || (end > at + 1 && english::is_and(words_[end - 1].folded))) {
      if (slot + 1 == form_->slots.size()) break;
      continue;
    }
    PhraseReader& phrases = phrases_for(*form_->verb);
    const std::size_t effort_before = phrases.effort();
    const auto phrase = phrases.read({at, end}, style);
    if (!afford((phrases.effort() - effort_before) * effort_a_noun)) return false;
    if (is_explaining_ && !is_likely_division(slot, end, std::get_if<Phrase>(&phrase))) continue;
    if (const Miss* miss = std::get_if<Miss>(&phrase)) {
      if (is_explaining_) complain_of_noun(slot, end, *miss);
    } else if (match_part(slot, {&form_->slots[slot], {at, end}, {}, &std::get<Phrase>(phrase)})) {
      return true;
    }
  }
  return false;
}

bool Matcher::conclude(std::size_t at) {
  if (std::ranges::none_of(parts_, &Part::phrase)) {
    Command command{form_};
    command.arguments.reserve(parts_.size());
    for (const Part& part : parts_) command.arguments.push_back(part.value);
    if (speaker_.runtime.resolver.applies(*form_->function, command.arguments)) {
      found_ = std::move(command);
      return true;
    }
    if (!is_explaining_) return false;
  }
  // A refusal quotes the start of a text, not its words.
  std::vector<Part> parts = parts_;
  if (at == after_text) at = parts.back().range.end = last_end(parts.back().range.begin, max_noun_words);

  constexpr std::size_t effort_a_binding = 200;
  if (!afford(effort_a_binding)) return false;
  found_ = Binder(speaker_.runtime, words_, *form_, parts).bind(answers_, verb_word_);
  Refusal* refusal = std::get_if<Refusal>(&*found_);
  if (refusal == nullptr || refusal->question) return true;
  if (is_explaining_)
    complain({anchors_before(form_->slots.size()), at, Progress::Stage::unfit},
             [&] { return std::move(*refusal); });
  return false;
}

}  // namespace ilk
