#include "world/commands/scope.hpp"

#include <utility>

#include "functions/text/style.hpp"
#include "functions/text/unicode.hpp"
#include "world/commands/english.hpp"

namespace ilk {
namespace {

constexpr std::size_t steps_a_thing = 20;
constexpr std::size_t steps_a_word = 4;

bool holds(std::string_view words, std::string_view part) {
  return words.find(part) != std::string_view::npos;
}

// "two-handed" also gives "two" and "handed", and "grim's" gives "grim".
void add_pieces(std::string& words, std::string_view word) {
  const auto is_joiner = [](char byte) { return is_among(byte, "-_/'"); };
  if (std::ranges::none_of(word, is_joiner)) return;
  for (std::size_t begin = 0; begin < word.size();) {
    const std::size_t end = std::find_if(word.begin() + begin, word.end(), is_joiner) - word.begin();
    if (end > begin + 1) words.append(word.substr(begin, end - begin)) += ' ';
    begin = end + 1;
  }
}

void add_words(std::string& words, std::string& pieces, std::string_view text) {
  while (const auto word = take_word(text)) {
    if (word->folded.empty()) continue;
    const std::string_view bare = word->unquoted();
    words.append(bare) += ' ';
    add_pieces(pieces, bare);
  }
}

// One typed word, in each of the forms that a thing may have it.
class Wanted {
 public:
  // From best to worst.
  enum class Match : std::uint8_t { exact, plural, start_of_name, start_of_other, none };

  Wanted(std::string_view word, bool by_prefix) : forms_{" " + std::string(word) + " "} {
    for (const std::string& singular : english::singulars(word)) forms_.push_back(" " + singular + " ");
    const bool is_small_word = english::is_preposition(word) || english::is_article(word) ||
                               english::is_one_of(word, {"and", "but", "all", "of", "me", "my", "it"});
    const bool is_number = word.find_first_not_of("0123456789") == std::string_view::npos;
    if (by_prefix && !is_small_word && !is_number) start_ = " " + std::string(word);
  }

  [[nodiscard]] Match in(const Thing& thing) const {
    for (const std::string& form : forms_) {
      if (holds(thing.name, form) || holds(thing.other, form))
        return &form == forms_.data() ? Match::exact : Match::plural;
    }
    if (start_.empty()) return Match::none;
    if (holds(thing.name, start_)) return Match::start_of_name;
    return holds(thing.other, start_) ? Match::start_of_other : Match::none;
  }

  [[nodiscard]] bool ends(std::string_view name) const {
    const std::string_view last = name.substr(name.rfind(' ', name.size() - 2));
    return std::ranges::count(forms_, last) > 0 || (!start_.empty() && last.starts_with(start_));
  }

  [[nodiscard]] bool heads(const Thing& thing) const {
    const std::size_t of = thing.name.find(" of ");
    return (of != std::string::npos && ends(std::string_view(thing.name).substr(0, of + 1))) ||
           std::ranges::any_of(forms_, [&](const std::string& form) { return holds(thing.other, form); });
  }

