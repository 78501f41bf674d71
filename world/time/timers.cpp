#include "world/time/timers.hpp"

namespace ilk {
namespace {

constexpr std::size_t bytes_a_timer = 256;
constexpr std::size_t steps_a_timer = 30;
// Low enough that one `cancel` can take all the timers that the quotas let a function have.
constexpr std::size_t steps_a_look = 2;

// Four children to a node keep the heap shallow and each comparison in one cache line or two.
constexpr std::size_t heap_width = 4;

std::size_t hash_of_call(const Atom& function, Args arguments) {
  std::size_t hash = function.id;
  for (const Value& argument : arguments) hash = mix_hash(hash, argument.is_nil() ? 0 : argument.hash());
  return hash;
}

// No one looks a pause up by its tuple, so it is spared a hash and a link.
bool is_hashed(const Timer& timer) { return !timer.is_waiting_call() || timer.is_question(); }

bool is_linked_to(const Value& argument) { return argument.tag() == Tag::entity; }

// In its hash's list, if it has one, and then in that of each entity among its arguments.
Timer::Link* links_of(const Timer& timer) {
  return reinterpret_cast<Timer::Link*>(timer.arguments.data() + timer.arguments.size());
}

Timer* make_timer(WorldTime due, std::uint64_t id, Atom& function, Args arguments) {
  const Timer outline{due, id, &function, {const_cast<Value*>(arguments.data()), arguments.size()}};
  const std::size_t link_count =
      (is_hashed(outline) ? 1 : 0) + std::ranges::count_if(arguments, &Value::is_entity);
  void* memory = operator new(sizeof(Timer) + arguments.size_bytes() + link_count * sizeof(Timer::Link));
  auto* timer = new (memory) Timer(outline);
  timer->arguments = {reinterpret_cast<Value*>(timer + 1), arguments.size()};
  for (std::size_t i = 0; i < arguments.size(); ++i)
    new (&timer->arguments[i]) Value(arguments[i].is_nil() ? Value() : arguments[i]);
  if (is_hashed(*timer))
    timer->hash =
        timer->is_question() ? arguments[Timer::its_player].hash() : hash_of_call(function, timer->arguments);
  std::uninitialized_default_construct_n(links_of(*timer), link_count);
  return timer;
}

void free_timer(Timer& timer) {
  std::ranges::destroy(timer.arguments);
  operator delete(&timer);
}

// As 1 or 0.
std::size_t is_earlier(std::pair<WorldTime, std::uint64_t> a, std::pair<WorldTime, std::uint64_t> b) {
  return static_cast<std::size_t>(a.first - static_cast<WorldTime>(a.second < b.second) < b.first);
}

Timer& timer_of(const Change& change) { return *static_cast<Timer*>(change.subject); }

void push_front(Timer::Link*& head, Timer::Link& link, Timer& timer) {
  link = {&timer, nullptr, head};
  if (head != nullptr) head->previous = &link;
  head = &link;
}

void take_out(Timer::Link*& head, const Timer::Link& link) {
  (link.previous != nullptr ? link.previous->next : head) = link.next;
  if (link.next != nullptr) link.next->previous = link.previous;
}

}  // namespace

Timers::Timers(Runtime& runtime)
    : ended_timer(runtime.names.add_yielding("ended_timer")),
      function_kind(runtime.atom("function")),
      runtime_(runtime) {
  const auto committed = [this](bool is_added) {
    return [this, is_added](std::span<Change> changes) {
      for (const Change& change : changes) {
        runtime_.changes.note();
        if (on_commit) on_commit(timer_of(change), is_added);
        if (!is_added) free_timer(timer_of(change));
      }
    };
  };
  added_ = runtime.journal.enrol({[this](Change& change) {
                                    unlink(timer_of(change));
                                    free_timer(timer_of(change));
                                  },
                                  committed(true)});
  removed_ = runtime.journal.enrol({[this](Change& change) { link(timer_of(change)); }, committed(false)});
  runtime.lifecycle.on_discard.emplace_back([this](const Entity& entity) {
    while (const Timer::Link* its = by_entity_.get(entity.index)) remove(*its->timer);
  });
}

Timers::~Timers() {
  for (const Heap& heap : heaps_) {
    for (const Waiting& waiting : heap) free_timer(*waiting.timer);
  }
}

// Puts a timer in the heap, starting from a vacant place and moving up or down.
void Timers::sift(Heap& heap, std::size_t place, Waiting waiting) {
  const auto fill_from = [&](std::size_t other) {
    (heap[place] = heap[other]).timer->place = place;
    place = other;
  };
  while (place > 0 && waiting.turn < heap[(place - 1) / heap_width].turn) fill_from((place - 1) / heap_width);
  for (std::size_t first = 0; (first = place * heap_width + 1) < heap.size();) {
    // Which child is earliest cannot be guessed, so it is found with no branch.
    std::size_t earliest = first;
    for (std::size_t child = first + 1; child < std::min(first + heap_width, heap.size()); ++child)
      earliest += (child - earliest) * is_earlier(heap[child].turn, heap[earliest].turn);
    if (waiting.turn < heap[earliest].turn) break;
    fill_from(earliest);
  }
  (heap[place] = waiting).timer->place = place;
}

void Timers::enqueue(Timer& timer, Queue queue) {
  Heap& heap = heaps_[timer.queue = queue];
  heap.emplace_back();
  sift(heap, heap.size() - 1, {{timer.due, timer.id}, &timer});
}

void Timers::dequeue(const Timer& timer) {
  Heap& heap = heaps_[timer.queue];
  assert(heap[timer.place].timer == &timer && "each timer knows its place");
  const Waiting last = heap.back();
  heap.pop_back();
  if (last.timer != &timer) sift(heap, timer.place, last);
  if (!heap.empty()) heap.front().timer->prefetch();  // it is likely to run next
}

Timers::Queue Timers::open_queue() {
  if (closed_queues_.empty()) {
    heaps_.emplace_back();
    return heaps_.size() - 1;
  }
  const Queue queue = closed_queues_.back();
  closed_queues_.pop_back();
  return queue;
}

void Timers::close_queue(Queue queue) {
  for (const Waiting& waiting : std::exchange(heaps_[queue], {})) enqueue(*waiting.timer, main_queue);
  closed_queues_.push_back(queue);
}

void Timers::set_aside(const Timer& timer, Queue queue) {
  Timer& moved = *heaps_[timer.queue][timer.place].timer;
  dequeue(timer);
  enqueue(moved, queue);
}

void Timers::add_buckets() {
  buckets_.assign(buckets_.size() * 4, nullptr);
  for (const Heap& heap : heaps_) {
    for (const auto& [turn, timer] : heap) {
      if (is_hashed(*timer)) push_front(buckets_[bucket_of(timer->hash)], *links_of(*timer), *timer);
    }
  }
}

// With the head of each list that the timer belongs in, and its link there.
void Timers::each_list(Timer& timer, const auto& visit) {
  Timer::Link* link = links_of(timer);
  if (is_hashed(timer)) visit(buckets_[bucket_of(timer.hash)], *link++);
  for (const Value& argument : timer.arguments) {
    if (is_linked_to(argument)) visit(by_entity_.at(argument.as_entity()->index), *link++);
  }
}

const Piece* Timers::piece_of(const Atom& function, Args arguments) const {
  const bool has_one = &function == &function_kind && !arguments.empty() && arguments[0].is_function();
  return has_one ? &arguments[0].as_closure().piece() : nullptr;
}

std::size_t& Timers::count_of(const Atom& function, Args arguments) {
  const Piece* piece = piece_of(function, arguments);
  return piece != nullptr ? piece_counts_[piece] : counts_.at(function.id);
}

void Timers::link(Timer& timer) {
  if (is_hashed(timer) && hashed_count_++ == buckets_.size()) add_buckets();
  enqueue(timer, timer.function == &ended_timer ? ended_queue
                 : timer.is_question()          ? question_queue
                                                : main_queue);
  ++count_;
  ++count_of(*timer.function, timer.arguments);
  each_list(timer, [&](Timer::Link*& head, Timer::Link& link) { push_front(head, link, timer); });
  if (timer.is_question())
    WaitingFrame::each(timer.arguments[0],
                       [&](const WaitingFrame& frame) { ++asking_counts_.at(frame.function().id); });
}

void Timers::unlink(Timer& timer) {
  hashed_count_ -= is_hashed(timer) ? 1 : 0;
  dequeue(timer);
  --count_;
  --count_of(*timer.function, timer.arguments);
  each_list(timer, take_out);
  if (timer.is_question())
    WaitingFrame::each(timer.arguments[0],
                       [&](const WaitingFrame& frame) { --asking_counts_.at(frame.function().id); });
}

void Timers::add(WorldTime due, Atom& function, Args arguments, std::uint64_t id) {
  runtime_.state.quota.admit_timer(function, count_of(function, arguments), runtime_.entities.count());
  runtime_.budget.allocate(bytes_a_timer);
  runtime_.budget.spend(steps_a_timer);
  std::uint64_t weight = 0;
  for (const Value& argument : arguments) weight += argument.weight();
  runtime_.budget.scan(weight);
  runtime_.state.quota.keep(bytes_a_timer + weight);
  last_id_ = std::max(last_id_ + (id == 0 ? 1 : 0), id);
  Timer* timer = make_timer(due, id == 0 ? last_id_ : id, function, arguments);
  link(*timer);
  runtime_.journal.record(added_, timer);
}

void Timers::remove(const Timer& timer) {
  Timer& removed = *heaps_[timer.queue][timer.place].timer;
  unlink(removed);
  runtime_.journal.record(removed_, &removed);
}

std::vector<const Timer*> Timers::with(const Atom& function, Args arguments, std::size_t most) const {
  for (const Value& argument : arguments) runtime_.budget.scan(argument.weight());
  std::vector<const Timer*> found;
  const std::size_t hash = hash_of_call(function, arguments);
  for (const Timer::Link* link = buckets_[bucket_of(hash)]; link != nullptr && found.size() < most;
       link = link->next) {
    runtime_.budget.spend(steps_a_look);
    if (link->timer->hash == hash && link->timer->function == &function &&
        std::ranges::equal(link->timer->arguments, arguments))
      found.push_back(link->timer);
  }
  return found;
}

std::vector<const Timer*> Timers::naming(const Entity& entity) const {
  std::vector<const Timer*> found;
  for (const Timer::Link* link = by_entity_.get(entity.index); link != nullptr; link = link->next) {
    runtime_.budget.spend(steps_a_look);
    // One that names the entity twice was listed twice running.
    if (found.empty() || found.back() != link->timer) found.push_back(link->timer);
  }
  return found;
}

std::vector<const Timer*> Timers::questions_for(const Value& player) const {
  std::vector<const Timer*> found;
  if (heaps_[question_queue].empty() || !player.is_entity()) return found;
  for (const Timer::Link* link = buckets_[bucket_of(player.hash())]; link != nullptr; link = link->next) {
    if (link->timer->queue == question_queue && link->timer->arguments[Timer::its_player] == player)
      found.push_back(link->timer);
  }
  std::ranges::sort(found, {}, &Timer::id);
  return found;
}

const Value* Timers::closure_of(const Timer& timer) const {
  const bool has_one = !timer.arguments.empty() && timer.arguments[0].is_function();
  return has_one && (timer.function == &function_kind || timer.is_waiting_call()) ? timer.arguments.data()
                                                                                  : nullptr;
}

std::vector<const Timer*> Timers::in_order(Heap waiting) {
  std::ranges::sort(waiting, {}, &Waiting::turn);
  std::vector<const Timer*> timers(waiting.size());
  std::ranges::transform(waiting, timers.begin(), &Waiting::timer);
  return timers;
}

std::vector<const Timer*> Timers::all() const {
  Heap waiting;
  waiting.reserve(count_);
  for (const Heap& heap : heaps_) waiting.insert(waiting.end(), heap.begin(), heap.end());
  return in_order(std::move(waiting));
}

std::vector<const Timer*> Timers::all(Queue queue) const { return in_order(heaps_[queue]); }

}  // namespace ilk
