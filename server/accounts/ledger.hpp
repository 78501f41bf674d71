// The disk, as sessions see it: a few records of their own, and tickets that tell when a change is safe.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ilk {

// Tickets count up from 1, and become durable in order.
using Ticket = std::uint64_t;

class Ledger {
 public:
  virtual ~Ledger() = default;

  // As they stood at the start.
  [[nodiscard]] virtual std::map<std::string, std::string> records() = 0;
  virtual void put(const std::string& key, std::string value) = 0;
  virtual void erase(const std::string& key) = 0;

  // Saves, as one, what has changed in the world and the records since the last call. Gives 0 if there is
  // nothing to wait for.
  virtual Ticket ticket() = 0;
};

}  // namespace ilk
