#include "world/store/database.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <zlib.h>

#include <fstream>
#include <utility>

#include "world/store/descriptor.hpp"

namespace ilk {
namespace {

using Statement = Sqlite::Statement;

constexpr std::int64_t application_id = 0x696C6B21;  // "ilk!"

std::int64_t checksum_of(const Row& row) {
  auto sum = static_cast<std::uint32_t>(row.number ^ row.number >> 32U);
  for (const std::string_view part : {row.name, *row.value}) {
    if (!part.empty()) sum = crc32_z(sum, reinterpret_cast<const Bytef*>(part.data()), part.size());
  }
  return static_cast<std::int32_t>(sum);
}

Statement& bind_key(Statement& statement, const ImageTable& table, const Row& row) {
  return table.is_numbered ? statement.bind(1, static_cast<std::int64_t>(row.number))
                           : statement.bind(1, row.name);
}

// It holds the hashes of passwords. SQLite gives its side files the same permissions.
Descriptor create_private(const std::filesystem::path& file) {
  return {file, O_WRONLY | O_CREAT | O_EXCL, "create"};
}

// As a backup's does. Only before this process opens the file in SQLite, whose locks any close would drop.
bool header_says_it_has_no_log(const std::filesystem::path& file) {
  constexpr int place_of_write_version = 18;
  return std::ifstream(file, std::ios::binary).seekg(place_of_write_version).get() == 1;
}

// SQLite takes whatever log lies beside a file for that file's own.
std::filesystem::path made_ready(const std::filesystem::path& file, Database::Access access) {
  const std::filesystem::path log = file.string() + "-wal";
  const auto has_bytes = [](const auto& path) { return exists(path) && file_size(path) > 0; };
  // It would delete this one, which may be all that is left.
  if (!has_bytes(file) && has_bytes(log)) refuse_damaged(file, "it is missing or empty, yet it has a log");
  if (access == Database::Access::read) return file;
  if (has_bytes(log) && header_says_it_has_no_log(file)) {
    throw std::runtime_error(
        fmt::format("{} is a backup, but {} is left from another store; move that away, or put the backup in "
                    "a new folder",
                    file.string(), log.filename().string()));
  }
  if (!exists(file)) create_private(file);
  return file;
}

}  // namespace

Database::Database(const std::filesystem::path& file, Access access, std::size_t piece_bytes)
    : sqlite_(made_ready(file, access), access == Access::write), piece_bytes_(piece_bytes) {
  read_format();
}

void Database::read_format() {
  const std::int64_t application = sqlite_.ask("PRAGMA application_id");
  if (application == 0 && sqlite_.ask("SELECT count(*) FROM sqlite_master") == 0) return;
  if (application != application_id) {
    throw std::runtime_error(
        fmt::format("{} is another program's database, not an ilk store", sqlite_.file().string()));
  }
  format_ = sqlite_.ask("PRAGMA user_version");
  if (format_ < plain_format) refuse_damaged("it has no format");
  if (format_ > latest_format) {
    throw std::runtime_error(
        fmt::format("the store {} has format {}, from a newer ilk; this one reads formats up to {}",
                    sqlite_.file().string(), format_, latest_format));
  }
}

// Not WITHOUT ROWID: a search of such a table reads the whole of each long row that it passes.
void Database::create_tables() {
  format_ = plain_format;
  sqlite_.run(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", application_id, format_));
  for (const ImageTable& table : image_tables) {
    sqlite_.run(
        fmt::format("CREATE TABLE {} (key {} PRIMARY KEY, value BLOB NOT NULL, checksum INTEGER NOT NULL)",
                    table.name, table.is_numbered ? "INTEGER" : "BLOB"));
  }
}

Image Database::read() {
  Image image;
  if (format_ == 0) return image;
  sqlite_.doing = "read";
  sqlite_.run("BEGIN");
  read_format();  // a server may have raised it since
  if (Statement verdict(sqlite_, "PRAGMA quick_check(1)"); verdict.step() && verdict.bytes(0) != "ok") {
    refuse_damaged(verdict.bytes(0).substr(verdict.bytes(0).rfind('\n') + 1));
  }
  for (const ImageTable& table : image_tables) read_table(table, image.*table.rows);
  sqlite_.run("COMMIT");
  return image;
}

void Database::read_table(const ImageTable& table, Rows& rows) {
  const std::string has_pieces =
      format_ < format_with_pieces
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

void Database::write(const Image& batch) {
  sqlite_.doing = "write to";
  if (!std::exchange(has_written_, true)) {
    sqlite_.run(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
        "PRAGMA cache_size = -16384; PRAGMA journal_size_limit = 67108864");
    sqlite_.fold_log_on_close();
  }
  sqlite_.run("BEGIN IMMEDIATE");
  if (format_ == 0) create_tables();
  for (const ImageTable& table : image_tables) write_table(table, batch.*table.rows);
  sqlite_.run("COMMIT");
}

// An update, unlike REPLACE, leaves the key's index alone.
void Database::write_table(const ImageTable& table, const Rows& rows) {
  if (rows.size() == 0) return;
  Statement put(
      sqlite_,
      fmt::format(
          "INSERT INTO {} VALUES (?1, ?2, ?3) ON CONFLICT (key) DO UPDATE SET value = ?2, checksum = ?3",
          table.name));
  Statement erase(sqlite_, fmt::format("DELETE FROM {} WHERE key = ?", table.name));
  std::optional<Statement> erase_pieces;
  rows.each([&](const Row& row) {
    if (format_ >= format_with_pieces) {
      if (!erase_pieces)
        erase_pieces.emplace(sqlite_,
                             fmt::format("DELETE FROM pieces WHERE owner = '{}' AND key = ?", table.name));
      bind_key(*erase_pieces, table, row).step();
    }
    if (!row.value) return void(bind_key(erase, table, row).step());
    bind_key(put, table, row).bind(2, row.value->substr(0, piece_bytes_)).bind(3, checksum_of(row)).step();
    if (row.value->size() > piece_bytes_) write_pieces(table, row);
  });
}

void Database::write_pieces(const ImageTable& table, const Row& row) {
  if (format_ < format_with_pieces) {
    format_ = format_with_pieces;
    sqlite_.run(fmt::format(
        "PRAGMA user_version = {}; CREATE TABLE pieces (owner TEXT, key, place INTEGER, value BLOB NOT NULL, "
        "PRIMARY KEY (owner, key, place))",
        format_));
  }
  Statement put(sqlite_, fmt::format("INSERT INTO pieces VALUES ('{}', ?, ?, ?)", table.name));
  bind_key(put, table, row);
  for (std::size_t place = piece_bytes_; place < row.value->size(); place += piece_bytes_) {
    put.bind(2, static_cast<std::int64_t>(place)).bind(3, row.value->substr(place, piece_bytes_)).step();
  }
}

// A copy that a crash cut short could be empty, and would then pass for a new store. So it is named last.
void Database::copy_to(const std::filesystem::path& copy) {
  if (exists(symlink_status(copy)))
    throw std::runtime_error(fmt::format("cannot create {}: File exists", copy.string()));
  if (weakly_canonical(copy).native().starts_with(canonical(sqlite_.file()).native() + '-'))
    throw std::runtime_error(
        fmt::format("cannot create {}: SQLite keeps such names for itself", copy.string()));
  const std::filesystem::path partial = absolute(copy) += ".partial";
  const Descriptor made = create_private(partial);
  try {
    sqlite_.doing = fmt::format("write {} from", copy.string());
    Statement(sqlite_, "VACUUM INTO CAST(? AS TEXT)").bind(1, partial.native()).step();
    made.sync();
    rename(partial, copy);
  } catch (const std::runtime_error&) {
    remove(partial);
    throw;
  }
  Descriptor(partial.parent_path(), O_RDONLY, "open").sync();
}

}  // namespace ilk
