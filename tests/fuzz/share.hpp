// How many of a run's inputs got as far as some stage. A fuzzer that seldom does has tested little.
#pragma once

#include <fmt/format.h>

namespace ilk::testing {

// Prints itself when the run ends.
class Share {
 public:
  explicit Share(const char* stage) : stage_(stage) {}
  Share(const Share&) = delete;
  Share& operator=(const Share&) = delete;
  ~Share() { std::fputs(fmt::format("Reach: {} of {} {}\n", reached_, tried_, stage_).c_str(), stderr); }

  bool count(bool has_reached) {
    ++tried_;
    reached_ += has_reached ? 1 : 0;
    return has_reached;
  }

 private:
  const char* stage_;
  std::size_t tried_ = 0;
  std::size_t reached_ = 0;
};

}  // namespace ilk::testing
