#include "world/store/history_table.hpp"

#include <zlib.h>

#include <ranges>
#include <utility>

namespace ilk::history {
namespace {

using Statement = Sqlite::Statement;

// Unpacking this much takes a third of a millisecond.
constexpr std::size_t bytes_a_run = 65'536;

// Deleting this much takes about as long as a sync.
constexpr std::int64_t most_bytes_to_trim = 500'000;

// zlib's own checksum guards it.
std::string packed(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string out(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                bytes.size(), Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  out.resize(size);
  return out;
}

Rows unpacked(std::string_view bytes, uLongf size) {
  std::string out(size, '\0');
  if (uncompress(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                 bytes.size()) != Z_OK)
    throw Damage("a part of its history cannot be unpacked");
  Rows changes;
  ByteReader in(out);
  changes.read(in);
  return changes;
}

}  // namespace

bool search_rows(const Rows& changes, const Search& search, const ChangeVisitor& visit) {
  const std::vector<Row> rows = latest_rows(changes);
  for (const Row& row : std::views::reverse(rows)) {
    if (row.number <= search.after) return false;
    const Change change = Change::read(row.number, *row.value);
    if (search.until.has_seen(change) && !visit(change)) return false;
  }
  return true;
}

// SQLite reads a row's columns in order, and only as far as it is asked, so the long one is last.
void HistoryTable::create() {
  sqlite_.run(
      "CREATE TABLE IF NOT EXISTS history (first INTEGER PRIMARY KEY, time INTEGER NOT NULL, start INTEGER "
      "NOT "
      "NULL, size INTEGER NOT NULL, summary BLOB NOT NULL, changes BLOB NOT NULL)");
}

std::int64_t HistoryTable::bytes_ever() {
  return sqlite_.ask(
      "SELECT coalesce((SELECT start + length(summary) + length(changes) FROM history ORDER BY first DESC "
      "LIMIT 1), 0)");
}

void HistoryTable::prepare(const Rows& changes) {
  changes.each([&](const Row& row) {
    if (row.number <= prepared_.last) return;
    prepared_.last = row.number;
    prepared_.open.add(row);
    if (prepared_.open.byte_count() >= bytes_a_run) close_run();
  });
}

void HistoryTable::close_run() {
  const Rows changes = std::exchange(prepared_.open, {});
  std::optional<Change> first;
  std::vector<Topic> topics;
  std::string_view author;
  changes.each([&](const Row& row) {
    const Change change = Change::read(row.number, *row.value);
    if (!first) first = change;
    if (std::exchange(author, change.author) != change.author) topics.push_back(topic_of_author(author));
    change.each_edit([&](const Edit& edit) { add_topics(topics, edit); });
  });
  std::string bytes;
  changes.write(bytes);
  prepared_.runs.push_back({first->number, first->time, bytes.size(),
                            summary_of(std::move(topics), first->number), packed(bytes)});
}

void HistoryTable::append(const Rows& changes) {
  prepare(changes);
  if (prepared_.open.size() > 0) close_run();
  Statement insert(sqlite_, "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)");
  std::int64_t start = bytes_ever();
  for (const Run& run : std::exchange(prepared_, {}).runs) {
    insert.bind(1, static_cast<std::int64_t>(run.first))
        .bind(2, run.time.time_since_epoch().count())
        .bind(3, start)
        .bind(4, static_cast<std::int64_t>(run.size))
        .bind(5, run.summary)
        .bind(6, run.changes)
        .step();
    start += static_cast<std::int64_t>(run.summary.size() + run.changes.size());
  }
}

// A run goes once the next one reaches far enough back, so the whole age can always be reached.
bool HistoryTable::trim(const Retention& retention, Time now) {
  const std::int64_t least_start = bytes_ever() - static_cast<std::int64_t>(retention.bytes);
  const std::int64_t earliest = (now - retention.age).time_since_epoch().count();
  Statement runs(sqlite_, "SELECT first, time, start FROM history ORDER BY first");
  if (!runs.step()) return false;
  const std::int64_t oldest_start = runs.number(2);
  std::int64_t start = oldest_start;
  std::int64_t first_kept = 0;
  const auto has_more = [&] { return start - oldest_start >= most_bytes_to_trim; };
  while (!has_more() && runs.step() && (start < least_start || runs.number(1) <= earliest)) {
    first_kept = runs.number(0);
    start = runs.number(2);
  }
  if (!has_more() && !retention.is_on()) first_kept = INT64_MAX;
  runs.reset();
  Statement(sqlite_, "DELETE FROM history WHERE first < ?").bind(1, first_kept).step();
  return has_more();
}

void HistoryTable::search(const Search& search, const ChangeVisitor& visit) {
  Statement runs(sqlite_,
                 "SELECT first, summary FROM history WHERE first <= ? AND time <= ? ORDER BY first DESC");
  Statement one(sqlite_, "SELECT size, changes FROM history WHERE first = ?");
  runs.bind(1, static_cast<std::int64_t>(search.until.number))
      .bind(2, search.until.time.time_since_epoch().count());
  while (runs.step()) {
    const std::int64_t first = runs.number(0);
    if (search.topics.empty() || may_have_any(runs.bytes(1), first, search.topics)) {
      one.bind(1, first).step();
      const Rows changes = unpacked(one.bytes(1), one.number(0));
      one.reset();
      if (!search_rows(changes, search, visit)) return;
    }
    if (static_cast<std::uint64_t>(first) <= search.after) return;
  }
}

}  // namespace ilk::history
