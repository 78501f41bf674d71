#include "functions/state/journal.hpp"

#include <cstring>
#include <utility>

#include "atoms/pages.hpp"

namespace ilk {
namespace {

// Room that is kept between transactions; whatever a long one needed beyond it is given back.
constexpr std::size_t resting_capacity = 16'384;

constexpr std::uint8_t no_kind = 0xFF;

// A long `advance` is many transactions on one journal, and none of them is to pay for all the others.
constexpr std::size_t most_charged_at_once = 65'536;

// Below this capacity the room grows sixteenfold, to spare copies; from here on it only doubles.
constexpr std::size_t large_capacity = std::size_t{1} << 20U;

}  // namespace

Journal::Journal(Budget& budget, Changes& changes) : budget_(budget), changes_(changes) {
  closure_ = enrol({[this](Change&) {
                      closures_.back()();
                      closures_.pop_back();
                    },
                    [this](std::span<Change>) { closures_.clear(); }});
  reserve(resting_capacity);
}

Journal::~Journal() {
  std::destroy(begin_, end_);
  std::free(begin_);
}

Journal::Kind Journal::enrol(Handler handler) {
  assert(handlers_.size() < 64 && "each kind has a bit");
  handlers_.push_back(std::move(handler));
  return static_cast<Kind>(handlers_.size() - 1);
}

Journal::Kind Journal::enrol_for_entities(std::function<void(Change&)> undo) {
  entity_kinds_ |= std::uint64_t{1} << handlers_.size();
  return enrol({std::move(undo)});
}

void Journal::on_undo(std::function<void()> undo) {
  closures_.push_back(std::move(undo));
  record(closure_, nullptr);
}

void Journal::undo_to(Mark mark) {
  assert(mark <= size() && "marks are undone innermost first, and none outlasts a commit");
  for (; size() > mark; std::destroy_at(--end_)) handlers_[end_[-1].kind()].undo(end_[-1]);
}

void Journal::commit() {
  assert(end_ < begin_ + capacity_ && "`record` leaves room for one more");
  // There is always room for one more, and a kind that none has ends each loop with no other test.
  new (end_) Change{.label = no_kind};
  if (std::exchange(list_number_, changes_.list_number()) != changes_.list_number())
    listed_since_ = after_last_commit_;
  for (Change* run = begin_; run != end_;) {
    const std::uint8_t kind = run->kind();
    if ((entity_kinds_ >> kind & 1U) != 0) {
      const bool is_watched = changes_.note();
      // A large system's entities are far from the processor, and are best left alone.
      for (const Stamp since = listed_since_; run->kind() == kind; std::destroy_at(run++)) {
        if (is_watched && !run->old.is_number_since(since)) changes_.list(run->entity());
        assert((!is_watched || run->entity().is_changed) && "a number's first overwriting lists its entity");
      }
      continue;
    }
    Change* after = run + 1;
    while (after->kind() == kind) ++after;
    if (const auto& commit = handlers_[kind].commit) commit({run, after});
    std::destroy(run, after);
    run = after;
  }
  end_ = begin_;
  stamp_.renew();
  after_last_commit_ = stamp_;
  if (capacity_ != resting_capacity) reserve(resting_capacity);
}

void Journal::grow() {
  // Room costs nothing until it is used, so it is made well ahead, and the budget is charged as it fills.
  const std::size_t more = std::min(size() / 2, most_charged_at_once);
  budget_.note_allocation(more * sizeof(Change));
  if (size() + more > capacity_) reserve(capacity_ * (capacity_ < large_capacity ? 16 : 2));
  limit_ = end_ + more;
}

void Journal::reserve(std::size_t capacity) {
  const std::size_t count = size();
  void* moved = allocate_pages(capacity * sizeof(Change), capacity > resting_capacity);
  if (count > 0) std::memcpy(moved, static_cast<void*>(begin_), count * sizeof(Change));
  std::free(begin_);
  begin_ = static_cast<Change*>(moved);
  end_ = begin_ + count;
  limit_ = begin_ + capacity;
  capacity_ = capacity;
}

}  // namespace ilk
