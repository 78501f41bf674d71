#include "world/commands/vocabulary.hpp"

#include "functions/text/unicode.hpp"
#include "functions/value/show.hpp"
#include "world/commands/words.hpp"

namespace ilk {
namespace {

constexpr std::size_t steps_an_atom = 60;
constexpr std::size_t steps_a_wording = 40;
constexpr std::size_t steps_a_letter = 8;
constexpr std::size_t steps_a_form = 80;
constexpr std::size_t steps_a_slot = 30;

bool is_all_punctuation(std::string_view word) {
  while (!word.empty()) {
    if (is_letter_or_digit(take_code_point(word))) return false;
  }
  return true;
}

// Lower is tried sooner. A world's verb comes before a package's that has the same word, and fewer nouns
// before more, since a noun phrase takes all the words that it can.
auto turn_of(const Form& form, const Names& names) {
  const auto count = [&](Slot::Role role) { return std::ranges::count(form.slots, role, &Slot::role); };
  return std::tuple(form.has_text, form.bare_word != nullptr,
                    -std::ranges::count_if(form.slots, &Slot::is_anchor),
                    form.slots.empty() || form.slots.front().role != Slot::Role::particle,
                    -names.origin(*form.verb).package, -count(Slot::Role::word) - count(Slot::Role::number),
                    form.has_text ? -count(Slot::Role::noun) : count(Slot::Role::noun));
}

// After its equals.
template <class Listed, class Key>
void insert_in_order(std::vector<Listed>& entries, Listed entry, Key key) {
  const auto place = std::ranges::upper_bound(entries, key(entry), {}, key);
  entries.insert(place, std::move(entry));
}

}  // namespace

Vocabulary::Vocabulary(Runtime& runtime)
    : knows_verb(runtime.function("knows_verb", 2)),
      runtime_(runtime),
      lexicon_(runtime),
      version_(runtime.table.version()) {
  const Atom& verb = runtime.atom("verb");
  Dispatcher& bare_word_verb = runtime.function("bare_word_verb", 1);
  std::vector<Atom*> atoms = Hierarchy::descendants(runtime.atom("word"));
  runtime.names.sort_in_file_order(atoms);
  steps_to_build_ += steps_an_atom * atoms.size();
  for (Atom* atom : atoms) {
    const Value subject = atom;
    Lexicon::Own own = lexicon_.own(subject);
    if (own.is_computed) computed_.push_back(known_.size());
    const Known& known = known_.emplace_back(Known{atom, std::move(own.texts)});
    for (const Value& text : known.texts) {
      const std::vector<std::string> words = words_in(text);
      if (words.empty()) continue;
      insert_in_order(meanings_[words.front()], {atom, words, is_below(*atom, verb)},
                      [](const Meaning& meaning) { return -std::ssize(meaning.words); });
    }
    if (is_below(*atom, verb)) add_verb(known);

    const Value implied = runtime.vm.call(bare_word_verb, {&subject, 1});
    if (!implied.is_true()) continue;
    if (!implied.is_atom() || !is_below(*implied.as_atom(), verb))
      refuse("`bare_word_verb` must give a verb or nil, not {}", describe(implied));
    add_bare_word(known, *implied.as_atom());
  }
  for (const auto& [opening, forms] : openings_) {
    if (is_all_punctuation(opening)) marks_.push_back(opening);
  }
}

bool Vocabulary::is_below(Atom& atom, const Atom& kind) const {
  return runtime_.hierarchy.ancestry(atom).contains(&kind);
}

std::vector<std::string> Vocabulary::words_in(const Value& text) {
  steps_to_build_ += steps_a_wording + steps_a_letter * text.as_string().size();
  return folded_words(text.as_string());
}

std::vector<Syntax> Vocabulary::syntaxes(Atom& verb) {
  steps_to_build_ += steps_to_read_syntaxes(runtime_, verb);
  if (typeable_definitions(runtime_, verb).size() < runtime_.table.reachable(verb).size())
    partly_typeable_.insert(&verb);
  return syntaxes_of(runtime_, verb);
}

void Vocabulary::add_verb(const Known& verb) {
  const std::vector<Syntax> ways = syntaxes(*verb.atom);
  for (const Value& text : verb.texts) {
    const std::vector<std::string> words = words_in(text);
    if (words.empty()) continue;
    Syntax particles;
    for (const std::string& word : std::span(words).subspan(1))
      particles.push_back({Slot::Role::particle, nullptr, word});
    // "You can't x that" would read badly.
    const std::string& wording = (text.as_text().length() > 2 ? text : verb.texts.front()).as_string();

    for (const Syntax& syntax : ways) {
      const auto add_with_particles_at = [&](std::ptrdiff_t place) {
        Form form{verb.atom, &runtime_.table.dispatcher(*verb.atom, syntax.size()), wording, syntax};
        form.slots.insert(form.slots.begin() + place, particles.begin(), particles.end());
        add_form(words.front(), std::move(form));
      };
      add_with_particles_at(0);
      if (particles.size() == 1 && !syntax.empty() && syntax.front().role == Slot::Role::noun)
        add_with_particles_at(1);
    }
  }
}

void Vocabulary::add_bare_word(const Known& word, Atom& verb) {
  const std::vector<Value> wordings = lexicon_.own(&verb).texts;
  for (const Syntax& syntax : syntaxes(verb)) {
    if (syntax.empty() || syntax.front().role > Slot::Role::word ||
        !is_below(*word.atom, *syntax.front().kind))
      continue;
    for (const Value& text : word.texts) {
      const std::vector<std::string> words = words_in(text);
      if (words.empty()) continue;
      add_form(words.front(),
               {&verb, &runtime_.table.dispatcher(verb, syntax.size()),
                wordings.empty() ? verb.name : wordings.front().as_string(), syntax, word.atom});
    }
  }
}

void Vocabulary::add_form(const std::string& opening, Form form) {
  form.has_untypeable = partly_typeable_.contains(form.verb);
  form.has_text = std::ranges::count(form.slots, Slot::Role::text, &Slot::role) > 0;
  form.has_nouns_side_by_side =
      !std::ranges::search_n(form.slots, 2, Slot::Role::noun, {}, &Slot::role).empty();
  steps_to_build_ += steps_a_form + steps_a_slot * form.slots.size();
  insert_in_order(openings_[opening], std::move(form),
                  [this](const Form& each) { return turn_of(each, runtime_.names); });
}

// An assignment, or the undoing of one, changes no version, so words that may have changed are read again.
bool Vocabulary::is_current() const {
  if (version_ != runtime_.table.version()) return false;
  const auto is_same = [&](const Known& known) {
    runtime_.budget.spend(steps_a_wording);
    return lexicon_.own(known.atom).texts == known.texts;
  };
  if (!std::ranges::all_of(computed_, [&](std::size_t place) { return is_same(known_[place]); }))
    return false;
  if (!lexicon_.has_been_assigned()) return true;
  runtime_.budget.spend(known_.size() / 4);
  return std::ranges::all_of(known_, [&](const Known& known) {
    return !runtime_.state.tuples.is_key(*known.atom) || is_same(known);
  });
}

// Of "north" and "northeast", "nor" means the one that the other starts with.
const Meaning* Vocabulary::completion(std::string_view start, const Atom& kind) const {
  const Meaning* found = nullptr;
  for (auto at = meanings_.lower_bound(start); at != meanings_.end() && at->first.starts_with(start); ++at) {
    runtime_.budget.spend(at->second.size());
    for (const Meaning& meaning : at->second) {
      if (meaning.words.size() > 1 || !is_below(*meaning.atom, kind)) continue;
      if (found == nullptr) found = &meaning;
      if (found->atom != meaning.atom && !at->first.starts_with(found->words.front())) return nullptr;
    }
  }
  return found;
}

std::size_t Vocabulary::leading_mark(std::string_view text) const {
  std::size_t longest = 0;
  for (const std::string& mark : marks_) {
    if (text.starts_with(mark)) longest = std::max(longest, mark.size());
  }
  return longest;
}

}  // namespace ilk
