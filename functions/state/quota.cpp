#include "functions/state/quota.hpp"

#include "atoms/error.hpp"
#include "atoms/pages.hpp"

namespace ilk {
namespace {

constexpr std::size_t bytes_kept_by_an_entity = 256;

// Asking the system takes microseconds, and handing memory back to it milliseconds.
constexpr std::chrono::milliseconds time_between_measures{5};
constexpr std::chrono::seconds time_between_releases{1};

std::size_t share_of_the_clock(std::size_t limit) { return limit - limit / 10; }

}  // namespace

// A load and a private console have no limit on memory, and so none on what they hold.
bool Quota::is_lifted(std::size_t limit) const {
  return limit == 0 || budget_.limits.bytes == Limits::endless;
}

std::size_t Quota::share_of(std::size_t limit) const {
  return mode_ == Mode::clock ? share_of_the_clock(limit) : limit;
}

void Quota::admit_entity(std::size_t count) {
  if (count >= share_of(limits.entities) && !is_lifted(limits.entities)) [[unlikely]] {
    refuse_past_limit("the limit of {} entities was reached{}", share_of(limits.entities),
                      mode_ == Mode::clock ? " by timers and systems" : "");
  }
  keep(bytes_kept_by_an_entity);
}

void Quota::admit_timer(const Atom& function, std::size_t count, std::size_t entity_count) const {
  if (count < limits.timers + entity_count || limits.timers == 0 || mode_ == Mode::load) return;
  refuse_past_limit("`{}` has reached the limit of {} timers more than there are entities", function.name,
                    limits.timers);
}

void Quota::admit_memory() {
  if (is_lifted(limits.megabytes)) {
    unmeasured_ = 0;
    return;
  }
  const auto is_short = [this] { return megabytes_held_ >= share_of_the_clock(limits.megabytes); };
  if (const TimePoint now = std::chrono::steady_clock::now(); now - measured_at_ > time_between_measures) {
    if (is_short() && now - released_at_ > time_between_releases) {
      release_free_pages();
      released_at_ = now;
    }
    megabytes_held_ = resident_bytes() >> 20U;
    measured_at_ = now;
  }
  unmeasured_ = is_short() ? bytes_between_measures : 0;
  if (megabytes_held_ < share_of(limits.megabytes)) return;
  refuse_past_limit("the limit of {} MB of memory in all was reached{}", share_of(limits.megabytes),
                    mode_ == Mode::clock ? " by timers and systems" : "");
}

}  // namespace ilk
