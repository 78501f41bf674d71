// The thread on which worlds are prepared and freed. It is always the same one, since the allocator gives
// memory back to the system only on the thread that took it, and for a large world that takes a while.
#pragma once

#include <exception>
#include <thread>

#include "server/net/event_loop.hpp"

namespace ilk {

class LoadThread {
 public:
  using Then = std::function<void(const std::exception_ptr& thrown)>;

  explicit LoadThread(EventLoop& home) : home_(home) {}
  ~LoadThread() { end(); }

  // `then` runs on the world's thread. Neither may own a part of a world.
  void run(EventLoop::Task work, Then then);
  // The world's thread waits, and gets what it throws.
  void run_and_wait(const EventLoop::Task& work);

  // Once its work is done, leaves its memory to the world's thread. More work starts another.
  void end();

 private:
  void post(EventLoop::Task work);

  EventLoop& home_;
  EventLoop tasks_;
  std::thread thread_;
};

}  // namespace ilk
