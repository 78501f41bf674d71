#include "world/store/database.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cassert>
#include <utility>

#include "world/store/earlier_formats.hpp"
#include "world/store/store_files.hpp"

namespace ilk {
namespace {

using Statement = Sqlite::Statement;

constexpr std::int64_t application_id = 0x696C6B21;  // "ilk!"

// A commit writes whole pages, and most batches are far smaller than SQLite's usual one.
constexpr int page_bytes = 1024;

// A fold of this much takes some milliseconds, and so does reading it.
constexpr std::size_t most_recent_bytes = 400'000;
constexpr std::size_t bytes_of_a_large_batch = most_recent_bytes / 2;
// History is trimmed at each fold.
constexpr std::chrono::seconds longest_between_folds = std::chrono::minutes(10);

constexpr ImageTable recent_table{"recent", nullptr, true};

std::vector<ImageTable> tables_of_rows() {
  std::vector<ImageTable> tables(image_tables.begin(), image_tables.end());
  tables.push_back(recent_table);
  return tables;
}

std::size_t byte_count(const Image& batch) {
  std::size_t count = batch.changes.byte_count();
  for (const ImageTable& table : image_tables) count += (batch.*table.rows).byte_count();
  return count;
}

void begin_store(Sqlite& sqlite) {
  sqlite.run(fmt::format("PRAGMA page_size = {}; PRAGMA application_id = {}", page_bytes, application_id));
}

// Not WITHOUT ROWID: a search of such a table reads the whole of each long row that it passes.
void create_tables(Sqlite& sqlite) {
  sqlite.run(
      fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, latest_format));
  for (const ImageTable& table : tables_of_rows()) {
    sqlite.run(fmt::format(
        "CREATE TABLE IF NOT EXISTS {} (key {} PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER NOT NULL)",
        table.name, table.is_numbered ? "INTEGER" : "BLOB"));
  }
  sqlite.run(
      "CREATE TABLE IF NOT EXISTS pieces (owner TEXT, key, place INTEGER, value BLOB NOT NULL, "
      "PRIMARY KEY (owner, key, place))");
  history::HistoryTable(sqlite).create();
}

void copy_without_history(const std::filesystem::path& store, const std::filesystem::path& empty) {
  Sqlite copy(empty, Sqlite::Access::write);
  copy.doing = "write a copy of";
  begin_store(copy);
  copy.attach(store);
  copy.run("BEGIN");
  create_tables(copy);
  copy.run("INSERT INTO main.pieces SELECT * FROM other.pieces");
  for (const ImageTable& table : tables_of_rows())
    copy.run(fmt::format("INSERT INTO main.{0} SELECT * FROM other.{0}", table.name));
  copy.run("COMMIT");
}

std::int64_t checksum_of(const Row& row) {
  auto sum = static_cast<std::uint32_t>(row.number ^ row.number >> 32U);
  for (const std::string_view part : {row.name, *row.value}) {
    if (!part.empty()) sum = crc32_z(sum, reinterpret_cast<const Bytef*>(part.data()), part.size());
  }
  return static_cast<std::int32_t>(sum);
}

Statement& bind_key(Statement& statement, const ImageTable& table, const Row& row, int place = 1) {
  return table.is_numbered ? statement.bind(place, static_cast<std::int64_t>(row.number))
                           : statement.bind(place, row.name);
}

std::filesystem::path made_ready(const std::filesystem::path& file, Database::Access access) {
  check_store_files(file, access == Database::Access::write);
  if (access == Database::Access::write && !exists(file)) {
    make_whole(file, [](const std::filesystem::path& partial) {
      Sqlite made(partial, Sqlite::Access::write);
      begin_store(made);
    });
  }
  return file;
}

}  // namespace

Database::Database(const std::filesystem::path& file, Access access, std::size_t piece_bytes)
    : sqlite_(made_ready(file, access), access), piece_bytes_(piece_bytes) {
  read_format();
}

