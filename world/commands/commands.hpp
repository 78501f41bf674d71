// The command parser as a world sees it: `command`, `perform`, and what is remembered between lines.
// It knows no game rule. From the top down:
//
//   turn        carries out a line, an attempt at a time      answers     takes a line as an answer
//   reader      finds the verb, and the command's end         vocabulary  words and forms, cached
//   matcher     fits the words to a form's slots              grammar     patterns as slots
//   phrase      reads a noun phrase                           scope       the things, and their words
//   binder      keeps to what a definition applies to         selection   prefers, counts, or asks
#pragma once

#include <unordered_map>

#include "world/places.hpp"
#include "world/players.hpp"

namespace ilk {

class Vocabulary;
struct Conversation;

// A long paragraph, in any script: what a player can type on one line.
constexpr std::size_t max_typed_bytes = std::size_t{8} << 10U;

class Commands {
 public:
  Commands(Runtime& runtime, Places& places, Players& players);

  // While one lasts, a `command` for that player is a typed line, even if `input` has rewritten it.
  class Typing {
   public:
    Typing(Commands& commands, std::uint64_t player, std::string_view line) : commands_(commands) {
      commands.typed_ = {.player = player, .bytes_left = std::max(line.size(), max_typed_bytes)};
    }
    // For a player who is arriving, a `perform` counts too: an error in the first look must not undo the
    // arrival.
    Typing(Commands& commands, std::uint64_t player) : Typing(commands, player, "") {
      commands.typed_.is_arrival = true;
    }
    Typing(const Typing&) = delete;
    Typing& operator=(const Typing&) = delete;
    ~Typing() { commands_.typed_ = {}; }

   private:
    Commands& commands_;
  };

  // Whether a word, in lower case, starts a command that the actor knows. It changes nothing.
  [[nodiscard]] bool is_verb_for(const Value& actor, std::string_view word);

  // Drops the pronouns, the last command and any question.
  void forget(const Entity& actor);

  // For a reload: what it remembers of each actor, with every thing in it replaced by what `translate` gives.
  using Conversations = std::vector<std::pair<Value, std::shared_ptr<Conversation>>>;
  Conversations copy_conversations(const std::function<Value(const Value&)>& translate) const;
  void resume(const Conversations& conversations);

 private:
  friend class Offers;
  friend class Turn;

  struct TypedLine {
    std::uint64_t player = 0;
    std::int64_t steps = 0;  // spent so far
    // Its commands together, however aliases and `again` expand it, are no longer than could have been typed.
    std::size_t bytes_left = 0;
    bool is_arrival = false;
  };

  void add_builtins();
  [[nodiscard]] std::shared_ptr<const Vocabulary> vocabulary();
  [[nodiscard]] std::shared_ptr<Conversation> conversation_with(const Entity& actor);

  // Both are shared, since the code that a command runs may replace or drop them.
  std::shared_ptr<const Vocabulary> vocabulary_;
  std::unordered_map<std::uint32_t, std::shared_ptr<Conversation>> conversations_;  // by entity index

  Runtime& runtime_;
  Places& places_;
  Players& players_;
  Dispatcher& attempt_;
  Dispatcher& is_him_or_her_;
  TypedLine typed_;
};

}  // namespace ilk
