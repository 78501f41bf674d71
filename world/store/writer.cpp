#include "world/store/writer.hpp"

namespace ilk {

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
