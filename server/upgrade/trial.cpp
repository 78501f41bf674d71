#include "server/upgrade/trial.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "functions/text/unicode.hpp"
#include "world/load/load_error.hpp"

namespace ilk {
namespace {

constexpr const char* trial_part = "trial";
constexpr std::string_view trial_greeting = "ilk: on trial for an upgrade\n";
constexpr std::chrono::seconds time_to_greet{20};
constexpr std::chrono::minutes time_to_load{10};
// Of its output: where the greeting must be, and what is shown of the end.
constexpr std::size_t bytes_looked_at = 64 * 1024;

}  // namespace

Trial::Trial(const Launch& launch) : program_(launch.program) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, output_.descriptor(), stream);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  const ExecLists lists(launch, trial_part);
  const int error =
      posix_spawn(&process_, program_.c_str(), &actions, nullptr, lists.arguments(), lists.environment());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + program_);
}

Trial::~Trial() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

bool Trial::has_passed() {
  int status = 0;
  const bool has_ended = waitpid(process_, &status, WNOHANG) != 0;
  if (has_ended) process_ = 0;
  const Duration taken = std::chrono::steady_clock::now() - started_;
  has_greeted_ = has_greeted_ || output_.read(0, bytes_looked_at).find(trial_greeting) != std::string::npos;
  if (has_ended && WIFSIGNALED(status))
    refuse_program(fmt::format("was ended by a signal ({})", strsignal(WTERMSIG(status))));
  if (!has_greeted_ && (has_ended || taken > time_to_greet || output_.size() > bytes_looked_at))
    refuse_program("is not an ilk that can take over from this one, with its options");
  if (has_ended && status != 0) refuse_program("cannot serve this world");
  if (taken > time_to_load)
    refuse_program(fmt::format("has not loaded the world in {} minutes", time_to_load.count()));
  return has_ended;
}

void Trial::refuse_program(const std::string& how) const {
  std::string said =
      output_.read(output_.size() - std::min(output_.size(), bytes_looked_at), bytes_looked_at);
  if (const std::size_t at = said.find(trial_greeting); at != std::string::npos)
    said.erase(at, trial_greeting.size());
  throw LoadError(fmt::format("error: {} {}\n{}", program_, how, sanitize(said, true)));
}

bool answer_if_on_trial() {
  const char* part = std::getenv(upgrade_variable);
  if (part == nullptr || std::strcmp(part, trial_part) != 0) return false;
  fmt::print(stderr, "{}", trial_greeting);
  return true;
}

}  // namespace ilk
