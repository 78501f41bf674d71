#include "server/live/recent_errors.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ilk {
namespace {

constexpr std::size_t most_errors_kept = 20;

}  // namespace

void RecentErrors::add(const ErrorReport& error) {
  Seen latest{error, std::chrono::steady_clock::now()};
  const auto same =
      std::ranges::find(seen_, error.summary, [](const Seen& one) { return one.error.summary; });
  if (same != seen_.end()) {
    latest.count += same->count;
    seen_.erase(same);
  }
  seen_.push_back(std::move(latest));
  if (seen_.size() > most_errors_kept) seen_.pop_front();
}

std::string RecentErrors::report() const {
  std::string text;
  for (const auto& [error, last, count] : seen_) {
    const auto ago = std::chrono::floor<std::chrono::seconds>(std::chrono::steady_clock::now() - last);
    text += fmt::format("{} ({}{} s ago)\n{}", error.summary,
                        count > 1 ? fmt::format("{} times, last ", count) : "", ago.count(), error.trace);
  }
  return text.empty() ? "No script has met an error since the server started.\n" : text;
}

}  // namespace ilk
