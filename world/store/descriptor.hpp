// An open file or folder, for what std::filesystem cannot do: private creation, syncing and locks.
#pragma once

#include <filesystem>
#include <string_view>

namespace ilk {

// Each call throws a std::runtime_error that names the path and the cause.
// Tells one file from another that later has its path. All zeros if there is none.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;
[[nodiscard]] FileIdentity identity_of(const std::filesystem::path& path);

class Descriptor {
 public:
  // `flags` are open(2)'s, and a new file is its owner's alone. `purpose` completes "cannot …".
  Descriptor(std::filesystem::path path, int flags, std::string_view purpose);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  void sync() const;

  // Another path to it, while this lasts. That of a socket may have only about a hundred bytes.
  [[nodiscard]] std::filesystem::path short_path() const;

  // Gives false if another holds the lock. It lasts until this closes or the process ends, however it does.
  [[nodiscard]] bool try_lock() const;

 private:
  [[noreturn]] void refuse_to(std::string_view purpose) const;

  std::filesystem::path path_;
  int number_;
};

}  // namespace ilk
