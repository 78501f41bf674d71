// Long reads of the store, for backups and history. Each has a thread and a connection of its own, so neither
// play nor saving waits for it.
#pragma once

#include <list>
#include <thread>

#include "server/live/store_ledger.hpp"

namespace ilk {

class Errands {
 public:
  using Then = std::function<void(const std::string& error)>;

  Errands(EventLoop& loop, StoreLedger& ledger) : loop_(loop), ledger_(ledger) {}

  // `read` finds all that has happened so far. Back on the world's thread, `then` is told what it threw, or
  // nothing.
  void run(std::function<void(Database&)> read, Then then);

  [[nodiscard]] bool is_busy() const { return !threads_.empty(); }

 private:
  EventLoop& loop_;
  StoreLedger& ledger_;
  std::list<std::jthread> threads_;
};

// Runs it here and now, and throws an Error for whatever goes wrong.
void read_served_store(const std::filesystem::path& file, const std::function<void(Database&)>& read);

}  // namespace ilk
