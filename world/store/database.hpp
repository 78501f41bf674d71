// The store's SQLite file: a table of (key, value, checksum) for each part of an Image. SQLite notices
// damage to its own structure, and the checksums notice the rest.
//
// SQLite holds no row of over a gigabyte, and an entity may be larger. So a long value keeps its start in its
// own row, beside the checksum of the whole, and goes on in one more table:
//
//   pieces    (its table's name, key, place in the value) -> the next bytes
//
// A small batch would dirty a page for each of its rows. So it is appended whole to one more table, which is
// read as lying over the rest. Now and then that is folded: its rows go to their tables, each once, and its
// changes to the history (see history_table.hpp).
//
//   recent    a number that rises -> a batch
//
// Each call throws a std::runtime_error that names the file and the cause. One thread at a time.
#pragma once

#include <functional>
#include <vector>

#include "world/store/descriptor.hpp"
#include "world/store/history_table.hpp"

namespace ilk {

// Add one with any change to what the rows mean, and keep reading the earlier ones (see earlier_formats.hpp).
constexpr int format_with_pieces = 2;
constexpr int latest_format = 3;

// Well under SQLite's limit, since it copies a row to write it.
constexpr std::size_t usual_piece_bytes = std::size_t{256} << 20U;

class Database {
 public:
  using Access = Sqlite::Access;

  // To write, a file that is missing is made. One that is not an ilk store of a known format is refused.
  Database(const std::filesystem::path& file, Access access, std::size_t piece_bytes = usual_piece_bytes);

  // All of it as of one moment, whatever another process is writing.
  [[nodiscard]] Image read();

  // Whole or not at all, and on the disk when it returns. An earlier format needs a batch that replaces the
  // world, and is first copied to `backups/` beside it.
  enum class Fold : std::uint8_t { when_due, now };
  void write(const Image& batch, Fold fold = Fold::when_due);

  // The latest first.
  void search(const history::Search& search, const history::ChangeVisitor& visit);

  // With none, no history is trimmed.
  std::optional<history::Retention> retention;

  // Whether its path still leads to the file that is open. Writing to one that has been deleted seems to
  // work.
  [[nodiscard]] bool is_in_place() const;

  // To a file that does not exist yet, and will not until it is whole.
  enum class History : std::uint8_t { kept, left_out };
  void copy_to(const std::filesystem::path& copy, History history = History::kept);

  [[nodiscard]] const std::filesystem::path& file() const { return sqlite_.file(); }
  [[noreturn]] void refuse_damaged(std::string_view how) const { ilk::refuse_damaged(sqlite_.file(), how); }

 private:
  void read_format();
  void check_structure();
  [[nodiscard]] bool is_fold_due(std::size_t bytes) const;
  [[nodiscard]] Image read_recent();
  void append_recent(const Image& batch);
  void fold_in(const Image& batch);
  void start_writing();
  void clear_world();
  void make_copy(const std::filesystem::path& copy, History history);
  void read_table(const ImageTable& table, Rows& rows);
  void append_pieces(const ImageTable& table, const Row& row, std::string& value);
  void write_table(const ImageTable& table, const Rows& rows);
  void write_pieces(const ImageTable& table, const Row& row);

  Sqlite sqlite_;
  history::HistoryTable history_{sqlite_};
  std::optional<Sqlite::Statement> append_;  // kept, since each command runs it
  std::size_t recent_bytes_ = 0;
  std::optional<std::chrono::steady_clock::time_point> folded_at_;
  bool has_more_to_trim_ = false;
  std::size_t piece_bytes_;
  std::int64_t format_ = 0;  // while it has no tables
  bool has_pieces_ = false;
  std::vector<std::pair<std::filesystem::path, FileIdentity>> identities_;  // of the file and its log
};

// The folder `backups/` beside a store. The first copy to it makes it.
[[nodiscard]] std::filesystem::path backups_beside(const std::filesystem::path& store);

// Lets `read` read a store, and leaves its folder as it was. If a server starts meanwhile, it is called
// again.
void look_at_store(const std::filesystem::path& file, const std::function<void(Database&)>& read);

}  // namespace ilk
