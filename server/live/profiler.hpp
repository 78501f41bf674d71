// Where the world's time goes. A timer interrupts the process a hundred times for each second that it
// computes, and the handler notes which definition is running; so it is always on, and calls cost no more.
#pragma once

#include <array>
#include <atomic>

#include "functions/runtime.hpp"

namespace ilk {

class Profiler {
 public:
  // On the world's thread, and one at a time.
  Profiler();
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;
  ~Profiler();

  // Starts afresh.
  void follow(Runtime& runtime);
  void reset();

  // Call it every second or so, to empty the handler's ring.
  void collect();

  [[nodiscard]] std::string report();

 private:
  static void on_signal(int signal);

  std::atomic<Runtime*> runtime_ = nullptr;
  std::array<std::atomic<const Definition*>, 4096> ring_{};
  std::atomic<std::size_t> taken_ = 0;
  std::size_t collected_ = 0;
  // These may have been freed, so they are only compared. Null stands for the server's own work.
  std::unordered_map<const Definition*, std::size_t> samples_;
};

}  // namespace ilk
