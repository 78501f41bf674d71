// What goes into reading one command, and what comes out: a call to attempt, or a refusal.
#pragma once

#include <list>

#include "world/commands/phrase.hpp"
#include "world/commands/vocabulary.hpp"

namespace ilk {

class Scopes;

// Who is speaking, and in what world.
struct Speaker {
  Runtime& runtime;
  const Places& places;
  const Vocabulary& vocabulary;
  const Value& actor;
  const Conversation& conversation;
  Scopes* scopes = nullptr;  // to share among many commands that are read while nothing changes

  // For this actor, a verb that is not known is no word at all.
  [[nodiscard]] bool knows(const Atom& verb) const;
  [[nodiscard]] bool knows_any(std::span<const Form> forms) const;
  [[nodiscard]] bool is_opening(std::string_view word) const { return knows_any(vocabulary.forms(word)); }
};

// What each verb may name, worked out once. Verbs that may name the same things share a Scope.
class Scopes {
 public:
  [[nodiscard]] Value things(const Speaker& speaker, const Atom& verb);
  [[nodiscard]] Scope& of(const Speaker& speaker, const Atom& verb);

 private:
  std::vector<std::pair<const Atom*, Value>> things_;
  std::list<std::pair<Value, Scope>> scopes_;
};

// The words that fill one slot of a form.
struct Part {
  const Slot* slot;
  WordRange range;
  Value value;                     // unless it is a noun
  const Phrase* phrase = nullptr;  // if it is

  [[nodiscard]] bool is_everything() const {
    return phrase != nullptr && phrase->nouns.front().is_everything();
  }
};

struct Command {
  struct Named {
    std::size_t position;
    std::vector<Value> things;
  };

  const Form* form = nullptr;
  std::vector<Value> arguments;  // with the first thing of each phrase
  std::vector<Named> phrases;
};

// A call of one of the functions that word the parser's replies.
struct Refusal {
  std::string_view function;
  std::vector<Value> arguments;
  std::optional<Question> question;
  std::vector<Value> it;        // what "it" should mean next, if anything new
  bool has_understood = false;  // every word had a meaning
};

using Reading = std::variant<Command, Refusal>;

// `scope(actor, verb)`, as a list.
[[nodiscard]] Value scope_of(Runtime& runtime, const Value& actor, const Atom& verb);

}  // namespace ilk
