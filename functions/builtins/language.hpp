// A Runtime starts with nothing in it. This one has the language's own kinds and built-ins.
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

class Language : public Runtime {
 public:
  Language();
};

// Declares built-ins that are written in ilk.
void add_prelude(Runtime& runtime, std::string_view code);

}  // namespace ilk