void Database::read_format() {
  const std::int64_t application = sqlite_.ask("PRAGMA application_id");
  if (sqlite_.ask("SELECT count(*) FROM sqlite_master") == 0) return;
  if (application != application_id) {
    throw std::runtime_error(
        fmt::format("{} is another program's database, not an ilk store", sqlite_.file().string()));
  }
  format_ = sqlite_.ask("PRAGMA user_version");
  if (format_ < 1) refuse_damaged("it has no format");
  if (format_ > latest_format) {
    throw std::runtime_error(
        fmt::format("the store {} has format {}, from a newer ilk; this one reads formats up to {}",
                    sqlite_.file().string(), format_, latest_format));
  }
  has_pieces_ = format_ >= format_with_pieces && sqlite_.ask("SELECT EXISTS (SELECT 1 FROM pieces)") != 0;
}

// History may be a hundred times the rest, and a world can start without it.
void Database::check_structure() {
  for (Statement tables(sqlite_, "SELECT name FROM sqlite_master WHERE type = 'table' AND name != 'history'");
       tables.step();) {
    Statement verdict(sqlite_, "SELECT * FROM pragma_quick_check(CAST(? AS TEXT))");
    if (verdict.bind(1, tables.bytes(0)).step() && verdict.bytes(0) != "ok")
      refuse_damaged(verdict.bytes(0).substr(verdict.bytes(0).rfind('\n') + 1));
  }
}

void Database::clear_world() {
  sqlite_.run("DROP TABLE IF EXISTS amendments; DELETE FROM pieces WHERE owner != 'records'");
  for (const ImageTable& table : image_tables) {
    if (table.rows != &Image::records) sqlite_.run(fmt::format("DELETE FROM {}", table.name));
  }
}

Image Database::read() {
  Image image;
  if (format_ == 0) return image;
  sqlite_.doing = "read";
  sqlite_.run("BEGIN");
  read_format();  // a server may have raised it since
  check_structure();
  for (const ImageTable& table : image_tables) {
    const bool is_new = table.rows == &Image::declared || table.rows == &Image::definitions ||
                        table.rows == &Image::console || table.rows == &Image::code;
    if (format_ == latest_format || !is_new) read_table(table, image.*table.rows);
  }
  if (format_ < latest_format) {
    Rows amendments;
    read_table({"amendments", nullptr, false}, amendments);
    upgrade(image, amendments);
  } else {
    const Image recent = read_recent();
    for (const ImageTable& table : image_tables) {
      if (const Rows& rows = recent.*table.rows; rows.size() > 0)
        image.*table.rows = merged(image.*table.rows, rows);
    }
  }
  sqlite_.run("COMMIT");
  return image;
}

Image Database::read_recent() {
  Rows batches;
  read_table(recent_table, batches);
  Image recent;
  batches.each([&](const Row& row) {
    ByteReader in(*row.value);
    for (const ImageTable& table : image_tables) (recent.*table.rows).read(in);
    recent.changes.read(in);
  });
  return recent;
}

void Database::search(const history::Search& search, const history::ChangeVisitor& visit) {
  if (format_ < latest_format) return;
  sqlite_.doing = "read";
  sqlite_.run("BEGIN");
  try {
    if (history::search_rows(read_recent().changes, search, visit)) history_.search(search, visit);
  } catch (...) {
    sqlite_.run("ROLLBACK");
    throw;
  }
  sqlite_.run("COMMIT");
}

void Database::read_table(const ImageTable& table, Rows& rows) {
  const std::string has_pieces =
      !has_pieces_
          ? "0"
          : fmt::format("EXISTS (SELECT 1 FROM pieces WHERE owner = '{0}' AND pieces.key = +{0}.key)",
                        table.name);
  Statement select(
      sqlite_, fmt::format("SELECT key, value, checksum, {} FROM {} ORDER BY key", has_pieces, table.name));
  while (select.step()) {
    Row row{.value = select.bytes(1)};
    table.is_numbered ? void(row.number = select.number(0)) : void(row.name = select.bytes(0));
    std::string whole;
    if (select.number(3) != 0) {
      append_pieces(table, row, whole = *row.value);
      row.value = whole;
    }
    if (select.number(2) != checksum_of(row)) {
      refuse_damaged(fmt::format("a row of its {} does not match its checksum", table.name));
    }
    rows.add(row);
  }
}

