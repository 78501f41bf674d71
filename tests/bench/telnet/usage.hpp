// CPU time (user and system, all threads) and resident memory of a process and its descendants.
#pragma once

#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

namespace mudload {

struct Usage {
  double cpu_us = 0, rss_kb = 0;
};

inline void add_usage(int pid, Usage& usage) {
  const std::string dir = "/proc/" + std::to_string(pid);
  std::string line;
  if (!std::getline(std::ifstream(dir + "/stat"), line)) return;
  std::istringstream rest(line.substr(line.rfind(')') + 1));
  const std::vector<std::string> fields(std::istream_iterator<std::string>(rest), {});
  auto field = [&](int n) { return std::stod(fields.at(n - 3)); };  // numbered as in proc(5)
  const double tick_us = 1e6 / static_cast<double>(sysconf(_SC_CLK_TCK));

  // The process's CPU clock is utime + stime without the rounding to ticks.
  clockid_t clock{};
  timespec t{};
  if (clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &t) == 0)
    usage.cpu_us += static_cast<double>(t.tv_sec) * 1e6 + static_cast<double>(t.tv_nsec) / 1e3;
  else
    usage.cpu_us += (field(14) + field(15)) * tick_us;
  usage.cpu_us += (field(16) + field(17)) * tick_us;  // children already reaped

  std::ifstream status(dir + "/status");
  while (std::getline(status, line))
    if (line.starts_with("VmRSS:")) usage.rss_kb += std::stod(line.substr(6));

  std::error_code gone;
  for (const auto& task : std::filesystem::directory_iterator(dir + "/task", gone)) {
    std::ifstream children(task.path() / "children");
    for (int child = 0; children >> child;) add_usage(child, usage);
  }
}

inline Usage usage_of(int pid) {
  Usage usage;
  if (pid > 0) add_usage(pid, usage);
  return usage;
}

}  // namespace mudload
