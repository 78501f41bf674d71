#include "server/log.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <ctime>
#include <utility>

#include "functions/text/unicode.hpp"

namespace ilk {
namespace {

constexpr std::size_t max_waiting_log = 1024 * 1024;

std::string timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T", localtime_r(&now, &parts))};
}

}  // namespace

void Log::write(std::string_view text) {
  if (waiting_.size() > max_waiting_log) {
    ++left_out_;
  } else {
    if (left_out_ > 0)
      waiting_ += fmt::format("({} lines of the log were not read in time)\n", std::exchange(left_out_, 0));
    waiting_ += fmt::format("{} {}\n", timestamp(), sanitize(trim(text), true));
  }
  flush();
}

void Log::flush() {
  pollfd reader{.fd = descriptor_, .events = POLLOUT};
  std::size_t done = 0;
  // A pipe that polls as writable takes PIPE_BUF bytes without blocking.
  while (done < waiting_.size() && poll(&reader, 1, 0) > 0) {
    const auto count =
        ::write(descriptor_, &waiting_[done], std::min<std::size_t>(waiting_.size() - done, PIPE_BUF));
    if (count <= 0) break;
    done += count;
  }
  waiting_.erase(0, done);
}

}  // namespace ilk
