#include "server/net/event_loop.hpp"

#include <utility>  // before Asio 1.22, which needs it

#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/signal_set.hpp>
#include <asio/steady_timer.hpp>

namespace ilk {
namespace {

void await_signal(const std::shared_ptr<asio::signal_set>& signals, EventLoop::Task task) {
  signals->async_wait([signals, task = std::move(task)](asio::error_code error, int) {
    if (error) return;
    task();
    await_signal(signals, task);
  });
}

}  // namespace

// Sockets are used from this thread alone, so they need no locks; the queue of tasks keeps its own.
EventLoop::EventLoop() : context_(std::make_unique<asio::io_context>(ASIO_CONCURRENCY_HINT_UNSAFE_IO)) {}
EventLoop::~EventLoop() = default;

void EventLoop::post(Task task) { asio::post(*context_, std::move(task)); }

void EventLoop::after(Duration delay, Task task) {
  const auto timer = std::make_shared<asio::steady_timer>(*context_, delay);
  timer->async_wait([timer, task = std::move(task)](asio::error_code) { task(); });
}

void EventLoop::every(Duration period, Task task) {
  after(period, [this, period, task = std::move(task)] {
    task();
    every(period, task);
  });
}

void EventLoop::on_signal(int signal, Task task) {
  await_signal(std::make_shared<asio::signal_set>(*context_, signal), std::move(task));
}

void EventLoop::run() {
  const auto work = asio::make_work_guard(*context_);
  context_->restart();
  context_->run();
}

void EventLoop::stop() { context_->stop(); }

}  // namespace ilk
