// The latest script errors, for `errors`. One that repeats is counted, so it cannot push out the others.
#pragma once

#include <deque>

#include "server/limits.hpp"
#include "world/host.hpp"

namespace ilk {

class RecentErrors {
 public:
  void add(const ErrorReport& error);

  // The latest last, each with its trace.
  [[nodiscard]] std::string report() const;

 private:
  struct Seen {
    ErrorReport error;
    TimePoint last;
    std::uint64_t count = 1;
  };

  std::deque<Seen> seen_;
};

}  // namespace ilk
