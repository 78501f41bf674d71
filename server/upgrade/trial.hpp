// Before an upgrade, the new program is run beside the server with the same options, while play goes on. It
// says that it knows of upgrades, loads the world against the saved state, changes nothing, and exits with 0.
#pragma once

#include <sys/types.h>

#include <optional>

#include "server/limits.hpp"
#include "server/upgrade/launch.hpp"
#include "server/upgrade/memory_file.hpp"

namespace ilk {

class Trial {
 public:
  // Throws a std::runtime_error if the program cannot be started.
  explicit Trial(const Launch& launch);
  ~Trial();

  // Gives false while it runs. If it has failed, throws a LoadError with what it said.
  [[nodiscard]] bool has_passed();

 private:
  [[noreturn]] void refuse_program(const std::string& how) const;

  std::string program_;
  MemoryFile output_;
  pid_t process_ = 0;  // until it has been waited for
  TimePoint started_ = std::chrono::steady_clock::now();
  bool has_greeted_ = false;
};

// For the other side: gives whether this process is on trial, and if so tells the server that it understands.
[[nodiscard]] bool answer_if_on_trial();

}  // namespace ilk
