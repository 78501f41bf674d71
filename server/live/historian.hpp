// The console's `history`, `undo` and `restore`, on a world that is served.
#pragma once

#include "server/console/console.hpp"
#include "server/live/errands.hpp"
#include "server/live/reloader.hpp"

namespace ilk {

// Runs the rest of an entry that was put off, and answers with what that gives or throws.
using Finish = std::function<void(const std::function<std::string()>& rest)>;

class Historian {
 public:
  // Both are about the entry that is running.
  struct Entry {
    std::function<std::string()> author;
    std::function<Finish()> put_off;
  };

  Historian(Log& log, LiveWorld& live, StoreLedger& ledger, Reloader& reloader, Errands& errands, Entry entry)
      : log_(log),
        live_(live),
        ledger_(ledger),
        reloader_(reloader),
        errands_(errands),
        entry_(std::move(entry)) {}

  void add_commands(Console& console);

 private:
  void list(Console& console, std::string_view text);
  std::string undo(std::string_view text);
  void restore(Console& console, std::string_view text);
  std::string rewrite(history::Load load, const std::function<std::string(history::Draft&)>& change);

  // Reads on another thread, and then finishes the entry with what was read.
  template <class Found, class... Arguments>
  void look_up(std::function<std::string(Found&)> use, const Arguments&... arguments);

  Log& log_;
  LiveWorld& live_;
  StoreLedger& ledger_;
  Reloader& reloader_;
  Errands& errands_;
  Entry entry_;
};

}  // namespace ilk
