// One run of a system: the entities, or tuples of them, that its definitions applied to when it began.
// They are taken shape by shape, so the cost follows the matches and memory is read in order. A run can be
// left and taken up again, which lets the clock answer players in the middle of a long one.
#pragma once

#include "atoms/entities.hpp"
#include "functions/state/cause.hpp"
#include "functions/vm/resolver.hpp"

namespace ilk {

class Batch;

class SystemRun {
 public:
  using Definitions = std::vector<const Definition*>;

  // Which of the system's calls a run makes, and with which definitions; by default, all. A hook's call has
  // every definition that applies, and another function's only the best. The pointers are only compared, so a
  // definition may be forgotten while a run still names it.
  struct Selection {
    const Definition* needed = nullptr;  // just the calls that have this one
    Definitions shunned;                 // none of the calls that have one of these
    const Definition* only = nullptr;    // of each call, just this one
    Definitions left_out;                // of each call, all but these
  };

  // Isolated calls each have a budget of their own and can be undone alone, from `mark`; and the VM halts
  // once `steps_to_go` have been spent in all.
  enum class Calls : std::uint8_t { together, isolated };

  SystemRun(Table& table, Resolver& resolver, const Entities& entities, Atom& function, Calls calls,
            Selection selection);
  SystemRun& operator=(const SystemRun&) = delete;

  // How many entities were gathered for it, and how many calls it may still make.
  [[nodiscard]] std::size_t size() const { return singles_.size() - lookahead + entities_.size(); }
  [[nodiscard]] double calls_left() const;
  [[nodiscard]] bool is_finished() const { return is_finished_; }

  [[nodiscard]] bool is_only_for(const Definition& definition) const {
    return planned_ == Definitions{&definition};
  }

  // Each hands part of the work that is left to a new run: the calls that have a definition, or just the
  // definition. Between them the two runs do exactly what this one would have.
  [[nodiscard]] std::unique_ptr<SystemRun> split_off_calls(const Definition& definition);
  [[nodiscard]] std::unique_ptr<SystemRun> split_off(const Definition& definition);
  void leave_out(const Definition& definition);

  // Puts the next tuple's entities, if none has been destroyed, at `arguments`, and gives its dispatcher.
  Dispatcher* next(Value* arguments);

  // What to run for that tuple, which may be nothing; or null, if the run selects all.
  [[nodiscard]] Chain selected_chain() const { return selected_.empty() ? nullptr : selected_.data(); }
  // The same for any run. It lasts until the next tuple.
  Chain select(Dispatcher& dispatcher, Args arguments);

  // A streak is the entities that follow one of their shape, when all of that shape run the same code. The
  // processor can then start on a call before it has read the entity. Nothing if the streak is over.
  [[nodiscard, gnu::always_inline]] const Entity* next_in_streak() const {
    const Entity* entity = *single_;
    if (entity->shape != streak_.shape || !is_gathered(*entity) ||
        dispatcher_->generation != streak_.generation) [[unlikely]] {
      return nullptr;
    }
    return entity;
  }
  [[gnu::always_inline]] void pass() { __builtin_prefetch((++single_)[lookahead - 1]); }
  [[nodiscard]] Dispatcher* streak_dispatcher() const { return dispatcher_; }
  [[nodiscard]] Chain streak_chain() const { return streak_.chain; }
  // A body may be replaced, and the tables left as they are, whenever the VM has halted.
  void end_streak() { streak_ = {}; }

  // Counts down the calls that are to be made alone, and says when to try a batch instead.
  [[nodiscard, gnu::always_inline]] bool is_batch_due() { return --calls_before_batch_ < 0; }
  // Gives how many calls it made. The worse batches go, the longer until the next is due.
  std::size_t try_batch(Batch& batch, const Journal& journal);
  void forgo_batches() { calls_before_batch_ = std::numeric_limits<std::int64_t>::max(); }

  // Before each call that is isolated. Gives false once the steps are used up.
  [[gnu::always_inline]] bool begin_call(Budget& budget, Journal& journal) {
    steps_to_go -= budget.limits.steps - budget.left().steps + 1;
    if (steps_to_go < 0) return false;
    budget.refill();
    end_stretch({journal.size()});
    mark = journal.begin();
    return true;
  }
  [[gnu::always_inline]] void end_stretch(Stretch stretch) {
    if (stretches == nullptr || stretch.end <= mark) return;
    mark = stretch.end;
    stretches->push_back(stretch);
  }

  const bool isolates_calls;
  Journal::Mark mark = 0;
  std::vector<Stretch>* stretches = nullptr;  // if someone wants to know them
  std::int64_t steps_to_go = 0;
  // Set if calls that succeed can be undone only back to there. See State::merge_into.
  std::optional<Stamp> merged_into;
  const Definition* culprit = nullptr;  // after an error: the definition that the run had called, if any

 private:
  static constexpr std::size_t lookahead = 24;
  static constexpr Entity nobody{{Entity::no_number}};

  // Entities that dispatch alike: a shape's members, or one entity that has definitions of its own.
  struct Group {
    std::size_t first;
    std::size_t size;
  };
  // Every tuple with one entity from each group.
  struct Product {
    Dispatcher* dispatcher;
    std::vector<Group> groups;
  };
  struct Streak {
    ShapeId shape = 0;
    std::uint32_t generation = 0;  // the dispatcher's
    Chain chain = nullptr;
  };
  class Planner;

  SystemRun(const SystemRun& other) = default;
  [[nodiscard]] std::unique_ptr<SystemRun> copy_of_the_rest() const;
  void stop_planning_for(const Definition& definition);
  void pass_like(ShapeId shape);
  [[nodiscard]] bool selects_all() const;
  void turn_odometer(std::size_t turns);
  [[nodiscard]] std::span<Entity* const> in_a_row(std::span<const Entity* const> ahead) const;
  void put_off_batches(std::size_t alike);

  // Otherwise it has been destroyed since, or made in a destroyed one's record.
  [[nodiscard]] bool is_gathered(const Entity& entity) const { return entity.number < first_new_number_; }
  void begin_streak(ShapeId shape);
  Dispatcher* next_tuple(Value* arguments);

  void plan_singles(Shapes& shapes, const std::vector<const Definition*>& definitions);

  const Entity* const* single_ = nullptr;  // those still to visit with one argument, and then `nobody`
  Dispatcher* dispatcher_ = nullptr;
  Streak streak_;
  std::uint64_t first_new_number_;
  std::int64_t calls_before_batch_ = 0;
  std::size_t batch_size_;
  std::size_t setback_ = 1;  // the calls that were made alone after the last batch

  const Entities& all_entities_;
  Table& table_;
  Resolver& resolver_;
  Budget& budget_;
  std::vector<const Entity*> singles_;
  std::vector<Entity*> entities_;  // the groups
  std::vector<Product> products_;
  std::size_t product_ = 0;
  std::array<std::size_t, max_arity> odometer_{};
  bool is_finished_ = false;

  Selection selection_;
  Definitions planned_;  // those for whose sake it still visits
  Definitions selected_;
  std::shared_ptr<RankedDefinitions> room_;  // used only within `select` and the call that follows
};

}  // namespace ilk
