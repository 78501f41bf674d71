// What the parser remembers of one actor between lines. It is no part of the world: it is never saved,
// and no failure undoes it.
#pragma once

#include <optional>

#include "functions/value/value.hpp"

namespace ilk {

// What the player chose for an ambiguous noun. The command is read again with it, so the answer holds only
// if the thing is still there.
struct Answer {
  std::size_t word = 0;  // where the noun starts, counting from the verb
  std::vector<Value> things;
  bool means_all = false;
};

// Some words to be read as commands, with the answers that belong to the first.
struct Utterance {
  std::string line;
  std::vector<Answer> answers;
};

// "Which do you mean?" has choices. "Put the lamp in what?" has none, and its answer is added to the line.
struct Question {
  Utterance about;
  std::size_t word = 0;
  std::vector<Value> choices;  // those that were offered, then those that read like one of them
  std::size_t offered = 0;
  std::vector<std::string> joints;  // what may go between the line and its answer: " in", " on", ""
};

struct Conversation {
  std::uint64_t actor = 0;
  std::vector<Value> it;
  Value him_or_her;
  Utterance last;
  std::optional<Question> question;
};

}  // namespace ilk