 private:
  std::vector<std::string> forms_;
  std::string start_;
};

std::string between_spaces(std::span<const std::string_view> words) {
  std::string joined = " ";
  for (const std::string_view word : words) joined.append(word) += ' ';
  return joined;
}

// A secret is not found by its kind, by `all`, or by the start of a word.
bool is_given_away(const Thing& thing, std::span<const std::string_view> words) {
  return thing.keys.empty() || std::ranges::any_of(words, [&](const std::string_view& word) {
           return holds(thing.keys, between_spaces({&word, 1}));
         });
}

}  // namespace

std::string Thing::label() const { return to_lower(trim(without_styles(text.as_string()))); }

Scope::Scope(Runtime& runtime, std::span<const Value> things)
    : runtime_(runtime),
      parser_name_(runtime.function("parser_name", 1)),
      parser_keywords_(runtime.function("parser_keywords", 1)),
      lexicon_(runtime) {
  runtime.budget.allocate(things.size() * sizeof(Thing));
  things_.reserve(things.size());
  places_.reserve(things.size());
  for (const Value& value : things) {
    if ((value.is_entity() || value.is_atom()) && places_.try_emplace(value, things_.size()).second)
      things_.push_back(describe_thing(value));
  }
}

Thing Scope::describe_thing(const Value& value) {
  runtime_.budget.spend(steps_a_thing);
  const Value known_as = runtime_.vm.call_or_nil(parser_name_, {&value, 1});
  Thing thing{value, runtime_.text_of(known_as.is_nil() ? value : known_as)};
  if (const Value keywords = runtime_.vm.call_or_nil(parser_keywords_, {&value, 1}); !keywords.is_nil()) {
    const Value listed = runtime_.text_of(keywords);
    runtime_.budget.spend(listed.weight() * 2);
    add_words(thing.keys = " ", thing.keys, listed.as_string());
  }
  return thing;
}

void Scope::give_words(Thing& thing) {
  thing.other = words_about(thing.value);
  std::string text = without_styles(thing.text.as_string());
  if (thing.value.is_atom()) std::ranges::replace(text, '_', ' ');
  runtime_.budget.spend(text.size());
  add_words(thing.name = " ", thing.other, text);
  const std::size_t gap = thing.name.find(' ', 1);
  if (gap < thing.name.size() - 1 && english::is_article(std::string_view(thing.name).substr(1, gap - 1)))
    thing.name.erase(0, gap);
}

std::string Scope::words_about(const Value& value) {
  std::string unshared;
  std::string& words = lexicon_.is_typical(value) ? typical_words_[value.shape()] : unshared;
  if (words.empty()) {
    words = " ";
    lexicon_.each_about(value, [&](std::string_view more) {
      runtime_.budget.spend(more.size() * 2);
      add_words(words, words, more);
    });
  }
  runtime_.budget.allocate(words.size());
  return words;
}

const Fits& Scope::fitting(std::span<const std::string_view> words, bool may_abbreviate) {
  runtime_.budget.spend(steps_a_word * words.size());
  const auto remembered = [&](bool by_prefix) -> const Fits& {
    const auto [entry, is_new] = found_.try_emplace(between_spaces(words) + (by_prefix ? "*" : ""));
    if (is_new) entry->second = search(words, by_prefix);
    return entry->second;
  };
  const Fits& exact = remembered(false);
  return exact.empty() && may_abbreviate ? remembered(true) : exact;
}

Fits Scope::search(std::span<const std::string_view> words, bool by_prefix) {
  using Match = Wanted::Match;
  std::vector<Wanted> wanted;  // made as they are reached: most long phrases fail at once
  const std::string whole = between_spaces(words);
  Fits fits;
  Match best = Match::start_of_other;
  for (Thing& thing : things_) {
    if (!words.empty() && thing.name.empty()) give_words(thing);
    Match worst = Match::exact;
    for (std::size_t i = 0; i < words.size() && worst <= best; ++i) {
      if (i == wanted.size()) wanted.emplace_back(words[i], by_prefix);
      runtime_.budget.spend(2 + (thing.name.size() + thing.other.size()) / 16);
      worst = std::max(worst, wanted[i].in(thing));
    }
    if (worst > best || !is_given_away(thing, words)) continue;
    if (by_prefix && std::exchange(best, worst) != worst) fits.clear();
    Fit& fit = fits.emplace_back(Fit{&thing, worst == Match::plural, thing.name == whole});
    fit.ends_alike = !words.empty() && wanted.back().ends(thing.name);
    fit.is_head = fit.ends_alike || words.empty() || wanted.back().heads(thing);
  }
  runtime_.budget.allocate(fits.size() * sizeof(Fit));
  return fits;
}

const Fits& Scope::among(std::span<const Value> values) {
  runtime_.budget.allocate(values.size() * sizeof(Fit));
  Fits& fits = listed_.emplace_back();
  for (const Value& value : values) {
    const auto place = value.is_nil() ? places_.end() : places_.find(value);
    if (place != places_.end()) fits.push_back({&things_[place->second]});
  }
  return fits;
}

const Fits& Scope::keeping(const Fits& fits, const std::function<bool(const Value&)>& is_kept) {
  runtime_.budget.allocate(fits.size() * sizeof(Fit));
  Fits& kept = listed_.emplace_back(fits);
  std::erase_if(kept, [&](const Fit& fit) { return !is_kept(fit.thing->value); });
  return kept;
}

const Fits& Scope::just(const Value& value) {
  if (value.is_nil() || places_.contains(value)) return among({&value, 1});
  auto known = std::ranges::find(outsiders_, value, &Thing::value);
  if (known == outsiders_.end()) known = outsiders_.insert(outsiders_.end(), describe_thing(value));
  return listed_.emplace_back(Fits{{&*known}});
}

}  // namespace ilk
