// Copies of the store: those that an admin asks for, one at a time, and one a day in `backups/`.
#pragma once

#include "server/live/errands.hpp"

namespace ilk {

class Log;

class Backups {
 public:
  Backups(EventLoop& loop, Log& log, StoreLedger& ledger, Errands& errands)
      : loop_(loop), log_(log), ledger_(ledger), errands_(errands) {}

  // The copy holds all that has happened so far. `then` is told why there is none, or nothing once it is
  // whole.
  void make(const std::filesystem::path& file, Errands::Then then);

  // From now on, and keeps that many.
  void make_daily(std::size_t count);

 private:
  void make_todays(std::size_t count);
  void tell_log(const std::filesystem::path& file, const std::string& error);

  EventLoop& loop_;
  Log& log_;
  StoreLedger& ledger_;
  Errands& errands_;
  bool is_busy_ = false;
};

}  // namespace ilk
