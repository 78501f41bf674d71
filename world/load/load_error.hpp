// A world that would not load. Its message is the whole report, each line already saying what it is.
#pragma once

#include <stdexcept>

namespace ilk {

struct LoadError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace ilk
