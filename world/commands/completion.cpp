#include "world/commands/completion.hpp"

#include "functions/text/style.hpp"
#include "world/commands/english.hpp"

namespace ilk {
namespace {

constexpr std::size_t max_completions = 50;
// Of the last command in the line. Each noun may end at any of them.
constexpr std::size_t max_completed_words = 24;

class Completer {
 public:
  Completer(Offers& offers, std::string_view line) : offers_(offers), line_(line) {
    // The last word is the one in progress, and is empty after a space.
    for (std::size_t at = 0, end = 0; end != std::string_view::npos; at = end + 1) {
      end = line.find(' ', at);
      const std::string word = fold(line.substr(at, end - at));
      if (end != std::string_view::npos && word == "then") {
        words_.clear();
      } else if (end == std::string_view::npos || !word.empty()) {
        words_.push_back({at, word});
      }
    }
  }

  std::vector<std::string> complete() {
    if (words_.size() == 1) {
      complete_verb();
    } else if (words_.size() <= max_completed_words) {
      for (const Form& form : offers_.speaker().vocabulary.forms(words_.front().folded)) {
        if (form.bare_word == nullptr && offers_.is_evident(*form.verb))
          follow(form, 0, 1, offers_.definitions_of(form));
      }
    }
    std::ranges::stable_sort(found_, {}, &Found::rank);
    std::vector<std::string> lines;
    for (const Found& found : found_) {
      if (lines.size() < max_completions && std::ranges::count(lines, found.line) == 0)
        lines.push_back(found.line);
    }
    return lines;
  }

 private:
  enum class Rank : std::uint8_t { likely_thing, word, other_thing };

  struct TypedWord {
    std::size_t offset;
    std::string folded;
  };
  struct Found {
    Rank rank;
    std::string line;
  };

  [[nodiscard]] std::size_t last() const { return words_.size() - 1; }

  void complete_verb() {
    const auto is_offered = [&](const Form& form) {
      return offers_.is_evident(*form.verb) &&
             (form.bare_word == nullptr || offers_.is_evident(*form.bare_word));
    };
    for (const auto& [opening, forms] : offers_.speaker().vocabulary.openings()) {
      // Short forms need no completing.
      const bool is_short =
          opening.size() <= 2 && std::ranges::none_of(forms, [&](const Form& form) {
            return fold(offers_.word_for(form.bare_word != nullptr ? *form.bare_word : *form.verb)) ==
                   opening;
          });
      if (opening.starts_with(words_.front().folded) && !is_short && std::ranges::any_of(forms, is_offered))
        offer(0, opening, Rank::word);
    }
  }

  // Whether the typed words from `at` on are the start of these.
  [[nodiscard]] bool begins(std::size_t at, std::span<const std::string> words) const {
    if (words_.size() - at > words.size()) return false;
    for (std::size_t i = at; i < last(); ++i) {
      if (words_[i].folded != words[i - at]) return false;
    }
    return words[last() - at].starts_with(words_.back().folded);
  }

  void offer(std::size_t at, std::string_view phrase, Rank rank) {
    found_.push_back({rank, std::string(line_.substr(0, words_[at].offset)).append(phrase)});
  }

  // Offers what could fill the slot from that word on, and goes on to the next slot wherever it could end.
  void follow(const Form& form, std::size_t slot, std::size_t at, const Offers::Definitions& open) {
    if (slot == form.slots.size() || at > last() || open.empty()) return;
    offers_.speaker().runtime.budget.spend(20);
    const Slot& wanted = form.slots[slot];
    switch (wanted.role) {
      case Slot::Role::text: return;
      case Slot::Role::number:
        if (Words number(words_[at].folded); number.has(0) && english::cardinal(number, {0, 1}))
          follow(form, slot + 1, at + 1, open);
        return;
      case Slot::Role::noun: return follow_noun(form, slot, at, open);
      case Slot::Role::particle: return follow_wording(form, slot, at, open, wanted.particle, true);
      default: break;
    }
    Runtime& runtime = offers_.speaker().runtime;
    for (const Atom* word :
         wanted.kind->children.empty() ? std::vector{wanted.kind} : Hierarchy::descendants(*wanted.kind)) {
      if (!offers_.is_evident(*word)) continue;
      const std::vector<Value> wordings = words_of(runtime, word);
      for (const Value& wording : wordings)
        follow_wording(form, slot, at, open, wording.as_string(), &wording == wordings.data());
    }
  }

