// The line after a question is its answer if it can be.
#pragma once

#include "world/commands/reading.hpp"

namespace ilk {

struct Resumption {
  Utterance answered;     // the command that raised the question, to be read again
  std::string_view rest;  // what followed the answer, after "then"
};

// Nothing if the line is a new command. A Refusal if it is an answer, but picks none of the choices.
[[nodiscard]] std::variant<std::monostate, Resumption, Refusal> read_answer(const Speaker& speaker,
                                                                            const Question& question,
                                                                            std::string_view line);

}  // namespace ilk
