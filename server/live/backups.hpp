// Copies of the store, one at a time. Each is read from the file, on a thread and a connection of its own, so
// neither play nor saving waits for it.
#pragma once

#include <thread>

#include "server/live/store_ledger.hpp"

namespace ilk {

class Log;

class Backups {
 public:
  using Then = std::function<void(const std::string& error)>;

  Backups(EventLoop& loop, Log& log, StoreLedger& ledger) : loop_(loop), log_(log), ledger_(ledger) {}

  // The copy holds all that has happened so far. `then` is told why there is none, or nothing once it is
  // whole.
  void make(const std::filesystem::path& file, const Then& then);
  [[nodiscard]] bool is_busy() const { return is_busy_; }

 private:
  EventLoop& loop_;
  Log& log_;
  StoreLedger& ledger_;
  bool is_busy_ = false;
  std::jthread copier_;
};

}  // namespace ilk
