// A verb's patterns are its grammar. Those that are typed alike make one Syntax, whatever kinds of thing
// they ask for: dispatch tells them apart afterwards.
//
//   <put item in container>, <put coin in slot>   ->   noun, the preposition `in`, noun
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

struct Slot {
  // A `particle` is a later word of the verb itself, and gives no argument.
  enum class Role : std::uint8_t { particle, preposition, word, number, text, noun };

  Role role = Role::noun;
  Atom* kind = nullptr;  // for a noun, one that covers what the definitions ask for
  std::string particle;

  [[nodiscard]] bool is_anchor() const { return role <= Role::preposition; }
};

using Syntax = std::vector<Slot>;

// Nothing for a pattern that asks for what no one can type, such as a list.
[[nodiscard]] std::optional<Syntax> syntax_of(Runtime& runtime, const Definition& definition);

// Only a package that knows the verb, or the definition's own function, as a verb gives it grammar. Otherwise
// a world's new verb would let players run whatever a package has defined under that name.
[[nodiscard]] bool gives_grammar(Runtime& runtime, const Definition& definition, const Atom& verb);
[[nodiscard]] std::vector<const Definition*> typeable_definitions(Runtime& runtime, Atom& verb);

// In file order, with what the verb inherits.
[[nodiscard]] std::vector<Syntax> syntaxes_of(Runtime& runtime, Atom& verb);
[[nodiscard]] std::size_t steps_to_read_syntaxes(Runtime& runtime, Atom& verb);

// "put <item> in <container>" for each; none if the verb has no words.
[[nodiscard]] std::vector<Value> usage_of(Runtime& runtime, Atom& verb);

}  // namespace ilk
