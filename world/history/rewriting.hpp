// `undo` and `restore`. Each rewrites a draft of the present, which a load then makes the world: only that
// can bring back a destroyed entity so that everything which named it does so again. Each refuses with an
// Error.
#pragma once

#include "world/history/legend.hpp"
#include "world/history/past.hpp"

namespace ilk::history {

// The store must have every change that the draft has seen. Gives lines that say what it did.
std::string undo_change(Draft& present, Database& database, std::uint64_t number, const Legend& legend);

struct Restoral {
  std::string told;
  std::map<std::uint64_t, std::vector<std::uint64_t>>
      gains;  // for each that was restored: what else is in it

  // Once the draft is the world: lets its rules square each with what has happened since.
  void settle(World& world) const;
};

// The entities, and all that they then held.
Restoral restore_things(Draft& present, Past& past, std::span<const std::uint64_t> entities,
                        const Legend& legend);

// What the two share.

void refuse_across_migration(const Draft& present, std::uint64_t change);

// Refuses an entity that would be in what no longer exists, or inside itself.
void check_place(Draft& present, std::uint64_t entity, const Legend& legend);

// The fields and aspects that the world leaves as they are now, by `outlasts_restore`.
class Outlasting {
 public:
  explicit Outlasting(const Legend& legend) : legend_(legend) {}
  [[nodiscard]] bool operator()(std::uint64_t symbol);

 private:
  const Legend& legend_;
  std::map<std::uint64_t, bool> known_;
};

// With as long to wait as it had `then`, and after all that are set. Not if it names a destroyed entity.
class TimerReviver {
 public:
  explicit TimerReviver(Draft& present) : present_(present), clock_(ClockFact::of(present.image)) {}
  void revive(std::string_view row, std::uint64_t then);

 private:
  Draft& present_;
  ClockFact clock_;
};

[[nodiscard]] std::vector<std::uint64_t> entities_among(std::string_view arguments);

}  // namespace ilk::history
