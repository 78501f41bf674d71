// Which words belong to an atom or an entity. `words` is an ordinary field, so a call of it would inherit:
// this reads the ranked definitions instead, to tell an atom's own from its ancestors'.
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

class Lexicon {
 public:
  explicit Lexicon(Runtime& runtime) : runtime_(runtime), words_(runtime.function("words", 1)) {}

  struct Own {
    std::vector<Value> texts;
    bool is_computed = false;  // by code, so they may differ next time
  };

  // Its own `words`, or else the name of a kind that a world or package declares.
  [[nodiscard]] Own own(const Value& subject);

  // The own words of the thing and of everything in its ancestry.
  void each_about(const Value& thing, const std::function<void(std::string_view)>& visit);

  // Whether those are sure to be the same for every thing of its shape.
  [[nodiscard]] bool is_typical(const Value& thing);

  // Whether `words` has ever been assigned for an atom.
  [[nodiscard]] bool has_been_assigned() const { return words_.function.stores_by_atom.test(1); }

 private:
  [[nodiscard]] bool goes_by_its_name(const Atom& atom) const;
  [[nodiscard]] Value run(Chain definition, const Value& subject);

  Runtime& runtime_;
  Dispatcher& words_;
};

[[nodiscard]] inline std::vector<Value> words_of(Runtime& runtime, const Value& subject) {
  return Lexicon(runtime).own(subject).texts;
}

}  // namespace ilk
