// The store's table of changes. They are kept in runs, each compressed, behind a summary of its topics: so a
// search unpacks few, and trimming deletes few rows.
//
//   history   first change's number -> its time, bytes of all runs before, size unpacked, summary, changes
#pragma once

#include <functional>

#include "world/store/image.hpp"
#include "world/store/sqlite.hpp"
#include "world/store/topics.hpp"

namespace ilk::history {

struct Retention {
  std::chrono::seconds age = std::chrono::days(7);
  std::uint64_t bytes = 1'000'000'000;
  bool is_exact = false;  // otherwise the clock's changes to numbers are thinned

  [[nodiscard]] bool is_on() const { return bytes > 0; }
};

// A moment: just after a change, or a time.
struct When {
  std::uint64_t number = INT64_MAX;
  Time time = Time::max();

  [[nodiscard]] bool has_seen(const Change& change) const {
    return change.number <= number && change.time <= time;
  }
};

// It may find changes with none of its topics too.
struct Search {
  When until;
  std::uint64_t after = 0;
  std::vector<Topic> topics;  // none for all changes
};

// Gives whether to go on. The change lasts until it returns.
using ChangeVisitor = std::function<bool(const Change&)>;

// The latest first. Gives whether the search is to go on with earlier ones.
bool search_rows(const Rows& changes, const Search& search, const ChangeVisitor& visit);

// Each call is part of its caller's transaction.
class HistoryTable {
 public:
  explicit HistoryTable(Sqlite& sqlite) : sqlite_(sqlite) {}

  void create();
  void append(const Rows& changes);

  // Packs in memory the first of the changes that the next `append` will be given, so that it is soon done.
  void prepare(const Rows& changes);
  void forget_prepared() { prepared_ = {}; }

  // Deletes a little of what is past keeping, and gives whether there is more.
  bool trim(const Retention& retention, Time now);

  // The latest first.
  void search(const Search& search, const ChangeVisitor& visit);

 private:
  struct Run {
    std::uint64_t first;
    Time time;
    std::size_t size;
    std::string summary;
    std::string changes;
  };
  struct Prepared {
    std::vector<Run> runs;
    Rows open;  // too few for a run
    std::uint64_t last = 0;
  };

  void close_run();
  [[nodiscard]] std::int64_t bytes_ever();

  Sqlite& sqlite_;
  Prepared prepared_;
};

}  // namespace ilk::history
