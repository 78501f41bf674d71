#include "server/accounts/throttle.hpp"

#include <algorithm>

namespace ilk {
namespace {

constexpr std::chrono::minutes strike_life{1};
// Bounds the delay's doubling, and how long an address stays slow once it has stopped.
constexpr int most_strikes_over = 10;
constexpr std::chrono::minutes longest_booking{1};

}  // namespace

void Throttle::strike(const std::string& address, TimePoint now) {
  if (records_.size() >= sweep_at_size_) {
    std::erase_if(records_, [now](const auto& entry) { return entry.second.forgiven_at <= now; });
    sweep_at_size_ = 2 * records_.size() + 64;
  }
  TimePoint& forgiven_at = records_[address].forgiven_at;
  forgiven_at = std::min(std::max(forgiven_at, now) + strike_life,
                         now + (free_strikes_ + most_strikes_over) * strike_life);
}

Duration Throttle::book(const std::string& address, TimePoint now) {
  const auto found = records_.find(address);
  if (found == records_.end()) return {};
  Record& record = found->second;
  const auto over =
      std::chrono::ceil<std::chrono::minutes>(record.forgiven_at - now) / strike_life - free_strikes_;
  if (over < 0) return {};
  const auto gap = std::min<Duration>(std::chrono::seconds(1 << over), max_login_delay);
  record.last_attempt = std::min(std::max(record.last_attempt, now) + gap, now + longest_booking);
  return record.last_attempt - now;
}

}  // namespace ilk
