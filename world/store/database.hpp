// The store's SQLite file: a table of (key, value, checksum) for each part of an Image. SQLite notices
// damage to its own structure, and the checksums notice the rest.
//
// Each call throws a std::runtime_error that names the file and the cause. One thread at a time.
#pragma once

#include <filesystem>
#include <memory>

#include "world/store/image.hpp"

struct sqlite3;

namespace ilk {

// Raise it with any change to what the rows mean, and keep reading the earlier ones.
constexpr int store_format = 1;

class Database {
 public:
  enum class Access : std::uint8_t { read, write };

  // To write, a file that is missing is made. One that is not an ilk store of a known format is refused.
  Database(std::filesystem::path file, Access access);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }

  // All of it as of one moment, whatever another process is writing.
  [[nodiscard]] Image read();

  // Whole or not at all, and on the disk when it returns.
  void write(const Image& batch);

  // To a file that does not exist yet.
  void copy_to(const std::filesystem::path& copy);

  [[noreturn]] void refuse_damaged(std::string_view how) const;

 private:
  class Statement;

  void check(int result) const;
  void run(const std::string& sql);
  [[nodiscard]] std::int64_t ask(const std::string& sql);
  void check_format();
  void create_tables();
  void read_table(const ImageTable& table, Rows& rows);
  void write_table(const ImageTable& table, const Rows& rows);

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  const char* doing_ = "open";
  bool is_new_ = false;
  bool has_written_ = false;
};

}  // namespace ilk
