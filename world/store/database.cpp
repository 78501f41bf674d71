#include "world/store/database.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <zlib.h>

#include <cstring>
#include <utility>

#include "world/store/descriptor.hpp"

namespace ilk {
namespace {

constexpr std::int64_t application_id = 0x696C6B21;  // "ilk!"

// Another process holds a lock only while it recovers or folds the log.
constexpr int busy_milliseconds = 30'000;

std::int64_t checksum_of(const Row& row) {
  auto sum = static_cast<std::uint32_t>(row.number ^ row.number >> 32U);
  for (const std::string_view part : {row.name, *row.value}) {
    if (!part.empty()) sum = crc32_z(sum, reinterpret_cast<const Bytef*>(part.data()), part.size());
  }
  return static_cast<std::int32_t>(sum);
}

// It holds the hashes of passwords. SQLite gives its side files the same permissions.
Descriptor create_private(const std::filesystem::path& file) {
  return {file, O_WRONLY | O_CREAT | O_EXCL, "create"};
}

}  // namespace

class Database::Statement {
 public:
  Statement(const Database& database, const std::string& sql) : database_(database) {
    database.check(sqlite3_prepare_v2(database.connection_.get(), sql.c_str(), -1, &statement_, nullptr));
  }
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement() { sqlite3_finalize(statement_); }

  void bind(int place, std::int64_t number) {
    database_.check(sqlite3_bind_int64(statement_, place, number));
  }
  void bind(int place, std::string_view bytes) {
    database_.check(sqlite3_bind_blob64(statement_, place, bytes.data(), bytes.size(), SQLITE_STATIC));
  }

  // Gives false after the last row, and is then ready to run again.
  bool step() {
    const int result = sqlite3_step(statement_);
    if (result == SQLITE_ROW) return true;
    database_.check(result == SQLITE_DONE ? sqlite3_reset(statement_) : result);
    return false;
  }

  std::int64_t number(int column) { return sqlite3_column_int64(statement_, column); }
  std::string_view bytes(int column) {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  const Database& database_;
  sqlite3_stmt* statement_ = nullptr;
};

Database::Database(std::filesystem::path file, Access access)
    : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
  const std::filesystem::path log = file_.string() + "-wal";
  const auto has_bytes = [](const auto& path) { return exists(path) && file_size(path) > 0; };
  // SQLite would delete the log, which may be all that is left.
  if (!has_bytes(file_) && has_bytes(log)) refuse_damaged("it is missing or empty, yet it has a log");
  if (access == Access::write && !exists(file_)) create_private(file_);

  sqlite3* opened = nullptr;
  const int mode = access == Access::write ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  const int result = sqlite3_open_v2(absolute(file_).c_str(), &opened, mode | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  check(result);
  // Until the first write, closing leaves the file alone, so one that is refused stays as it was.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_busy_timeout(opened, busy_milliseconds);
  check_format();
}

void Database::refuse_damaged(std::string_view how) const {
  throw std::runtime_error(fmt::format(
      "the store {} is damaged ({}), and has been left as it is; start from a backup, in a new folder",
      file_.string(), how));
}

void Database::check(int result) const {
  if (result == SQLITE_OK) return;
  std::string cause = sqlite3_errmsg(connection_.get());
  if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB) refuse_damaged(cause);
  const int error = sqlite3_system_errno(connection_.get());
  if ((result == SQLITE_IOERR || result == SQLITE_CANTOPEN) && error != 0) {
    cause.append(": ").append(std::strerror(error));
  }
  throw std::runtime_error(fmt::format("cannot {} the store {}: {}", doing_, file_.string(), cause));
}

void Database::run(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::ask(const std::string& sql) {
  Statement question(*this, sql);
  question.step();
  return question.number(0);
}

void Database::check_format() {
  const std::int64_t application = ask("PRAGMA application_id");
  is_new_ = application == 0 && ask("SELECT count(*) FROM sqlite_master") == 0;
  if (is_new_) return;
  if (application != application_id) {
    throw std::runtime_error(
        fmt::format("{} is another program's database, not an ilk store", file_.string()));
  }
  if (const std::int64_t format = ask("PRAGMA user_version"); format > store_format) {
    throw std::runtime_error(
        fmt::format("the store {} has format {}, from a newer ilk; this one reads formats up to {}",
                    file_.string(), format, store_format));
  }
}

void Database::create_tables() {
  run(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, store_format));
  for (const ImageTable& table : image_tables) {
    run(fmt::format("CREATE TABLE {} (key {} PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER NOT NULL){}",
                    table.name, table.is_numbered ? "INTEGER" : "BLOB",
                    table.is_numbered ? "" : " WITHOUT ROWID"));
  }
}

Image Database::read() {
  Image image;
  if (is_new_) return image;
  doing_ = "read";
  run("BEGIN");
  if (Statement verdict(*this, "PRAGMA quick_check(1)"); verdict.step() && verdict.bytes(0) != "ok") {
    refuse_damaged(verdict.bytes(0).substr(verdict.bytes(0).rfind('\n') + 1));
  }
  for (const ImageTable& table : image_tables) read_table(table, image.*table.rows);
  run("COMMIT");
  return image;
}

void Database::read_table(const ImageTable& table, Rows& rows) {
  Statement select(*this, fmt::format("SELECT key, value, checksum FROM {} ORDER BY key", table.name));
  while (select.step()) {
    Row row{.value = select.bytes(1)};
    table.is_numbered ? void(row.number = select.number(0)) : void(row.name = select.bytes(0));
    if (select.number(2) != checksum_of(row)) {
      refuse_damaged(fmt::format("a row of its {} does not match its checksum", table.name));
    }
    rows.add(row);
  }
}

void Database::write(const Image& batch) {
  doing_ = "write to";
  if (!std::exchange(has_written_, true)) {
    run("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
        "PRAGMA cache_size = -16384; PRAGMA journal_size_limit = 67108864");
    sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
  }
  run("BEGIN IMMEDIATE");
  if (std::exchange(is_new_, false)) create_tables();
  for (const ImageTable& table : image_tables) write_table(table, batch.*table.rows);
  run("COMMIT");
}

void Database::write_table(const ImageTable& table, const Rows& rows) {
  if (rows.size() == 0) return;
  Statement put(*this, fmt::format("REPLACE INTO {} VALUES (?, ?, ?)", table.name));
  Statement erase(*this, fmt::format("DELETE FROM {} WHERE key = ?", table.name));
  rows.each([&](const Row& row) {
    Statement& statement = row.value ? put : erase;
    table.is_numbered ? statement.bind(1, static_cast<std::int64_t>(row.number))
                      : statement.bind(1, row.name);
    if (row.value) {
      put.bind(2, *row.value);
      put.bind(3, checksum_of(row));
    }
    statement.step();
  });
}

void Database::copy_to(const std::filesystem::path& copy) {
  const Descriptor made = create_private(copy);
  try {
    doing_ = "copy";
    const std::string path = absolute(copy).string();
    Statement vacuum(*this, "VACUUM INTO CAST(? AS TEXT)");
    vacuum.bind(1, path);
    vacuum.step();
    made.sync();
    Descriptor(absolute(copy).parent_path(), O_RDONLY, "open").sync();
  } catch (const std::runtime_error&) {
    remove(copy);
    throw;
  }
}

}  // namespace ilk
