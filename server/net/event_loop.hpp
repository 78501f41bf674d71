// The one thread on which the world and every session run. It keeps Asio out of everyone's headers.
#pragma once

#include <functional>
#include <memory>

#include "server/limits.hpp"

namespace asio {
class io_context;
}

namespace ilk {

class EventLoop {
 public:
  using Task = std::function<void()>;

  EventLoop();
  ~EventLoop();

  // The only call that other threads may make.
  void post(Task task);
  void after(Duration delay, Task task);
  void every(Duration period, Task task);
  void on_signal(int signal, Task task);

  // Until `stop`.
  void run();
  void stop();

  [[nodiscard]] asio::io_context& context() { return *context_; }

 private:
  std::unique_ptr<asio::io_context> context_;
};

}  // namespace ilk
