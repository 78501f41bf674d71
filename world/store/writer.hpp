// The thread that waits for the disk, so that the world's never does. It writes one batch at a time;
// whatever changes meanwhile goes into the next, and shares one sync.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "world/store/database.hpp"

namespace ilk {

class Writer {
 public:
  // `done` is called on the writer's thread after each batch.
  Writer(Database& database, std::function<void()> done);
  ~Writer();

  // The one before must be done.
  void start(Image batch);

  // Waits for the batch, and gives why it or an earlier one was not saved; or nothing, if all were.
  [[nodiscard]] std::string finish();

 private:
  void work();

  Database& database_;
  std::function<void()> done_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Image> batch_;  // the thread's alone while it is there
  std::string error_;
  bool is_ending_ = false;
  std::thread thread_;
};

}  // namespace ilk
