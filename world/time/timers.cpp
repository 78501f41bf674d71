#include "world/time/timers.hpp"

namespace ilk {
namespace {

constexpr std::size_t bytes_a_timer = 256;
constexpr std::size_t steps_a_timer = 60;

std::size_t hash_of_call(const Atom& function, Args arguments) {
  std::size_t hash = function.id;
  for (const Value& argument : arguments) hash = mix_hash(hash, argument.hash());
  return hash;
}

const Timer& timer_of(const Change& change) { return *static_cast<const Timer*>(change.subject); }

}  // namespace

Timers::Timers(Runtime& runtime) : runtime_(runtime) {
  const auto committed = [this](bool is_added) {
    return [this, is_added](std::span<Change> changes) {
      for (const Change& change : changes) {
        runtime_.changes.note();
        if (on_commit) on_commit(timer_of(change), is_added);
        if (!is_added) delete &timer_of(change);
      }
    };
  };
  added_ = runtime.journal.enrol({[this](Change& change) {
                                    unlink(timer_of(change));
                                    delete &timer_of(change);
                                  },
                                  committed(true)});
  removed_ = runtime.journal.enrol({[this](Change& change) { link(timer_of(change)); }, committed(false)});
  runtime.lifecycle.on_discard.emplace_back([this](const Entity& entity) {
    for (auto its = by_entity_.end(); its = by_entity_.lower_bound({entity.number, 0}),
              its != by_entity_.end() && its->first.first == entity.number;) {
      remove(*its->second);
    }
  });
}

Timers::~Timers() {
  for (const Timer* timer : queue_) delete timer;
}

void Timers::link(const Timer& timer) {
  queue_.insert(queue_.end(), &timer);
  by_tuple_.insert(&timer);
  for (const Value& argument : timer.arguments) {
    if (argument.tag() == Tag::entity) by_entity_[{argument.number(), timer.id}] = &timer;
  }
}

void Timers::unlink(const Timer& timer) {
  queue_.erase(&timer);
  by_tuple_.erase(&timer);
  for (const Value& argument : timer.arguments) {
    if (argument.tag() == Tag::entity) by_entity_.erase({argument.number(), timer.id});
  }
}

void Timers::add(WorldTime due, Atom& function, Args arguments, std::uint64_t id) {
  runtime_.budget.allocate(bytes_a_timer);
  runtime_.budget.spend(steps_a_timer);
  std::vector<Value> kept;
  kept.reserve(arguments.size());
  for (const Value& argument : arguments) {
    runtime_.budget.scan(argument.weight());
    kept.push_back(argument.is_nil() ? Value() : argument);
  }
  last_id_ = std::max(last_id_ + (id == 0 ? 1 : 0), id);
  const std::size_t hash = hash_of_call(function, kept);
  auto* timer = new Timer{due, id == 0 ? last_id_ : id, &function, std::move(kept), hash};
  link(*timer);
  runtime_.journal.record(added_, timer);
}

void Timers::remove(const Timer& timer) {
  unlink(timer);
  runtime_.journal.record(removed_, const_cast<Timer*>(&timer));
}

const Timer* Timers::first_with(const Atom& function, Args arguments) const {
  runtime_.budget.spend(steps_a_timer);
  for (const Value& argument : arguments) runtime_.budget.scan(argument.weight());
  const Timer earliest{.hash = hash_of_call(function, arguments)};
  for (auto at = by_tuple_.lower_bound(&earliest); at != by_tuple_.end() && (*at)->hash == earliest.hash;
       ++at) {
    if ((*at)->function == &function && std::ranges::equal((*at)->arguments, arguments)) return *at;
  }
  return nullptr;
}

}  // namespace ilk
