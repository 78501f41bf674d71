// What a whole world may hold, where a Budget is what one transaction may spend. Growing past a quota is an
// error in the script that tried; reading, replacing and removing always work.
//
// The clock's code may use only nine tenths of the entities and the memory. So when a runaway has taken all
// that it can, players can still log in and play, and an admin can clear up.
#pragma once

#include <chrono>

#include "functions/state/mode.hpp"
#include "functions/value/budget.hpp"

namespace ilk {

// Zero lifts one.
struct Quotas {
  std::size_t entities = 4'000'000;  // some 80 times tbaMUD's world, and about 1 GB on a server
  std::size_t megabytes = 2'048;     // of the whole program
  std::size_t timers = 100'000;      // of one function, beyond one for each entity
};

class Quota {
 public:
  // It keeps both, which are always those of the open transaction.
  Quota(const Mode& mode, const Budget& budget) : mode_(mode), budget_(budget) {}

  Quotas limits;

  // Each is given how many there are already.
  void admit_entity(std::size_t count);
  void admit_timer(const Atom& function, std::size_t count, std::size_t entity_count) const;

  // Call before storing about this many bytes more. After `try_keep` has given false, only `keep` can say.
  [[nodiscard]] bool try_keep(std::uint64_t bytes) { return (unmeasured_ += bytes) < bytes_between_measures; }
  void keep(std::uint64_t bytes) {
    if (!try_keep(bytes)) [[unlikely]] {
      admit_memory();
    }
  }

 private:
  using TimePoint = std::chrono::steady_clock::time_point;

  static constexpr std::uint64_t bytes_between_measures = std::uint64_t{4} << 20U;

  [[nodiscard]] bool is_lifted(std::size_t limit) const;
  [[nodiscard]] std::size_t share_of(std::size_t limit) const;
  void admit_memory();

  const Mode& mode_;
  const Budget& budget_;
  std::uint64_t unmeasured_ = 0;  // stays high while memory is short, so that every growth is judged
  std::size_t megabytes_held_ = 0;
  TimePoint measured_at_;
  TimePoint released_at_;
};

}  // namespace ilk