void Database::append_pieces(const ImageTable& table, const Row& row, std::string& value) {
  Statement select(
      sqlite_,
      fmt::format("SELECT value FROM pieces WHERE owner = '{}' AND key = ? ORDER BY place", table.name));
  for (bind_key(select, table, row); select.step();) value += select.bytes(0);
}

void Database::start_writing() {
  if (format_ != 0 && format_ < latest_format) {
    make_copy(backups_beside(file()) / fmt::format("format-{}.db", format_), History::kept);
    sqlite_.doing = "write to";
    sqlite_.run(fmt::format("PRAGMA journal_mode = DELETE; PRAGMA page_size = {}; VACUUM", page_bytes));
  }
  sqlite_.run(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = "
      "FAST;"
      "PRAGMA cache_size = -2048; PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 67108864");
  sqlite_.fold_log_on_close();
}

bool Database::is_fold_due(std::size_t bytes) const {
  constexpr int folds_in_an_age = 10;
  const std::chrono::seconds longest_wait =
      retention && retention->is_on() ? std::min(longest_between_folds, retention->age / folds_in_an_age)
                                      : longest_between_folds;
  return !folded_at_ || has_more_to_trim_ || bytes > std::min(bytes_of_a_large_batch, piece_bytes_) ||
         recent_bytes_ + bytes > most_recent_bytes ||
         std::chrono::steady_clock::now() - *folded_at_ > longest_wait;
}

void Database::append_recent(const Image& batch) {
  std::string value;
  for (const ImageTable& table : image_tables) (batch.*table.rows).write(value);
  batch.changes.write(value);
  // Any number that rises will do.
  const Row row{recent_bytes_ += value.size(), {}, value};
  if (!append_) append_.emplace(sqlite_, "INSERT INTO recent VALUES (?, ?, ?)");
  bind_key(*append_, recent_table, row).bind(2, value).bind(3, checksum_of(row)).step();
  history_.prepare(batch.changes);
}

void Database::fold_in(const Image& batch) {
  sqlite_.run("BEGIN IMMEDIATE");
  if (format_ != latest_format) create_tables(sqlite_);
  format_ = latest_format;
  Image all = read_recent();
  sqlite_.run("DELETE FROM recent");
  if (batch.replaces_world) {
    all = {.records = std::move(all.records)};
    history_.forget_prepared();
    clear_world();
  }
  append(all, batch);
  for (const ImageTable& table : image_tables) write_table(table, all.*table.rows);
  history_.append(all.changes);
  has_more_to_trim_ = retention && history_.trim(*retention, history::time_now());
  sqlite_.run("COMMIT");
  recent_bytes_ = 0;
  folded_at_ = std::chrono::steady_clock::now();
}

void Database::write(const Image& batch, Fold fold) {
  assert((format_ == 0 || format_ == latest_format || batch.replaces_world) && "two formats must never mix");
  if (!folded_at_) start_writing();
  sqlite_.doing = "write to";
  fold == Fold::now || batch.replaces_world || is_fold_due(byte_count(batch)) ? fold_in(batch)
                                                                              : append_recent(batch);
  if (!identities_.empty()) return;
  for (const auto& path : {sqlite_.file(), log_of(sqlite_.file())})
    identities_.emplace_back(path, identity_of(path));
}

bool Database::is_in_place() const {
  return std::ranges::all_of(identities_,
                             [](const auto& one) { return identity_of(one.first) == one.second; });
}

