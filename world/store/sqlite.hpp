// A connection to SQLite and its statements. Every failure becomes a std::runtime_error that names the file,
// what was being done to it, and the cause. One thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace ilk {

class Sqlite {
 public:
  class Statement;

  // `read_alone` takes no lock and makes no side file, so it is only for a file that no one is writing.
  enum class Access : std::uint8_t { read, read_alone, write };

  // The file must exist. Until `fold_log_on_close`, closing leaves it as it was.
  Sqlite(std::filesystem::path file, Access access);

  void fold_log_on_close();
  void run(const std::string& sql);

  // Makes another file's tables readable, as `other.TABLE`.
  void attach(const std::filesystem::path& other);
  [[nodiscard]] std::int64_t ask(const std::string& sql);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

  // Completes "cannot … the store".
  std::string doing = "open";

 private:
  void check(int result) const;

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

class Sqlite::Statement {
 public:
  Statement(const Sqlite& sqlite, const std::string& sql);
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement();

  // Places count from 1. The bytes are not copied, and must last until the last step.
  Statement& bind(int place, std::int64_t number);
  Statement& bind(int place, std::string_view bytes);

  // Gives false after the last row, and is then ready to run again.
  bool step();
  void reset();  // before the last row

  // Columns count from 0. The bytes last until the next step.
  [[nodiscard]] std::int64_t number(int column);
  [[nodiscard]] std::string_view bytes(int column);

 private:
  const Sqlite& sqlite_;
  sqlite3_stmt* statement_ = nullptr;
};

[[noreturn]] void refuse_damaged(const std::filesystem::path& store, std::string_view how);

}  // namespace ilk
