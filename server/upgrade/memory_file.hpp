// A file that is never on a disk, for what passes between two programs. That may include a password.
#pragma once

#include <string>
#include <string_view>

namespace ilk {

// Each call throws a std::system_error.
class MemoryFile {
 public:
  MemoryFile();
  // Takes over one that was inherited.
  explicit MemoryFile(int descriptor) : descriptor_(descriptor) {}
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::string read(std::size_t from = 0, std::size_t most = std::string::npos) const;
  void append(std::string_view bytes) const;

 private:
  int descriptor_;
};

}  // namespace ilk
