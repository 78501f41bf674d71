// The commands that a player could give about one thing, read from the verbs' patterns, likeliest first. Each
// is read back by the parser before it is offered, so it means that very thing.
//
//   ["label": "take", "command": "take brass lamp", "likely": true]
//   ["label": "give to", "choices": [["label": "Grim", "command": "give brass lamp to Grim"]], …]
//   ["label": "ask about", "start": "ask Grim about ", …]       the player types the rest
#pragma once

#include "world/commands/offers.hpp"

namespace ilk {

// `id` is an entity's number or a kind's name; what is not on offer has no commands. With nil, those that
// name no thing.
[[nodiscard]] Value menu_for(Offers& offers, const Value& id);

}  // namespace ilk
