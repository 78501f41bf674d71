// Calls that are waiting for their time.
//
//   (due, id)        the queue; ids rise, so those due at one instant run in the order set
//   (tuple, due)     answers `due` and `cancel`
//   (entity, id)     lets a destroyed entity's timers go with it
#pragma once

#include <set>

#include "functions/runtime.hpp"

namespace ilk {

// The world's time. A sixtieth and a thousandth of a second are both whole numbers of these, so no sum
// drifts.
using WorldTime = std::int64_t;
constexpr WorldTime time_a_second = 60'000;
constexpr WorldTime shortest_wait = time_a_second / 60;

struct Timer {
  WorldTime due = 0;
  std::uint64_t id = 0;
  Atom* function = nullptr;
  std::vector<Value> arguments;
  std::size_t hash = 0;  // of the function and arguments
};

class Timers {
 public:
  explicit Timers(Runtime& runtime);
  Timers(const Timers&) = delete;
  Timers& operator=(const Timers&) = delete;
  ~Timers();

  // An id is given only when restoring one that was saved.
  void add(WorldTime due, Atom& function, Args arguments, std::uint64_t id = 0);
  void remove(const Timer& timer);

  [[nodiscard]] const Timer* first() const { return queue_.empty() ? nullptr : *queue_.begin(); }
  [[nodiscard]] const Timer* first_with(const Atom& function, Args arguments) const;
  [[nodiscard]] const auto& all() const { return queue_; }

  // Told of each timer that a committed transaction added or removed.
  std::function<void(const Timer&, bool is_added)> on_commit;

 private:
  struct ByDue {
    bool operator()(const Timer* a, const Timer* b) const {
      return std::tie(a->due, a->id) < std::tie(b->due, b->id);
    }
  };
  struct ByTuple {
    bool operator()(const Timer* a, const Timer* b) const {
      return std::tie(a->hash, a->due, a->id) < std::tie(b->hash, b->due, b->id);
    }
  };

  void link(const Timer& timer);
  void unlink(const Timer& timer);

  Runtime& runtime_;
  std::set<const Timer*, ByDue> queue_;  // owns them, as the journal does those that it has removed
  std::set<const Timer*, ByTuple> by_tuple_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, const Timer*> by_entity_;
  std::uint64_t last_id_ = 0;
  Journal::Kind added_;
  Journal::Kind removed_;
};

}  // namespace ilk
