// What a client's answers to TTYPE tell: its name, then its terminal, then "MTTS n", a set of abilities.
#pragma once

#include <string_view>

#include "server/session/client.hpp"

namespace ilk {

void learn_terminal_type(Terminal& terminal, std::string_view answer);

}  // namespace ilk
