// Some texts are little languages, such as dice. A package says what is wrong with one by defining
// `text_refusal(f, text)`, and the mistake is then found as the world loads, at its line.
#pragma once

#include "functions/link/linkage.hpp"

namespace ilk {

// Asks about each text that is a function's constant value, or the only argument of a call.
void check_text_refusals(Linkage& linkage);

}  // namespace ilk
