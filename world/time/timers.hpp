// Calls that are waiting for their time.
//
//   queue -> heap of (due, id)   ids rise, so those due at one instant run in the order set
//   hash of tuple -> list        answers `due` and `cancel`, and finds a player's questions
//   entity -> list               lets a destroyed entity's timers go with it
//
// A timer's first argument may be the code to run: a function value, if its function is the atom `function`;
// or a call that waits (see waits.hpp).
#pragma once

#include "functions/runtime.hpp"

namespace ilk {

// The world's time. A sixtieth and a thousandth of a second are both whole numbers of these, so no sum
// drifts.
using WorldTime = std::int64_t;
constexpr WorldTime time_a_second = 60'000;
constexpr WorldTime shortest_wait = time_a_second / 60;
constexpr WorldTime never = std::numeric_limits<WorldTime>::max();

// Its arguments and links follow it in one allocation: among a million, each further one is a cache miss.
struct Timer {
  struct Link {
    Timer* timer = nullptr;
    Link* previous = nullptr;
    Link* next = nullptr;
  };

  WorldTime due = 0;
  std::uint64_t id = 0;
  Atom* function = nullptr;
  std::span<Value> arguments;

  std::size_t hash = 0;  // of the function and arguments
  std::uint32_t queue = 0;
  std::uint32_t place = 0;  // in that queue's heap

  // With its first arguments.
  void prefetch() const {
    __builtin_prefetch(this);
    __builtin_prefetch(this + 1);
  }

  [[nodiscard]] bool is_waiting_call() const {
    return !arguments.empty() && WaitingFrame::is_one(arguments[0]);
  }

  enum QuestionArgument : std::uint8_t { its_call, its_player, its_prompt, its_preface, question_size };
  [[nodiscard]] bool is_question() const {
    return due == never && arguments.size() >= question_size && is_waiting_call();
  }
};

class Timers {
 public:
  // A timer waits in the main queue until the scheduler sets it aside in another. That is no change to the
  // world: it is not saved or undone.
  using Queue = std::uint32_t;
  static constexpr Queue main_queue = 0;
  static constexpr Queue ended_queue = 1;  // those of `ended_timer`, which never run
  static constexpr Queue question_queue = 2;

  explicit Timers(Runtime& runtime);
  Timers(const Timers&) = delete;
  Timers& operator=(const Timers&) = delete;
  ~Timers();

  // An id is given only when restoring one that was saved.
  void add(WorldTime due, Atom& function, Args arguments, std::uint64_t id = 0);
  void remove(const Timer& timer);

  [[nodiscard]] const Timer* first(Queue queue = main_queue) const {
    return heaps_[queue].empty() ? nullptr : heaps_[queue].front().timer;
  }

  // Closing one puts its timers back in the main queue.
  [[nodiscard]] Queue open_queue();
  void close_queue(Queue queue);
  void set_aside(const Timer& timer, Queue queue);

  [[nodiscard]] bool has(const Atom& function, Args arguments) const {
    return !with(function, arguments, 1).empty();
  }

  // In no order.
  [[nodiscard]] std::vector<const Timer*> with(const Atom& function, Args arguments,
                                               std::size_t most = SIZE_MAX) const;
  [[nodiscard]] std::vector<const Timer*> naming(const Entity& entity) const;

  // The oldest first. They cost no steps, so they may be asked for outside a transaction.
  [[nodiscard]] std::vector<const Timer*> questions_for(const Value& player) const;
  [[nodiscard]] bool has_question_within(const Atom& function) const {
    return asking_counts_.get(function.id) != 0;
  }

  // The function value or waiting call that it runs; null if it calls its function.
  [[nodiscard]] const Value* closure_of(const Timer& timer) const;

  // The code of the function value that a timer with this tuple would run, if it would run one.
  [[nodiscard]] const Piece* piece_of(const Atom& function, Args arguments) const;

  // In the order that they will run.
  [[nodiscard]] std::vector<const Timer*> all() const;
  [[nodiscard]] std::vector<const Timer*> all(Queue queue) const;

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] std::size_t count(Queue queue) const { return heaps_[queue].size(); }

  // No id is used twice, in any run.
  [[nodiscard]] std::uint64_t last_id() const { return last_id_; }
  void skip_ids_to(std::uint64_t id) { last_id_ = id; }

  // For a change in the journal. Null if it is no such change.
  [[nodiscard]] const Timer* added_by(const Change& change) const { return timer_if(added_, change); }
  [[nodiscard]] const Timer* removed_by(const Change& change) const { return timer_if(removed_, change); }

  Atom& ended_timer;
  Atom& function_kind;

  // Told of each timer that a committed transaction added or removed.
  std::function<void(const Timer&, bool is_added)> on_commit;

 private:
  struct Waiting {
    std::pair<WorldTime, std::uint64_t> turn;
    Timer* timer;  // owned here, or by the journal once it is removed
  };

  using Heap = std::vector<Waiting>;

  static const Timer* timer_if(Journal::Kind kind, const Change& change) {
    return Journal::kind_of(change) == kind ? static_cast<const Timer*>(change.subject) : nullptr;
  }
  static std::vector<const Timer*> in_order(Heap waiting);
  std::size_t& count_of(const Atom& function, Args arguments);
  void link(Timer& timer);
  void unlink(Timer& timer);
  void each_list(Timer& timer, const auto& visit);
  void enqueue(Timer& timer, Queue queue);
  void dequeue(const Timer& timer);
  static void sift(Heap& heap, std::size_t place, Waiting waiting);
  void add_buckets();
  [[nodiscard]] std::size_t bucket_of(std::size_t hash) const { return hash & (buckets_.size() - 1); }

  Runtime& runtime_;
  std::vector<Heap> heaps_{3};  // by queue
  std::vector<Queue> closed_queues_;
  std::size_t count_ = 0;
  std::size_t hashed_count_ = 0;
  Lookup<std::size_t> asking_counts_;  // by function: the frames of it that questions hold
  Lookup<std::size_t> counts_;         // by function
  std::unordered_map<const Piece*, std::size_t> piece_counts_;  // each function value has a quota of its own
  std::vector<Timer::Link*> buckets_{nullptr};  // a power of two, and no fewer than are hashed
  Lookup<Timer::Link*> by_entity_;              // by index
  std::uint64_t last_id_ = 0;
  Journal::Kind added_;
  Journal::Kind removed_;
};

}  // namespace ilk
