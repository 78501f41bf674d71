#include "world/time/clock.hpp"

#include <cmath>

#include "functions/value/show.hpp"

namespace ilk {
namespace {

// A slice of a system ends after this many steps: some tens of microseconds, and a journal that stays in
// cache.
constexpr std::int64_t steps_a_slice = 10'000;
constexpr std::int64_t steps_an_advance = 30;

// Thirty thousand years. Sums of such times cannot overflow.
constexpr double most_seconds = 1e12;
constexpr WorldTime end_of_time = std::numeric_limits<WorldTime>::max() / 2;

WorldTime duration_of(const Value& seconds, std::string_view what) {
  if (!seconds.is_number() || seconds.as_real() < 0 || seconds.as_real() > most_seconds) {
    refuse("{} must be a number of seconds from 0 to {}, not {}", what, most_seconds, describe(seconds));
  }
  return std::llround(seconds.as_real() * time_a_second);
}

// Zero for nil, which stops a system. A sixtieth may be written 0.016.
WorldTime period_of(const Value& seconds) {
  if (seconds.is_nil()) return 0;
  const WorldTime period = duration_of(seconds, "a period");
  if (period < time_a_second * 16 / 1000)
    refuse("the period {} is below the limit of a sixtieth of a second", brief(seconds));
  return std::max(period, shortest_wait);
}

Value seconds_of(WorldTime duration) { return static_cast<double>(duration) / time_a_second; }

}  // namespace

Clock::Clock(Runtime& runtime, Host& host)
    : timers(runtime), runtime_(runtime), host_(host), period_(runtime.function("period", 1)) {
  add_builtins();
}

std::vector<Atom*> Clock::functions_with_periods() const {
  std::vector<Atom*> found;
  const auto add = [&](Atom* function) {
    if (function != nullptr && std::ranges::count(found, function) == 0) found.push_back(function);
  };
  for (const Definition* definition : period_.function.definitions()) {
    if (definition->terms.size() == 2) add(definition->terms[1].atom());
  }
  if (period_.function.stores_by_atom.test(1)) {
    for (Function* function : runtime_.table.functions()) {
      const Value name = Value::reference(&function->name, 0);
      if (runtime_.state.find(period_, {&name, 1}) != nullptr) add(&function->name);
    }
  }
  return found;
}

void Clock::plan_systems() {
  const bool may_vary = period_.function.stores_by_atom.test(1) ||
                        std::ranges::any_of(period_.function.shared,
                                            [](const auto& period) { return period->body.code != nullptr; });
  if (planned_version_ == runtime_.table.version() && !may_vary) return;
  if (std::exchange(planned_version_, runtime_.table.version()) != planned_version_) reported_.clear();
  systems_.clear();
  for (Atom* function : functions_with_periods()) {
    if (runtime_.table.reachable(*function).empty()) continue;
    const Outcome outcome = runtime_.transact({}, [&] {
      const Value name = Value::reference(function, 0);
      if (const WorldTime period = period_of(runtime_.vm.call_or_nil(period_, {&name, 1})))
        systems_.push_back({function, period});
      return true;
    });
    report_once(*function, outcome);
  }
}

WorldTime Clock::next_run(const System& system, WorldTime target) const {
  const WorldTime next = (now_ / system.period + 1) * system.period;
  return is_real ? std::max(next, target / system.period * system.period) : next;
}

std::optional<WorldTime> Clock::next_due() {
  if (run_ || !systems_due_.empty()) return now_;
  plan_systems();
  std::optional<WorldTime> next;
  if (const Timer* timer = timers.first()) next = timer->due;
  for (const System& system : systems_) next = std::min(next.value_or(end_of_time), next_run(system, now_));
  return next;
}

// Does a little of what is due, and gives false once nothing is left before the target.
bool Clock::run_slice(WorldTime target) {
  const Timer* timer = timers.first();
  if (timer != nullptr && timer->due <= now_) {
    run_timer(*timer);
  } else if (run_ || !systems_due_.empty()) {
    run_system_slice();
  } else if (now_ >= target) {
    return false;
  } else {
    plan_systems();
    WorldTime next = timer != nullptr ? std::min(timer->due, target) : target;
    for (const System& system : systems_) next = std::min(next, next_run(system, target));
    for (const System& system : systems_) {
      if (next_run(system, target) == next) systems_due_.insert(systems_due_.begin(), system.function);
    }
    now_ = next;
  }
  return true;
}

bool Clock::run_until(WorldTime target, std::chrono::steady_clock::time_point deadline) {
  while (run_slice(target)) {
    const bool has_work =
        run_ || !systems_due_.empty() || (timers.first() != nullptr && timers.first()->due <= target);
    if (has_work && std::chrono::steady_clock::now() >= deadline) return false;
  }
  return true;
}

void Clock::advance(WorldTime duration) {
  if (is_real) refuse("`advance` works only offline; a server's clock is the real one");
  if (is_running_) refuse("`advance` cannot be called by a timer or a system");
  if (duration > end_of_time - now_) refuse("`advance` would pass the end of the clock");
  runtime_.budget.spend(steps_an_advance);
  runtime_.journal.on_undo([this, before = now_] { now_ = before; });
  const WorldTime target = now_ + duration;
  is_running_ = true;
  bool is_affordable = true;
  while (is_affordable && run_slice(target)) is_affordable = runtime_.budget.try_spend(1);
  is_running_ = false;
  if (is_affordable) return;
  run_.reset();
  systems_due_.clear();
  runtime_.budget.exhausted();
}

void Clock::run_timer(const Timer& timer) {
  Atom& function = *timer.function;
  const Args arguments = timer.arguments;  // the journal keeps a removed timer until the commit
  Outcome outcome;
  runtime_.transact({}, [&] {
    timers.remove(timer);  // outside the call's own transaction: one that fails is spent
    outcome = runtime_.transact({}, [&] {
      return runtime_.vm.try_call(runtime_.table.dispatcher(function, arguments.size()), arguments)
          .has_value();
    });
    return true;
  });
  if (outcome.status == Outcome::Status::erred) host_.report({outcome.summary(), outcome.trace});
}

void Clock::run_system_slice() {
  Atom& function = run_ ? run_->function() : *systems_due_.back();
  const Outcome outcome = runtime_.transact({}, [&] {
    if (!run_) {
      systems_due_.pop_back();
      run_ = std::make_unique<SystemRun>(runtime_.table, runtime_.entities, runtime_.budget, function);
      run_->isolates_calls = true;
      runtime_.budget.refill();
    }
    run_->steps_to_go = steps_a_slice;
    run_->mark = runtime_.journal.begin();
    try {
      if (!runtime_.vm.visit(*run_)) runtime_.journal.undo_to(run_->mark);
    } catch (const Error& error) {
      runtime_.journal.undo_to(run_->mark);
      report_once(function, {Outcome::Status::erred, error.what(), error.place, error.trace});
    }
    return true;
  });
  report_once(function, outcome);
  if (run_ && run_->is_finished()) run_.reset();
}

// The same mistake is met by many entities at every period, and one report of it is enough.
void Clock::report_once(const Atom& system, const Outcome& outcome) {
  if (outcome.status != Outcome::Status::erred || !reported_.emplace(&system, outcome.place).second) return;
  host_.report(
      {fmt::format("{} (in the system `{}`; reported once)", outcome.summary(), system.name), outcome.trace});
}

void Clock::add_builtins() {
  Library& library = runtime_.library;
  library.topic("Time");
  library.add("now()", "The world's clock, in seconds. It stands still while the server is down.")
      .on("", [this](Args) { return seconds_of(now_); });
  library.add("advance(seconds)", "Moves the clock on, running all that falls due. Only offline.")
      .on("any", [this](Args a) {
        advance(duration_of(a[0], "the time to advance"));
        return Value();
      });
  auto after = library.add("after(seconds, f, x…)",
                           "Adds a timer, which calls f(x…). It waits a sixtieth of a second at the least.");
  auto cancel = library.add("cancel(f, x…)", "Removes every timer with that tuple.");
  auto due = library.add("due(f, x…)", "The seconds until the first timer with that tuple, or nil.");
  for (std::size_t count = 1; count < max_arity; ++count) {
    after.on(any_kinds(count + 1), [this](Args a) {
      timers.add(now_ + std::max(duration_of(a[0], "a timer's wait"), shortest_wait), Vm::callee(a[1]),
                 a.subspan(2));
      return Value();
    });
    cancel.on(any_kinds(count), [this](Args a) {
      for (const Timer* timer : timers.with(Vm::callee(a[0]), a.subspan(1))) timers.remove(*timer);
      return Value();
    });
    due.on(any_kinds(count), [this](Args a) {
      const auto found = timers.with(Vm::callee(a[0]), a.subspan(1));
      return found.empty() ? Value() : seconds_of(std::ranges::min(found, {}, &Timer::due)->due - now_);
    });
  }
  library
      .add("period(f)",
           "Define it, as <period f>: 10, and the clock runs f as a system every so many seconds.")
      .rules()
      .check_value = period_of;
  library.add("tick(e)",
              "A hook that the clock runs once a second, for each entity to which a definition applies.");
}

}  // namespace ilk
