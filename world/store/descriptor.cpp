#include "world/store/descriptor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace ilk {

FileIdentity identity_of(const std::filesystem::path& path) {
  struct stat facts{};
  return stat(path.c_str(), &facts) == 0 ? FileIdentity(facts.st_dev, facts.st_ino) : FileIdentity();
}

Descriptor::Descriptor(std::filesystem::path path, int flags, std::string_view purpose)
    : path_(std::move(path)), number_(open(path_.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
  if (number_ < 0) refuse_to(purpose);
}

Descriptor::~Descriptor() { close(number_); }

void Descriptor::sync() const {
  if (fsync(number_) != 0) refuse_to("sync");
}

std::filesystem::path Descriptor::short_path() const { return fmt::format("/proc/self/fd/{}", number_); }

bool Descriptor::try_lock() const {
  if (flock(number_, LOCK_EX | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) refuse_to("lock");
  return false;
}

void Descriptor::refuse_to(std::string_view purpose) const {
  const char* cause = std::strerror(errno);
  throw std::runtime_error(fmt::format("cannot {} {}: {}", purpose, path_.string(), cause));
}

}  // namespace ilk
