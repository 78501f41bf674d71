// The things that one command may name, with the words of each. Texts change, so a Scope is made afresh for
// each command, and only if it has a noun phrase. Within that command each wording is looked up once.
#pragma once

#include <deque>
#include <unordered_map>

#include "world/commands/lexicon.hpp"

namespace ilk {

// Folded words are kept with a space on each side, so that one search finds a word or the start of one.
// `all` and pronouns need none, so `name` and `other` are empty until a word is looked for.
struct Thing {
  Value value;
  Value text;
  std::string name;   // " gold coin ", without an article
  std::string other;  // " coin item thing "
  std::string keys;   // for a secret, the words of which a noun needs one; otherwise empty

  // Things for which this is equal read alike.
  [[nodiscard]] std::string label() const;
};

// How a thing fits some words.
struct Fit {
  const Thing* thing = nullptr;
  bool is_plural = false;
  bool is_whole = false;    // the words are its whole text
  bool ends_alike = false;  // the last is the last of its text

  // The last says what it is: "potion" of "potion of speed", but not "apple" of "apple pie".
  bool is_head = false;
};

using Fits = std::vector<Fit>;

class Scope {
 public:
  Scope(Runtime& runtime, std::span<const Value> things);

  // In the order of the scope. The result lasts as long as this does.
  const Fits& fitting(std::span<const std::string_view> words, bool may_abbreviate);
  const Fits& everything() { return fitting({}, false); }

  // Those of these that are in scope.
  const Fits& among(std::span<const Value> values);

  const Fits& keeping(const Fits& fits, const std::function<bool(const Value&)>& is_kept);

  // One that can be named whatever the scope is.
  const Fits& just(const Value& value);

  // Whether some thing's text has that word.
  [[nodiscard]] bool mentions(std::string_view word) { return !fitting({&word, 1}, false).empty(); }

 private:
  Thing describe_thing(const Value& value);
  void give_words(Thing& thing);
  std::string words_about(const Value& value);
  Fits search(std::span<const std::string_view> words, bool by_prefix);

  Runtime& runtime_;
  Dispatcher& parser_name_;
  Dispatcher& parser_keywords_;
  Lexicon lexicon_;
  std::vector<Thing> things_;
  std::unordered_map<Value, std::size_t, ValueHash> places_;
  std::unordered_map<std::string, Fits> found_;
  std::unordered_map<ShapeId, std::string> typical_words_;
  std::deque<Thing> outsiders_;
  std::deque<Fits> listed_;
};

}  // namespace ilk
