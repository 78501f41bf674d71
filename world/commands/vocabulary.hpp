// Every word that can start a command or fill a `word` position, worked out once for each state of the
// table, so that a command costs nothing for the verbs that it does not use.
//
//   first word -> [form]       each way to go on from it, in the order in which they are tried
//   first word -> [meaning]    each kind of `word` that it names, the longest wording first
#pragma once

#include <map>

#include "world/commands/grammar.hpp"
#include "world/commands/lexicon.hpp"

namespace ilk {

// One wording of a verb with one of its syntaxes.
struct Form {
  Atom* verb = nullptr;
  Dispatcher* function = nullptr;
  std::string wording;  // as a refusal repeats it: "pick up"
  Syntax slots;
  Atom* bare_word = nullptr;    // set if the verb goes unsaid, and this word fills the first slot
  bool has_untypeable = false;  // some definitions of the verb give no grammar
  bool has_text = false;
  bool has_nouns_side_by_side = false;
};

struct Meaning {
  Atom* atom;
  std::vector<std::string> words;
  bool is_verb;
};

class Vocabulary {
 public:
  template <class Listed>
  using Index = std::map<std::string, std::vector<Listed>, std::less<>>;

  explicit Vocabulary(Runtime& runtime);

  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] bool is_current() const;

  // What its own work came to. It spends only on the code that it runs, so no world is too large for one.
  [[nodiscard]] std::int64_t steps_to_build() const { return steps_to_build_; }

  [[nodiscard]] const Index<Form>& openings() const { return openings_; }
  [[nodiscard]] std::span<const Form> forms(std::string_view word) const { return find(openings_, word); }
  [[nodiscard]] std::span<const Meaning> meanings(std::string_view word) const {
    return find(meanings_, word);
  }

  // The one word of that kind which starts so, or null.
  [[nodiscard]] const Meaning* completion(std::string_view start, const Atom& kind) const;

  // The length of the verb made of punctuation that `text` starts with, or zero.
  [[nodiscard]] std::size_t leading_mark(std::string_view text) const;

  Dispatcher& knows_verb;

 private:
  struct Known {
    Atom* atom;
    std::vector<Value> texts;
  };

  template <class Listed>
  static std::span<const Listed> find(const Index<Listed>& index, std::string_view word) {
    const auto found = index.find(word);
    return found != index.end() ? std::span(found->second) : std::span<const Listed>();
  }

  std::vector<std::string> words_in(const Value& text);
  std::vector<Syntax> syntaxes(Atom& verb);
  void add_verb(const Known& verb);
  void add_bare_word(const Known& word, Atom& verb);
  void add_form(const std::string& opening, Form form);
  [[nodiscard]] bool is_below(Atom& atom, const Atom& kind) const;

  Runtime& runtime_;
  mutable Lexicon lexicon_;
  std::uint64_t version_;
  std::int64_t steps_to_build_ = 0;
  std::set<const Atom*> partly_typeable_;
  std::vector<Known> known_;
  std::vector<std::size_t> computed_;  // places in known_
  Index<Form> openings_;
  Index<Meaning> meanings_;
  std::vector<std::string> marks_;
};

}  // namespace ilk
