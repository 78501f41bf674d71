#include "server/live/profiler.hpp"

#include <sys/time.h>

#include <csignal>

namespace ilk {
namespace {

constexpr int milliseconds_a_sample = 10;
constexpr std::size_t most_lines = 25;

// A signal's handler carries no pointer of ours. On any other thread it finds none here.
thread_local Profiler* sampling = nullptr;

void set_sampling_timer(int milliseconds) {
  const timeval period{.tv_sec = 0, .tv_usec = milliseconds * 1000};
  const itimerval timer{period, period};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace

Profiler::Profiler() {
  sampling = this;
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  sigaction(SIGPROF, &action, nullptr);
  set_sampling_timer(milliseconds_a_sample);
}

Profiler::~Profiler() {
  set_sampling_timer(0);
  sampling = nullptr;
}

void Profiler::on_signal(int /*signal*/) {
  const Runtime* runtime = sampling != nullptr ? sampling->runtime_.load() : nullptr;
  if (runtime != nullptr)
    sampling->ring_[sampling->taken_++ % sampling->ring_.size()] = runtime->vm.current_definition();
}

void Profiler::follow(Runtime& runtime) {
  runtime_ = &runtime;
  reset();
}

void Profiler::reset() {
  collected_ = taken_;
  samples_.clear();
}

void Profiler::collect() {
  for (; collected_ < taken_; ++collected_) ++samples_[ring_[collected_ % ring_.size()]];
}

std::string Profiler::report() {
  collect();
  std::size_t total = 0;
  for (const auto& [definition, count] : samples_) total += count;
  if (total == 0) return "The world has used no time to speak of yet.";

  const Runtime& runtime = *runtime_;
  std::vector<std::pair<std::size_t, std::string>> lines{
      {samples_[nullptr], "(the server: network, parsing, saving)"}};
  std::size_t unlisted = total - lines.front().first;
  for (const Function* function : runtime.table.functions()) {
    for (const Definition* definition : function->definitions()) {
      const auto found = samples_.find(definition);
      if (found == samples_.end()) continue;
      lines.emplace_back(found->second, fmt::format("{}  {}", definition->pattern_text(),
                                                    runtime.sources.file_and_line(definition->at)));
      unlisted -= found->second;
    }
  }
  lines.emplace_back(unlisted, "(console entries)");
  std::ranges::sort(lines, std::greater());
  lines.resize(std::min(lines.size(), most_lines));

  std::string text =
      fmt::format("{:>9} {:>6}  definition, with the built-ins that it calls\n", "ms", "share");
  for (const auto& [count, what] : lines) {
    if (count == 0) break;
    text += fmt::format("{:>9} {:>5.1f}%  {}\n", count * milliseconds_a_sample, 100.0 * count / total, what);
  }
  return text;
}

}  // namespace ilk