  void follow_wording(const Form& form, std::size_t slot, std::size_t at, const Offers::Definitions& open,
                      const std::string& wording, bool is_offered) {
    const std::vector<std::string> words = folded_words(wording);
    if (words.empty()) return;
    if (is_offered && begins(at, words)) offer(at, without_styles(wording), Rank::word);
    if (at + words.size() <= last() &&
        std::ranges::equal(words, std::span(words_).subspan(at, words.size()), {}, {}, &TypedWord::folded)) {
      follow(form, slot + 1, at + words.size(), open);
    }
  }

  void follow_noun(const Form& form, std::size_t slot, std::size_t at, const Offers::Definitions& open) {
    const auto is_argument = [](const Slot& each) { return each.role != Slot::Role::particle; };
    const std::size_t position = std::ranges::count_if(std::span(form.slots).first(slot), is_argument);
    const std::size_t start = start_of_name(at);
    std::map<std::size_t, Offers::Definitions> ends;
    for (const Value& thing : offers_.things_for(*form.verb)) {
      const Offers::Definitions taking = offers_.taking(open, position, thing);
      if (taking.empty()) continue;
      const std::string noun = offers_.noun_for(thing);
      const std::vector<std::string> name = folded_words(noun);
      // "la" is the start of "brass lamp" too.
      for (std::size_t skipped = 0; skipped < name.size(); ++skipped) {
        if (!begins(start, std::span(name).subspan(skipped))) continue;
        const bool is_likely = follows_a_noun(form, slot) || offers_.is_likely(*form.verb, thing);
        offer(start, noun, is_likely ? Rank::likely_thing : Rank::other_thing);
        break;
      }
      std::size_t end = start;
      while (end < last() && std::ranges::count(name, words_[end].folded) > 0) ++end;
      if (end > start) std::ranges::copy(taking, std::back_inserter(ends[end]));
    }
    if (at < last() && english::is_one_of(words_[at].folded, {"it", "them", "him", "her", "me", "all"}))
      ends[at + 1] = open;
    for (auto& [end, definitions] : ends) {
      std::ranges::sort(definitions);
      definitions.erase(std::ranges::unique(definitions).begin(), definitions.end());
      follow(form, slot + 1, end, definitions);
    }
  }

  static bool follows_a_noun(const Form& form, std::size_t slot) {
    return std::ranges::count(std::span(form.slots).first(slot), Slot::Role::noun, &Slot::role) > 0;
  }

  // After "the", "my" and their like; in a list, that of the last noun.
  [[nodiscard]] std::size_t start_of_name(std::size_t at) const {
    std::size_t start = at;
    for (std::size_t i = at; i < last(); ++i) {
      const std::string& word = words_[i].folded;
      if (english::is_preposition(word) && !english::is_except(word)) break;
      const bool leads_in =
          english::is_article(word) || english::is_one_of(word, {"my", "second", "third", "last"});
      if (english::is_and(word) || english::is_except(word) || word.ends_with(',') ||
          (leads_in && start == i))
        start = i + 1;
    }
    return start;
  }

  Offers& offers_;
  std::string_view line_;
  std::vector<TypedWord> words_;
  std::vector<Found> found_;
};

}  // namespace

std::vector<std::string> completions_of(Offers& offers, std::string_view line) {
  return Completer(offers, line).complete();
}

}  // namespace ilk
