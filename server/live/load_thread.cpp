#include "server/live/load_thread.hpp"

#include <future>

namespace ilk {

void LoadThread::post(EventLoop::Task work) {
  if (!thread_.joinable()) thread_ = std::thread([this] { tasks_.run(); });
  tasks_.post(std::move(work));
}

void LoadThread::run(EventLoop::Task work, Then then) {
  post([this, work = std::move(work), then = std::move(then)]() mutable {
    std::exception_ptr thrown;
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    home_.post([then = std::move(then), thrown = std::move(thrown)] { then(thrown); });
  });
}

void LoadThread::run_and_wait(const EventLoop::Task& work) {
  const auto task = std::make_shared<std::packaged_task<void()>>(work);
  std::future<void> done = task->get_future();
  post([task] { (*task)(); });
  done.get();
}

void LoadThread::end() {
  if (!thread_.joinable()) return;
  tasks_.post([this] { tasks_.stop(); });
  thread_.join();
}

}  // namespace ilk
