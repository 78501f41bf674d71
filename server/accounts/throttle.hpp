// Slows an address that keeps doing something suspect. It counts by address and never by account, and only
// delays, so a stranger's guesses cannot lock an owner out.
#pragma once

#include <string>
#include <unordered_map>

#include "server/limits.hpp"

namespace ilk {

class Throttle {
 public:
  explicit Throttle(int free_strikes) : free_strikes_(free_strikes) {}

  // One strike is forgiven each minute.
  void strike(const std::string& address, TimePoint now);

  // Books the address's next attempt and gives how long it must wait. Attempts on several connections
  // queue behind one another.
  [[nodiscard]] Duration book(const std::string& address, TimePoint now);

  [[nodiscard]] std::size_t addresses() const { return records_.size(); }

 private:
  struct Record {
    TimePoint forgiven_at;
    TimePoint last_attempt;
  };

  int free_strikes_;
  std::unordered_map<std::string, Record> records_;
  std::size_t sweep_at_size_ = 0;
};

}  // namespace ilk