// An update, unlike REPLACE, leaves the key's index alone.
void Database::write_table(const ImageTable& table, const Rows& rows) {
  if (rows.size() == 0) return;
  Statement put(
      sqlite_,
      fmt::format(
          "INSERT INTO {} VALUES (?1, ?2, ?3) ON CONFLICT (key) DO UPDATE SET value = ?2, checksum = ?3",
          table.name));
  Statement erase(sqlite_, fmt::format("DELETE FROM {} WHERE key BETWEEN ?1 AND ?2", table.name));
  std::optional<Statement> erase_pieces;
  const std::vector<Row> latest = latest_rows(rows);
  const Row* first_erased = nullptr;
  for (const Row& row : latest) {
    if (has_pieces_) {
      if (!erase_pieces)
        erase_pieces.emplace(sqlite_,
                             fmt::format("DELETE FROM pieces WHERE owner = '{}' AND key = ?", table.name));
      bind_key(*erase_pieces, table, row).step();
    }
    if (!row.value) {
      // Timers end in the order that they were set, and a run of keys goes quicker than each alone.
      if (first_erased == nullptr) first_erased = &row;
      const Row* next = &row + 1;
      if (&row == &latest.back() || next->value || next->number != row.number + 1)
        bind_key(bind_key(erase, table, *std::exchange(first_erased, nullptr)), table, row, 2).step();
      continue;
    }
    bind_key(put, table, row).bind(2, row.value->substr(0, piece_bytes_)).bind(3, checksum_of(row)).step();
    if (row.value->size() > piece_bytes_) write_pieces(table, row);
  }
}

void Database::write_pieces(const ImageTable& table, const Row& row) {
  has_pieces_ = true;
  Statement put(sqlite_, fmt::format("INSERT INTO pieces VALUES ('{}', ?, ?, ?)", table.name));
  bind_key(put, table, row);
  for (std::size_t place = piece_bytes_; place < row.value->size(); place += piece_bytes_) {
    put.bind(2, static_cast<std::int64_t>(place)).bind(3, row.value->substr(place, piece_bytes_)).step();
  }
}

void Database::copy_to(const std::filesystem::path& copy, History history) {
  if (exists(symlink_status(copy)))
    throw std::runtime_error(fmt::format("cannot create {}: File exists", copy.string()));
  if (weakly_canonical(copy).native().starts_with(weakly_canonical(sqlite_.file()).native() + '-'))
    throw std::runtime_error(
        fmt::format("cannot create {}: SQLite keeps such names for itself", copy.string()));
  make_copy(copy, history);
}

void Database::make_copy(const std::filesystem::path& copy, History history) {
  if (const std::filesystem::path folder = backups_beside(file());
      copy.parent_path() == folder && create_directory(folder))
    permissions(folder, std::filesystem::perms::owner_all);
  make_whole(copy, [&](const std::filesystem::path& partial) {
    if (history == History::left_out) return copy_without_history(file(), partial);
    sqlite_.doing = fmt::format("write {} from", copy.string());
    Statement(sqlite_, "VACUUM INTO CAST(? AS TEXT)").bind(1, partial.native()).step();
  });
}

std::filesystem::path backups_beside(const std::filesystem::path& store) {
  return store.parent_path() / "backups";
}

void look_at_store(const std::filesystem::path& file, const std::function<void(Database&)>& read) try {
  // With no log, no server has it open. One that starts meanwhile makes a log, or by now has changed the
  // file.
  const auto is_quiet = [&, stamp = last_write_time(file)] {
    return !exists(log_of(file)) && !std::filesystem::exists(file.string() + "-journal") &&
           last_write_time(file) == stamp;
  };
  if (is_quiet()) {
    try {
      Database alone(file, Database::Access::read_alone);
      read(alone);
      if (is_quiet()) return;
    } catch (const std::runtime_error&) {
      if (is_quiet()) throw;
    }
  }
  Database shared(file, Database::Access::read);
  read(shared);
} catch (const Damage& damage) {
  refuse_damaged(file, damage.what());
}

}  // namespace ilk
