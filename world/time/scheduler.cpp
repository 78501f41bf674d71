// The line, the lanes, timers and pauses. A system's own work is in system_jobs.cpp.
#include "world/time/scheduler.hpp"

namespace ilk {
namespace {

// What one definition may spend in the line before the line has caught up: some 5 ms. Once several have taken
// that much, the rest get a tenth, so that many slow ones hold the line little longer than a few.
constexpr std::int64_t steps_a_share = 2'000'000;
constexpr std::int64_t steps_of_a_late_line = 3 * steps_a_share;

// Taking a timer from its queue and saving that cost more than most calls.
constexpr std::int64_t steps_a_firing = 200;
constexpr std::int64_t steps_to_set_aside = 50;

// An error costs this much to raise and trace, however few steps led to it.
constexpr std::int64_t steps_an_error = 5'000;

// One slip is forgiven, and so is a rare one. Each may have held the server for a whole limit of steps.
constexpr std::size_t strikes_to_pause = 3;
constexpr WorldTime time_to_forgive = 60 * time_a_second;

// The rest of a system has healthy definitions in it, so it goes well ahead of those split off from it.
constexpr std::int64_t favour_for_the_rest = 16;

// A reload takes longer than this for each entity anyway.
constexpr std::int64_t steps_to_finish_an_entity = 100;

}  // namespace

void ClockScheduler::notice_new_code() {
  if (version_ == runtime_.table.code_version()) return;
  version_ = runtime_.table.code_version();
  for (auto& [definition, account] : accounts_) close_queue(account);
  accounts_.clear();
  paused_.clear();
  lanes_.remove_if([](const Lane& lane) { return !lane.job; });
}

void ClockScheduler::close_queue(Account& account) {
  if (account.queue != Timers::main_queue)
    timers_.close_queue(std::exchange(account.queue, Timers::main_queue));
}

void ClockScheduler::each_job(const std::function<void(Job&)>& visit) {
  for (Job& job : line_) visit(job);
  for (Lane& lane : lanes_) {
    if (lane.job) visit(*lane.job);
  }
}

std::int64_t ClockScheduler::share() const {
  return spent_in_line_ < steps_of_a_late_line ? steps_a_share : steps_a_share / 10;
}

std::int64_t ClockScheduler::steps_of(const Outcome& outcome, std::int64_t counted) {
  return counted + (outcome.status == Outcome::Status::erred ? steps_an_error : 0);
}

void ClockScheduler::rest() {
  spent_in_line_ = 0;
  ++rests_;
}

bool ClockScheduler::has_work() {
  notice_new_code();
  const Timer* timer = timers_.first();
  return !line_.empty() || !lanes_.empty() || (timer != nullptr && timer->due <= now_);
}

void ClockScheduler::start(Atom& system, WorldTime period) {
  bool is_busy = false;
  for (Lane& lane : lanes_) {
    if (!lane.job || lane.job->system != &system) continue;
    lane.job->has_missed_period = true;
    is_busy = is_busy || lane.job->owner == nullptr;
  }
  if (!is_busy) line_.push_back({&system, period});
}

bool ClockScheduler::work_on_line() {
  notice_new_code();
  if (const Timer* timer = timers_.first(); timer != nullptr && timer->due <= now_) {
    spent_in_line_ += take_timer(*timer);
    return true;
  }
  if (line_.empty()) return false;
  Job& job = line_.front();
  spent_in_line_ += work_on(job);
  if (job.is_over()) {
    line_.pop_front();
  } else if (has_lanes_ &&
             (job.spent > 2 * steps_a_share || (job.is_wary && spent_in_line_ > steps_of_a_late_line))) {
    lanes_.push_back({lanes_front_, std::move(job)});
    line_.pop_front();
  }
  return true;
}

bool ClockScheduler::work_on_lanes() {
  notice_new_code();
  if (lanes_.empty()) return false;
  const auto lane = std::ranges::min_element(lanes_, {}, &Lane::spent);
  lanes_front_ = lane->spent;
  if (std::optional<Job>& job = lane->job) {
    lane->spent += work_on(*job) / (job->owner == nullptr ? favour_for_the_rest : 1);
    if (!job->is_over()) return true;
    // The others have gone on without its owner, so the period that it missed is for the owner alone.
    if (job->has_missed_period) {
      *job = {job->system, job->period, job->owner, job->owner != nullptr};
      return true;
    }
  } else if (Account& account = accounts_[lane->timers_of]; account.why_paused.empty()) {
    if (const Timer* timer = timers_.first(account.queue)) {
      lane->spent += run_timer(*timer, lane->timers_of);
      return true;
    }
    close_queue(account);
  }
  lanes_.erase(lane);
  return true;
}

void ClockScheduler::abandon_systems() {
  line_.clear();
  lanes_.remove_if([](const Lane& lane) { return lane.job.has_value(); });
}

void ClockScheduler::finish_systems() {
  notice_new_code();
  std::int64_t steps_left =
      steps_a_share + steps_to_finish_an_entity * static_cast<std::int64_t>(runtime_.entities.count());
  each_job([&](Job& job) {
    while (steps_left > 0 && job.last_slice < steps_of_a_slow_call && !job.is_over())
      steps_left -= work_on(job);
  });
}

const Definition* ClockScheduler::owner_of(Atom& function, Args arguments) {
  if (arguments.size() > max_arity) return nullptr;
  Dispatcher& dispatcher = runtime_.table.dispatcher(function, arguments.size());
  if (const Definition* best = dispatcher.choose(arguments.data(), arguments.size()).best) return best;
  const Definition* best = nullptr;
  runtime_.load([&] {
    RankedDefinitions room;
    const Resolver::Answer answer = runtime_.resolver.resolve(dispatcher, arguments, room);
    if (answer.value == nullptr) best = dispatcher.choose(answer.chain).best;
  });
  return best;
}

// Runs the first timer of the line, or sets it aside. A lane's later timers follow it there, and keep their
// order.
std::int64_t ClockScheduler::take_timer(const Timer& timer) {
  const Value* closure = timers_.closure_of(timer);
  const Definition* owner = closure != nullptr ? &part_of(*closure).routine->definition
                                               : owner_of(*timer.function, timer.arguments);
  Account& account = accounts_[owner];
  if (std::exchange(account.rest, rests_) != rests_) account.spent = 0;
  const bool is_paused = !account.why_paused.empty();
  if (account.queue == Timers::main_queue && (is_paused || (has_lanes_ && account.spent > share()))) {
    account.queue = timers_.open_queue();
    if (!is_paused) lanes_.push_back({lanes_front_, std::nullopt, owner});
  }
  if (account.queue != Timers::main_queue) {
    timers_.set_aside(timer, account.queue);
    return steps_to_set_aside;
  }
  const std::int64_t steps = run_timer(timer, owner);
  account.spent += steps;
  return steps;
}

std::int64_t ClockScheduler::run_timer(const Timer& timer, const Definition* owner) {
  Atom& function = *timer.function;
  const Args arguments = timer.arguments;
  std::int64_t steps = steps_a_firing;
  // The journal keeps a removed timer until the commit. It goes outside the call's own transaction, since one
  // that fails is spent.
  runtime_.transact(Mode::clock, {}, [&] {
    timers_.remove(timer);
    const Value actor = timer.is_waiting_call() ? WaitingFrame::actor_of(arguments[0]) : Value();
    runtime_.cause.add(function);
    if (actor.is_entity()) runtime_.cause.actor = actor.number();
    const Outcome outcome = runtime_.transact(Mode::clock, actor, [&] { return call(timer); });
    steps += steps_of(outcome, outcome.steps);
    if (outcome.status == Outcome::Status::erred && !timer.is_waiting_call())
      runtime_.load([&] { ended_.keep_if_repeating(function, arguments, now_); });
    if (!outcome && !tell(actor, outcome)) judge(outcome, function, owner, &timer);
    return true;
  });
  return steps;
}

bool ClockScheduler::call(const Timer& timer) {
  Vm& vm = runtime_.vm;
  const Args arguments = timer.arguments;
  if (timer.is_waiting_call()) return vm.resume(arguments[0], {}) == Vm::Resumed::went_on;
  if (const Value* function = timers_.closure_of(timer))
    return vm.try_function(*function, arguments.subspan(1));
  return vm.try_call(runtime_.table.dispatcher(*timer.function, arguments.size()), arguments).has_value();
}

void ClockScheduler::judge(const Outcome& outcome, Atom& function, const Definition* definition,
                           const Timer* timer) {
  if (outcome) return;
  notice_new_code();
  reporter_.report(
      outcome, &function,
      timer != nullptr ? "" : fmt::format(" (in the system `{}`; reported once)", function.name));
  if (!outcome.is_past_limit || definition == nullptr || is_paused(definition)) return;
  Account& account = accounts_[definition];
  std::erase_if(account.strikes, [this](const Strike& strike) { return strike.at < now_ - time_to_forgive; });
  account.strikes.push_back({now_, &function});
  if (timer != nullptr)
    account.strikes.back().arguments.emplace(timer->arguments.begin(), timer->arguments.end());
  if (account.strikes.size() == strikes_to_pause) pause(*definition, account, outcome);
}

void ClockScheduler::pause(const Definition& definition, Account& account, const Outcome& outcome) {
  account.why_paused = outcome.message;
  paused_.push_back(&definition);
  each_job([&](Job& job) {
    if (job.run) job.run->leave_out(definition);
  });
  // The timers that brought this about are kept with the rest.
  runtime_.load([&] {
    const auto is_destroyed = [](const Value& value) { return value.tag() == Tag::entity && value.is_nil(); };
    for (const auto& [at, function, arguments] : account.strikes) {
      if (!arguments || std::ranges::any_of(*arguments, is_destroyed)) continue;
      ended_.forget(*function, *arguments);
      timers_.add(now_, *function, *arguments);
    }
  });
  host_.alert(fmt::format(
      "paused {} at {}, which keeps passing a limit: {}. New code, or `resume {}`, starts it again.",
      definition.pattern_text(), runtime_.sources.file_and_line(definition.at), outcome.message,
      definition.function().name));
}

bool ClockScheduler::is_paused(const Definition* definition) const {
  return version_ == runtime_.table.code_version() && std::ranges::count(paused_, definition) > 0;
}

std::string ClockScheduler::report_paused() {
  notice_new_code();
  std::string lines;
  for (const Definition* definition : paused_) {
    const Account& account = accounts_[definition];
    const std::size_t overdue = account.queue != Timers::main_queue ? timers_.count(account.queue) : 0;
    lines += fmt::format("{} at {} is paused{}: {}\n", definition->pattern_text(),
                         runtime_.sources.file_and_line(definition->at),
                         overdue > 0 ? fmt::format(", with {} of its timers due", overdue) : "",
                         account.why_paused);
  }
  return lines;
}

std::size_t ClockScheduler::resume(std::string_view name) {
  notice_new_code();
  return std::erase_if(paused_, [&](const Definition* definition) {
    Account& account = accounts_[definition];
    const auto was_called = [&](const Strike& strike) { return strike.function->name == name; };
    if (!name.empty() && definition->function().name != name &&
        std::ranges::none_of(account.strikes, was_called))
      return false;
    close_queue(account);
    accounts_.erase(definition);
    lanes_.remove_if([&](const Lane& lane) { return !lane.job && lane.timers_of == definition; });
    return true;
  });
}

}  // namespace ilk
