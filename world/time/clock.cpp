#include "world/time/clock.hpp"

#include <cmath>

#include "functions/finally.hpp"
#include "functions/value/show.hpp"
#include "world/time/calendar.hpp"

namespace ilk {
namespace {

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

Clock::Clock(Runtime& runtime, Host& host, Reporter& reporter)
    : timers(runtime),
      scheduler(runtime, host, reporter, timers, ended_, now_, is_real),
      runtime_(runtime),
      ended_(runtime, timers),
      period_(runtime.function("period", 1)) {
  add_builtins();
  add_calendar_builtins(runtime, *this, host);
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
                        std::ranges::any_of(period_.function.shared, [](const auto& period) {
                          return period->body.code() != nullptr;
                        });
  if (planned_version_ == runtime_.table.version() && !may_vary) return;
  planned_version_ = runtime_.table.version();
  systems_.clear();
  for (Atom* function : functions_with_periods()) {
    if (runtime_.table.reachable(*function).empty()) continue;
    const Value name = Value::reference(function, 0);
    const Definition* definition = scheduler.owner_of(period_.function.name, {&name, 1});
    if (scheduler.is_paused(definition)) continue;
    const Outcome outcome = runtime_.transact(Mode::clock, {}, [&] {
      if (const WorldTime period = period_of(runtime_.vm.call_or_nil(period_, {&name, 1})))
        systems_.push_back({function, period});
      return true;
    });
    scheduler.judge(outcome, *function, definition);
  }
}

WorldTime Clock::next_run(const System& system, WorldTime target) const {
  const WorldTime next = (now_ / system.period + 1) * system.period;
  return is_real ? std::max(next, target / system.period * system.period) : next;
}

std::optional<WorldTime> Clock::next_due() {
  if (scheduler.has_work()) return now_;
  plan_systems();
  std::optional<WorldTime> next;
  if (const Timer* timer = timers.first()) next = timer->due;
  for (const System& system : systems_) next = std::min(next.value_or(end_of_time), next_run(system, now_));
  return next;
}

// Does a little of what is due, and gives false once nothing is left in the line before the target.
bool Clock::work_towards(WorldTime target) {
  if (scheduler.work_on_line()) return true;
  if (now_ >= target) return false;
  plan_systems();
  const Timer* timer = timers.first();
  WorldTime next = timer != nullptr ? std::clamp(timer->due, now_, target) : target;
  for (const System& system : systems_) next = std::min(next, next_run(system, target));
  for (const System& system : systems_) {
    if (next_run(system, target) == next) scheduler.start(*system.function, system.period);
  }
  now_ = next;
  return true;
}

bool Clock::run_until(WorldTime target, std::chrono::steady_clock::time_point deadline, bool with_lanes) {
  const auto is_late = [&] { return std::chrono::steady_clock::now() >= deadline; };
  do {
    while (work_towards(target)) {
      const Timer* timer = timers.first();
      const bool has_more = scheduler.has_line() || (timer != nullptr && timer->due <= target);
      if (has_more && is_late()) return false;
    }
    scheduler.rest();
    if (!with_lanes || !scheduler.work_on_lanes()) return true;
  } while (!is_late());
  return false;
}

void Clock::advance(WorldTime duration) {
  if (is_real) refuse("`advance` works only offline; a server's clock is the real one");
  if (is_running_) refuse("`advance` cannot be called by a timer or a system");
  if (duration > end_of_time - now_) refuse("`advance` would pass the end of the clock");
  runtime_.budget.spend(steps_an_advance);
  runtime_.journal.on_undo([this, before = now_] { now_ = before; });
  const WorldTime target = now_ + duration;
  runtime_.journal.begin();
  const Stamp stamp = runtime_.journal.stamp();
  is_running_ = true;
  scheduler.merged_into = stamp;
  const Finally is_over([this] {
    is_running_ = false;
    scheduler.merged_into.reset();
    scheduler.abandon_systems();
  });
  // Each slice is kept only if the transaction around this one is, and the journal must not grow with the
  // time.
  for (Journal::Mark mark = runtime_.journal.size(); work_towards(target); mark = runtime_.journal.size()) {
    runtime_.state.merge_into(stamp, mark);
    runtime_.budget.spend(1);
  }
}

std::string Clock::resume(std::string_view name) {
  std::size_t timer_count = 0;
  const Outcome outcome = runtime_.load([&] { timer_count = ended_.resume(name, now_ + shortest_wait); });
  if (!outcome) throw Error(outcome.summary());
  const std::size_t definition_count = scheduler.resume(name);
  const auto counted = [](std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
  };
  if (definition_count == 0 && timer_count == 0)
    return name.empty() ? "Nothing is paused." : fmt::format("Nothing of `{}` is paused.", name);
  if (timer_count == 0) return fmt::format("Resumed {}.", counted(definition_count, "definition"));
  if (definition_count == 0) return fmt::format("Resumed {}.", counted(timer_count, "timer"));
  return fmt::format("Resumed {} and {}.", counted(definition_count, "definition"),
                     counted(timer_count, "timer"));
}

WorldTime Clock::due_after(const Value& seconds, std::string_view what) const {
  return now_ + std::max(duration_of(seconds, what), shortest_wait);
}

// What a timer has for `f, x…`.
std::pair<Atom&, Args> Clock::tuple_of(Args call) const {
  if (call[0].is_function()) return {timers.function_kind, call};
  return {Vm::callee(call[0]), call.subspan(1)};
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
  auto ended = library.add_yielding(
      "ended_timer(f, x…)",
      "Does nothing. A repeating timer that an error ended is saved as a timer of this, until `resume`.");
  for (std::size_t count = 1; count < max_arity; ++count) {
    ended.on(any_kinds(count), Body{});
    after.on(any_kinds(count + 1), [this](Args a) {
      const auto [function, arguments] = tuple_of(a.subspan(1));
      if (a[1].is_function()) Vm::require_arity(a[1], a.size() - 2);
      timers.add(due_after(a[0], "a timer's wait"), function, arguments);
      ended_.forget(function, arguments);
      return Value();
    });
    cancel.on(any_kinds(count), [this](Args a) {
      const auto [function, arguments] = tuple_of(a);
      for (const Timer* timer : timers.with(function, arguments)) timers.remove(*timer);
      ended_.forget(function, arguments);
      return Value();
    });
    due.on(any_kinds(count), [this](Args a) {
      const auto [function, arguments] = tuple_of(a);
      const auto found = timers.with(function, arguments);
      return found.empty() ? Value()
                           : seconds_of(std::max(std::ranges::min(found, {}, &Timer::due)->due, now_) - now_);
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
