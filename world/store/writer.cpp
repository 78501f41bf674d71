#include "world/store/writer.hpp"

#include <fmt/format.h>

#include <ctime>

namespace ilk {
namespace {

// All of the world is still in the files that are open, but only until they close.
std::string rescue(Database& database) {
  const std::filesystem::path folder = database.file().parent_path();
  std::filesystem::path place = folder.parent_path();
  while (!exists(place)) place = place.parent_path();
  const std::filesystem::path copy =
      place / fmt::format("{}-rescued-{}.db", folder.filename().string(), std::time(nullptr));
  const std::string cause = fmt::format("the store in {} has been deleted or moved", folder.string());
  try {
    database.copy_to(copy);
  } catch (const std::runtime_error& error) {
    return fmt::format("{}, and could not be rescued: {}", cause, error.what());
  }
  return fmt::format("{}; all that it held is now in the backup {}", cause, copy.string());
}

}  // namespace

Writer::Writer(Database& database, std::function<void()> done)
    : database_(database), done_(std::move(done)), thread_([this] { work(); }) {}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    is_ending_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Writer::start(Image batch) {
  {
    const std::lock_guard lock(mutex_);
    batch_ = std::move(batch);
  }
  changed_.notify_all();
}

std::string Writer::finish() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return !batch_; });
  return error_;
}

void Writer::work() {
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return batch_ || is_ending_; });
    if (!batch_) return;
    try {
      // A batch makes sense only on top of the one before.
      if (error_.empty()) database_.write(*batch_);
      if (error_.empty() && !database_.is_in_place()) error_ = rescue(database_);
    } catch (const std::exception& error) {
      error_ = error.what();
    }
    batch_.reset();
    lock.unlock();
    changed_.notify_all();
    done_();
  }
}

}  // namespace ilk
