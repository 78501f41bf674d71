#include "server/upgrade/memory_file.hpp"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

namespace ilk {
namespace {

template <class Result>
Result or_throw(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot use a file in memory");
  return result;
}

}  // namespace

MemoryFile::MemoryFile() : descriptor_(or_throw(memfd_create("ilk-upgrade", MFD_CLOEXEC))) {}
MemoryFile::~MemoryFile() { close(descriptor_); }

std::size_t MemoryFile::size() const {
  struct stat facts{};
  or_throw(fstat(descriptor_, &facts));
  return facts.st_size;
}

std::string MemoryFile::read(std::size_t from, std::size_t most) const {
  const std::size_t end = size();
  std::string bytes(std::min(end - std::min(from, end), most), '\0');
  std::size_t done = 0;
  while (const auto count =
             or_throw(pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(from + done))))
    done += count;
  bytes.resize(done);
  return bytes;
}

void MemoryFile::append(std::string_view bytes) const {
  while (!bytes.empty()) bytes.remove_prefix(or_throw(write(descriptor_, bytes.data(), bytes.size())));
}

}  // namespace ilk
