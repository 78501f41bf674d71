#include "server/upgrade/handover.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "functions/finally.hpp"
#include "server/net/relay.hpp"

namespace ilk {
namespace {

constexpr std::array stop_signals{SIGINT, SIGTERM, SIGHUP};

[[noreturn]] void throw_errno(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

// The mask outlasts an exec, so a stop that is asked for meanwhile is an orderly one.
void hold_stop_signals(bool holds) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : stop_signals) sigaddset(&signals, signal);
  pthread_sigmask(holds ? SIG_BLOCK : SIG_UNBLOCK, &signals, nullptr);
}

// But for the three standard streams.
std::vector<int> open_descriptors() {
  std::vector<int> descriptors;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    descriptors.push_back(std::stoi(entry.path().filename()));
  std::erase_if(descriptors, [](int descriptor) { return descriptor <= STDERR_FILENO; });
  return descriptors;
}

void keep_across_exec(const Parcel::Descriptors& kept) {
  for (const int descriptor : open_descriptors())
    fcntl(descriptor, F_SETFD, kept.contains(descriptor) ? 0 : FD_CLOEXEC);
}

// The fork that runs a Relay. It begins once the exec has closed our end of `ends_`, and is killed if this is
// destroyed first.
class RelayProcess {
 public:
  RelayProcess(Relay& relay, const std::function<void()>& shed) {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_.data()) != 0)
      throw_errno("cannot relay TLS");
    process_ = fork();
    if (process_ == 0) run(relay, shed);
    close(ends_[1]);
    // Until it has let go of the state folder's lock, the new program could not take that.
    if (process_ > 0 && await_byte(ends_[0])) return;
    const Finally clean_up([this] { end(); });
    throw_errno("cannot start a process to relay TLS");
  }
  RelayProcess(const RelayProcess&) = delete;
  RelayProcess& operator=(const RelayProcess&) = delete;
  ~RelayProcess() { end(); }

 private:
  static bool await_byte(int socket) {
    char byte = 0;
    return TEMP_FAILURE_RETRY(read(socket, &byte, 1)) == 1;
  }

  // It keeps the stop signals held, to pass on the server's goodbye. It ends when the server's sockets close.
  [[noreturn]] void run(Relay& relay, const std::function<void()>& shed) noexcept {
    const std::vector<int> needed = relay.descriptors();
    const Parcel::Descriptors kept(needed.begin(), needed.end());
    for (const int descriptor : open_descriptors()) {
      if (descriptor != ends_[1] && !kept.contains(descriptor)) close(descriptor);
    }
    prctl(PR_SET_NAME, "ilk-relay");
    if (write(ends_[1], "", 1) == 1 && !await_byte(ends_[1])) {
      shed();
      relay.run();
    }
    _exit(0);
  }

  void end() {
    if (process_ > 0 && kill(process_, SIGKILL) == 0) waitpid(process_, nullptr, 0);
    close(ends_[0]);
  }

  std::array<int, 2> ends_{};
  pid_t process_ = 0;
};

}  // namespace

void hand_over(Launch launch, const std::function<void(Parcel&, Relay&)>& pack,
               const std::function<void()>& shed) {
  hold_stop_signals(true);
  const int this_program = open("/proc/self/exe", O_PATH);
  // The profiler's timer would outlast the exec, and its handler would not.
  const itimerval stopped{};
  itimerval profiling{};
  setitimer(ITIMER_PROF, &stopped, &profiling);
  const Finally go_on([&] {
    setitimer(ITIMER_PROF, &profiling, nullptr);
    close(this_program);
    hold_stop_signals(false);
  });
  Parcel::Descriptors kept;
  Parcel parcel(kept);
  Relay relay;
  parcel.carry("launch", launch);
  parcel.lent_descriptor("old_program", this_program);
  pack(parcel, relay);
  parcel.carried("descriptors", std::vector(kept.begin(), kept.end()));
  const MemoryFile file;
  file.append(parcel.bytes());
  kept.insert(file.descriptor());

  std::optional<RelayProcess> relaying;
  if (relay.is_needed()) relaying.emplace(relay, shed);
  keep_across_exec(kept);
  const ExecLists lists(launch, std::to_string(file.descriptor()));
  execve(launch.program.c_str(), lists.arguments(), lists.environment());
  throw_errno("cannot run " + launch.program);
}

Handover::Handover() {
  const char* part = std::getenv(upgrade_variable);
  if (part == nullptr) return;
  bytes_ = file_.emplace(std::stoi(part)).read();
  unsetenv(upgrade_variable);
  parcel_.emplace(bytes_, unclaimed_);
  parcel_->carry("launch", launch_);
  parcel_->carry("refusal", refusal_);
  for (const int descriptor : parcel_->carried<std::vector<int>>("descriptors"))
    unclaimed_.insert(descriptor);
  descriptor_count_ = unclaimed_.size();
}

void Handover::give_back(const std::string& why) {
  if (!parcel_ || !file_ || !refusal_.empty() || unclaimed_.size() != descriptor_count_) return;
  Parcel addition(unclaimed_);
  addition.carried("refusal", why);
  file_->append(addition.bytes());
  unclaimed_.insert(file_->descriptor());
  keep_across_exec(unclaimed_);
  const ExecLists lists(launch_, std::to_string(file_->descriptor()));
  fexecve(parcel_->lent_descriptor("old_program"), lists.arguments(), lists.environment());
}

void Handover::finish() {
  for (const int descriptor : std::exchange(unclaimed_, {})) close(descriptor);
  parcel_.reset();
  file_.reset();
  bytes_ = std::string();
  bytes_.shrink_to_fit();
  hold_stop_signals(false);
}

}  // namespace ilk
