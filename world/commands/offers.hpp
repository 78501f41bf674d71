// What a player may be told without typing it first: the ground of menus and of completion. The parser takes
// more than this, since a guess may find what is hidden. Use it inside a transaction that is then undone.
//
//   things_on_offer(p)     the things; none unless the world lists them
//   is_evident(p, atom)    the verbs, words, kinds and aspects; nil leaves it to the rule in `is_evident`
#pragma once

#include "world/commands/commands.hpp"
#include "world/commands/reading.hpp"

namespace ilk {

// Calls a function that the world or a package may have defined, or gives nil. It is no built-in, so its name
// is taken from no one.
Value call_if_defined(Runtime& runtime, std::string_view name, Args arguments);

// `things_on_offer(actor)`: a list of maps, each with its thing under "id".
[[nodiscard]] Value things_on_offer(Runtime& runtime, const Value& actor);

class Offers {
 public:
  using Definitions = std::vector<const Definition*>;

  Offers(Commands& commands, Value actor);

  [[nodiscard]] const Speaker& speaker() const { return speaker_; }
  [[nodiscard]] bool is_evident(const Atom& atom);

  // Those on offer, in the world's order; and those of them in the verb's scope.
  [[nodiscard]] const std::vector<Value>& things();
  [[nodiscard]] const std::vector<Value>& things_for(const Atom& verb);

  // The definitions that are typed as this form. Then those of them that take the thing at that position for
  // a reason that the player can see.
  [[nodiscard]] Definitions definitions_of(const Form& form) const;
  [[nodiscard]] Definitions taking(const Definitions& definitions, std::size_t position, const Value& thing);

  // The function's answer if the things had no hidden aspects; nil if no definition would apply.
  [[nodiscard]] Value ask_plainly(std::string_view function, Args arguments);
  // By `in_all`, by `parser_prefers`, and by both.
  [[nodiscard]] bool is_in_all(const Atom& verb, const Value& thing);
  [[nodiscard]] bool is_preferred(const Atom& verb, const Value& thing);
  [[nodiscard]] bool is_likely(const Atom& verb, const Value& thing) {
    return is_in_all(verb, thing) && is_preferred(verb, thing);
  }
  // Whether `in_all` has a definition for that verb, and not only the one for every verb.
  [[nodiscard]] bool has_own_rule(const Atom& verb, const Value& thing);

  // Its name as it would be typed: plain, and with no article.
  [[nodiscard]] std::string noun_for(const Value& thing);
  // The first word of a preposition, or of any other word.
  [[nodiscard]] std::string word_for(const Atom& word) const;

 private:
  // Those that apply and ask for nothing hidden, best first, and then the chain's end.
  [[nodiscard]] Definitions plain_chain(Dispatcher& function, Args arguments);
  [[nodiscard]] Value known_as(const Value& thing);
  [[nodiscard]] bool is_evident_of(const Atom& atom, const Value& thing);

  Runtime& runtime_;
  const Value actor_;
  const std::shared_ptr<const Vocabulary> vocabulary_;
  const Conversation no_conversation_;
  Scopes scopes_;
  const Speaker speaker_;
  std::unordered_map<const Atom*, bool> evident_;
  std::optional<std::vector<Value>> things_;
  std::unordered_map<const Atom*, std::vector<Value>> things_by_verb_;
};

}  // namespace ilk
