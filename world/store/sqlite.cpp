#include "world/store/sqlite.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cstring>

namespace ilk {
namespace {

// Another ilk holds a lock only while it recovers or folds the log.
constexpr int busy_milliseconds = 30'000;

std::string uri_of(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char byte : path.native()) {
    uri +=
        byte == '%' || byte == '?' || byte == '#' ? fmt::format("%{:02X}", int{byte}) : std::string(1, byte);
  }
  return uri;
}

}  // namespace

Sqlite::Sqlite(std::filesystem::path file, Access access)
    : file_(std::move(file)), connection_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  const bool writes = access == Access::write;
  const std::string uri = uri_of(absolute(file_)) + (access == Access::read_alone ? "?immutable=1" : "");
  const int mode = writes ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  const int result =
      sqlite3_open_v2(uri.c_str(), &opened, mode | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, nullptr);
  connection_.reset(opened);
  check(result);
  // SQLite settles for reading a file that it may not write.
  if (writes && sqlite3_db_readonly(opened, "main") == 1) {
    throw std::runtime_error(fmt::format(
        "cannot write to the store {}: give it to the user that the server runs as", file_.string()));
  }
  sqlite3_db_config(opened, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_busy_timeout(opened, busy_milliseconds);
}

void Sqlite::fold_log_on_close() {
  sqlite3_db_config(connection_.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr);
}

void Sqlite::run(const std::string& sql) {
  check(sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Sqlite::attach(const std::filesystem::path& other) {
  Statement(*this, "ATTACH CAST(? AS TEXT) AS other").bind(1, uri_of(absolute(other)) + "?mode=ro").step();
}

std::int64_t Sqlite::ask(const std::string& sql) {
  Statement question(*this, sql);
  question.step();
  return question.number(0);
}

void Sqlite::check(int result) const {
  if (result == SQLITE_OK) return;
  std::string cause = sqlite3_errmsg(connection_.get());
  if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB) refuse_damaged(file_, cause);
  const int error =
      result == SQLITE_IOERR || result == SQLITE_CANTOPEN ? sqlite3_system_errno(connection_.get()) : 0;
  if (error != 0) cause.append(": ").append(std::strerror(error));
  throw std::runtime_error(fmt::format("cannot {} the store {}: {}", doing, file_.string(), cause));
}

Sqlite::Statement::Statement(const Sqlite& sqlite, const std::string& sql) : sqlite_(sqlite) {
  sqlite.check(sqlite3_prepare_v2(sqlite.connection_.get(), sql.c_str(), -1, &statement_, nullptr));
}

Sqlite::Statement::~Statement() { sqlite3_finalize(statement_); }

Sqlite::Statement& Sqlite::Statement::bind(int place, std::int64_t number) {
  sqlite_.check(sqlite3_bind_int64(statement_, place, number));
  return *this;
}

// A null pointer would bind NULL, which is not an empty blob.
Sqlite::Statement& Sqlite::Statement::bind(int place, std::string_view bytes) {
  sqlite_.check(
      sqlite3_bind_blob64(statement_, place, bytes.empty() ? "" : bytes.data(), bytes.size(), SQLITE_STATIC));
  return *this;
}

bool Sqlite::Statement::step() {
  const int result = sqlite3_step(statement_);
  if (result == SQLITE_ROW) return true;
  sqlite_.check(result == SQLITE_DONE ? sqlite3_reset(statement_) : result);
  return false;
}

void Sqlite::Statement::reset() { sqlite_.check(sqlite3_reset(statement_)); }

std::int64_t Sqlite::Statement::number(int column) { return sqlite3_column_int64(statement_, column); }

std::string_view Sqlite::Statement::bytes(int column) {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  // Null is an empty blob, or else a lack of memory, which must not pass for damage.
  if (data == nullptr && sqlite3_errcode(sqlite_.connection_.get()) == SQLITE_NOMEM)
    sqlite_.check(SQLITE_NOMEM);
  return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void refuse_damaged(const std::filesystem::path& store, std::string_view how) {
  throw std::runtime_error(fmt::format(
      "the store {} is damaged ({}), and has been left as it is; start from a backup, in a new folder",
      store.string(), how));
}

}  // namespace ilk
