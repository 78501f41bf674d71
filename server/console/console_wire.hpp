// What passes between `ilk console --state` and the server: each request has one response, and each is a
// list of texts, after its size as a word.
//
//   "run", entry, the folder that paths start from  ->  output, error, trace
//   "unfinished", entry                             ->  one text if it is, or none
//   "complete", prefix                              ->  the completions
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace ilk {

using WireMessage = std::vector<std::string>;

[[nodiscard]] std::string to_wire(const WireMessage& message);

// Takes a message from the front, if all of one is there. Throws Damage if that is no message.
[[nodiscard]] std::optional<WireMessage> take_from_wire(std::string& bytes);

}  // namespace ilk
