// The scheduler's work on a system: slices of its run, and splitting off a definition that takes too long.
#include "world/time/scheduler.hpp"

namespace ilk {
namespace {

// A slice of a system ends after this many steps: some tens of microseconds, and a journal that stays in
// cache.
constexpr std::int64_t steps_a_slice = 10'000;

constexpr std::int64_t steps_a_measure = 100;

// About what a server does when it does nothing else.
constexpr double steps_a_second = 300e6;

}  // namespace

// A job that cannot be planned is over.
void ClockScheduler::plan(Job& job) {
  SystemRun::Selection selection{.only = job.has_only_owner ? job.owner : nullptr, .left_out = paused_};
  for (const Lane& lane : lanes_) {
    if (job.owner == nullptr && lane.job && lane.job->system == job.system && lane.job->owner != nullptr)
      selection.left_out.push_back(lane.job->owner);
  }
  const Outcome outcome = runtime_.transact(Mode::clock, {}, [&] {
    job.run = std::make_unique<SystemRun>(runtime_.table, runtime_.resolver, runtime_.entities, *job.system,
                                          SystemRun::Calls::isolated, std::move(selection));
    return true;
  });
  judge(outcome, *job.system, nullptr);
}

std::int64_t ClockScheduler::work_on(Job& job) {
  if (!std::exchange(job.has_begun, true)) plan(job);
  if (job.is_over()) return 0;
  const bool may_split = has_lanes_ && job.owner == nullptr;
  const bool has_had_share = job.spent > share();
  const bool is_suspect = has_had_share || (job.is_wary && job.last_slice > steps_of_a_slow_call);
  const Cost cost = may_split && is_suspect ? run_measured_call(job) : run_slice(job);
  job.spent += job.last_slice;
  if (may_split && cost.definition != nullptr && !job.is_over() && !is_paused(cost.definition)) {
    const bool is_slow = cost.steps > steps_of_a_slow_call;
    if (is_slow || has_had_share) split(job, cost);
    job.is_wary = job.is_wary || is_slow;
  }
  return job.last_slice;
}

// Gives the cost of a call that passed a limit, if one did.
ClockScheduler::Cost ClockScheduler::run_slice(Job& job) {
  SystemRun& run = *job.run;
  Cost cost;
  stretches_.clear();
  run.stretches = runtime_.before_commit && !runtime_.is_in_transaction() ? &stretches_ : nullptr;
  runtime_.transact(Mode::clock, {}, [&] {
    runtime_.cause.add(*job.system);
    run.steps_to_go = steps_a_slice;
    run.mark = runtime_.journal.begin();
    run.merged_into = merged_into;
    const Outcome outcome = runtime_.outcome_of([&] { return runtime_.vm.visit(run); });
    runtime_.cause.stretches = stretches_;
    job.last_slice = steps_a_slice - run.steps_to_go;
    if (outcome) return true;
    const std::int64_t steps = runtime_.budget.limits.steps - runtime_.budget.left().steps;
    job.last_slice += steps_of(outcome, steps);
    if (outcome.is_past_limit) cost = {run.culprit, steps};
    runtime_.journal.undo_to(run.mark);
    judge(outcome, *job.system, run.culprit);
    return true;
  });
  return cost;
}

// Makes the run's next call as a slice would, but a definition at a time, and gives the costliest. If the run
// does not select that call, it goes on with a slice.
ClockScheduler::Cost ClockScheduler::run_measured_call(Job& job) {
  Cost costliest;
  const Definition* running = nullptr;
  const Outcome outcome = runtime_.transact(Mode::clock, {}, [&] {
    runtime_.cause.add(*job.system);
    std::array<Value, max_arity> tuple;
    Dispatcher* dispatcher = job.run->next(tuple.data());
    if (dispatcher == nullptr) return true;
    const Args arguments(tuple.data(), dispatcher->arity);
    for (Chain chain = job.run->select(*dispatcher, arguments); !is_end(chain); ++chain) {
      if ((*chain)->body.code() != nullptr &&
          Ranking(runtime_.table, *job.system, arguments).applies(**chain)) {
        running = *chain;
        const std::int64_t before = runtime_.budget.left().steps;
        const std::array alone{running, runtime_.table.end_of_chain()};
        runtime_.vm.call_chain(*dispatcher, dispatcher->is_hook ? alone.data() : chain, arguments);
        const std::int64_t steps = before - runtime_.budget.left().steps;
        if (steps > costliest.steps) costliest = {running, steps};
      }
      if (!dispatcher->is_hook) break;
    }
    return true;
  });
  judge(outcome, *job.system, running);
  if (running == nullptr && !job.is_over()) return run_slice(job);
  job.last_slice = outcome.steps + steps_a_measure;
  return outcome ? costliest : Cost{running, outcome.steps};
}

// Moving whole calls to a lane changes only their order, which is not promised. Taking a definition out of
// its hook's calls changes more, so that is only for one that could not keep its period.
void ClockScheduler::split(Job& job, Cost cost) {
  const auto overruns = [&](const SystemRun& run) {
    return run.calls_left() * static_cast<double>(cost.steps) >
           steps_a_second * static_cast<double>(job.period) / time_a_second;
  };
  Job part{.system = job.system, .period = job.period, .owner = cost.definition, .has_begun = true};
  part.last_slice = job.last_slice;
  runtime_.transact(Mode::clock, {}, [&] {
    if (job.run->is_only_for(*cost.definition)) {
      part.run = std::move(job.run);
      return true;
    }
    // The run's own calls are only a bound on the definition's, but cost nothing to count.
    part.has_only_owner =
        overruns(*job.run) &&
        overruns(SystemRun(runtime_.table, runtime_.resolver, runtime_.entities, *job.system,
                           SystemRun::Calls::isolated, {.only = cost.definition}));
    part.run = part.has_only_owner ? job.run->split_off(*cost.definition)
                                   : job.run->split_off_calls(*cost.definition);
    return true;
  });
  job.spent = 0;
  if (part.run) lanes_.push_back({lanes_front_ + cost.steps, std::move(part)});
}

}  // namespace ilk
