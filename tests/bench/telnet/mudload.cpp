// mudload: a load driver for any telnet MUD listening on 127.0.0.1 (Linux only).
//
//   mudload --port 4000 --pid 1234 --clients 100 --seconds 10
//           --login 'Name?=>{name}' --ready 'Welcome' --command look --until '> '
//
// options.hpp lists the options. Prints one JSON line.
// Exits 0 if there were no errors, 1 if there were, 2 on bad usage.
// An error is a failed login, a lost connection, or a command left unanswered at the end.

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <deque>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "options.hpp"
#include "telnet_filter.hpp"
#include "usage.hpp"

namespace mudload {
namespace {

constexpr double settle_seconds = 0.5;  // silence that ends the output caused by logging in
constexpr double drain_seconds = 10;    // longest wait for that silence, or for late replies

double now() {
  using namespace std::chrono;
  return duration<double>(steady_clock::now().time_since_epoch()).count();
}

struct Sent {
  double due;
  size_t command;
};

double quantile_ms(std::vector<double>& seconds, double q) {
  if (seconds.empty()) return 0;
  std::ranges::sort(seconds);
  return 1e3 * seconds[static_cast<size_t>(q * static_cast<double>(seconds.size() - 1))];
}

struct Client {
  enum class State { Closed, LoggingIn, Ready } state = State::Closed;
  int number = 0, fd = -1;
  bool awaiting_writable = false;
  size_t login_step = 0, commands_sent = 0;
  TelnetFilter telnet;
  std::string in, out, until;
  std::deque<Sent> in_flight;

  // Discards input through the first `text` if it has arrived; keeps a possible start of it.
  bool consume(std::string_view text) {
    if (const auto at = in.find(text); at != std::string::npos) {
      in.erase(0, at + text.size());
      return true;
    }
    if (in.size() > text.size()) in.erase(0, in.size() - text.size());
    return false;
  }
};

class Driver {
 public:
  explicit Driver(Options options) : o_(std::move(options)), clients_(o_.clients) {
    if (epoll_ < 0) throw std::runtime_error("epoll_create1 failed");
  }

  int run() {
    const Usage empty = usage_of(o_.pid);
    log_in_all();
    for (const double end = now() + drain_seconds; now() < end && poll(settle_seconds) > 0;) {
    }

    const Usage before = usage_of(o_.pid);
    bytes_ = lines_ = 0;
    const double start = now();
    apply_load(start);
    const double elapsed = now() - start;
    const Usage after = usage_of(o_.pid);
    errors_ += in_flight_;

    std::vector<double> all;
    for (const auto& of_command : latencies_) all.insert(all.end(), of_command.begin(), of_command.end());
    const auto commands = static_cast<double>(all.size());
    const auto connected = std::ranges::count(clients_, Client::State::Ready, &Client::state);
    const double cpu_us = after.cpu_us - before.cpu_us;
    auto per = [](double total, double n) { return n > 0 ? total / n : 0; };
    auto ms = [&](double q) { return quantile_ms(all, q); };
    std::printf(
        "{\"commands\":%.0f,\"commands_per_s\":%.1f,\"p50_ms\":%.3f,\"p99_ms\":%.3f,"
        "\"max_ms\":%.3f,\"bytes_per_reply\":%.0f,\"lines_received\":%ld,",
        commands, per(commands, elapsed), ms(0.5), ms(0.99), ms(1),
        per(static_cast<double>(bytes_), commands), lines_);
    if (o_.pid > 0)
      std::printf(
          "\"server_cpu_us_per_command\":%.2f,\"server_cpu_percent\":%.1f,\"rss_kb_before\":%.0f,"
          "\"rss_kb_connected\":%.0f,\"rss_kb_after\":%.0f,\"rss_kb_per_client\":%.1f,",
          per(cpu_us, commands), per(cpu_us / 1e4, elapsed), empty.rss_kb, before.rss_kb, after.rss_kb,
          per(before.rss_kb - empty.rss_kb, static_cast<double>(connected)));
    for (size_t i = 0; i < latencies_.size(); ++i)
      std::printf("\"p99_ms_of_%zu\":%.3f,", i, quantile_ms(latencies_[i], 0.99));
    std::printf("\"connected\":%ld,\"errors\":%ld}\n", connected, errors_);
    return errors_ > 0 ? 1 : 0;
  }

 private:
  void log_in_all() {
    const double end = now() + o_.login_seconds;
    int next = 0;
    while (now() < end && (next < o_.clients || logging_in_ > 0)) {
      if (next < o_.clients && logging_in_ < o_.login_parallel) {
        open(next++);
      } else {
        poll(0.005);
      }
    }
    errors_ += o_.clients - next;
    for (Client& c : clients_)
      if (c.state == Client::State::LoggingIn) fail(c);
  }

  void apply_load(double start) {
    const double end = start + o_.seconds;
    if (o_.rate > 0 && o_.active > 0) {
      const double gap = 1 / (o_.rate * o_.active);  // clients take turns, evenly spaced
      long turn = 0;
      for (double due = start; due < end; due = start + gap * static_cast<double>(++turn)) {
        while (now() < due) poll(due - now());
        send_command(clients_[turn % o_.active], due);
        poll(0);
      }
    } else {
      closed_loop_end_ = end;
      for (int i = 0; i < o_.active; ++i) send_command(clients_[i], now());
    }
    while (now() < end) poll(end - now());
    while (in_flight_ > 0 && now() < end + drain_seconds) poll(0.05);
  }

  void open(int number) {
    Client& c = clients_[number];
    c.number = number;
    c.until = expand(o_.until, number);
    c.state = Client::State::LoggingIn;
    ++logging_in_;
    c.fd = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (c.fd < 0) return fail(c);
    const int on = 1;
    setsockopt(c.fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<uint16_t>(o_.port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    if (connect(c.fd, reinterpret_cast<sockaddr*>(&address), sizeof address) < 0 && errno != EINPROGRESS)
      return fail(c);
    watch(c, EPOLL_CTL_ADD, true);
  }

  void watch(Client& c, int operation, bool writable) {
    c.awaiting_writable = writable;
    epoll_event event{.events = EPOLLIN | (writable ? EPOLLOUT : 0U), .data = {.ptr = &c}};
    if (epoll_ctl(epoll_, operation, c.fd, &event) < 0) fail(c);
  }

  void fail(Client& c) {
    if (c.state == Client::State::LoggingIn) --logging_in_;
    c.state = Client::State::Closed;
    in_flight_ -= std::ssize(c.in_flight);
    if (c.fd >= 0) close(c.fd);
    ++errors_;
  }

  int poll(double seconds) {
    const auto ns = static_cast<long>(std::max(seconds, 0.0) * 1e9);
    const timespec timeout{ns / 1'000'000'000, ns % 1'000'000'000};
    epoll_event events[256];
    const int count = epoll_pwait2(epoll_, events, std::size(events), &timeout, nullptr);
    if (count < 0 && errno != EINTR) throw std::runtime_error("epoll_pwait2 failed");
    for (int i = 0; i < count; ++i) {
      Client& c = *static_cast<Client*>(events[i].data.ptr);
      if (events[i].events & ~EPOLLOUT) receive(c);
      if (c.state == Client::State::LoggingIn) advance_login(c);
      if (c.state == Client::State::Ready) match_replies(c);
      if (c.state != Client::State::Closed) flush(c);
    }
    return count;
  }

  void receive(Client& c) {
    char buffer[65536];
    const ssize_t size = recv(c.fd, buffer, sizeof buffer, 0);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) return;
    if (size <= 0) return fail(c);
    const size_t old_size = c.in.size();
    c.telnet.feed({buffer, static_cast<size_t>(size)}, c.in, c.out);
    const auto text = std::string_view(c.in).substr(old_size);
    if (c.number < o_.active) bytes_ += std::ssize(text);
    lines_ += std::ranges::count(text, '\n');
    if (o_.trace && c.number == 0) std::fwrite(text.data(), 1, text.size(), stderr);
  }

  void advance_login(Client& c) {
    for (; c.login_step < o_.login.size(); ++c.login_step) {
      const LoginStep& step = o_.login[c.login_step];
      if (!c.consume(expand(step.expect, c.number))) return;
      queue_line(c, step.send);
    }
    if (!c.consume(expand(o_.ready, c.number))) return;
    c.state = Client::State::Ready;
    --logging_in_;
  }

  void match_replies(Client& c) {
    while (!c.in_flight.empty() && c.consume(c.until)) {
      latencies_[c.in_flight.front().command].push_back(now() - c.in_flight.front().due);
      c.in_flight.pop_front();
      --in_flight_;
    }
    if (!c.in_flight.empty()) return;
    c.in.clear();
    if (const double t = now(); c.number < o_.active && t < closed_loop_end_) send_command(c, t);
  }

  void send_command(Client& c, double started) {
    if (c.state != Client::State::Ready) return;
    const size_t command = (c.number + c.commands_sent++) % o_.commands.size();
    c.in_flight.push_back({started, command});
    ++in_flight_;
    queue_line(c, o_.commands[command]);
    flush(c);
  }

  void queue_line(Client& c, std::string_view text) {
    const std::string line = expand(text, c.number);
    if (o_.trace && c.number == 0) std::fprintf(stderr, "<<%s>>\n", line.c_str());
    c.out.append(line).append("\r\n");
  }

  void flush(Client& c) {
    if (!c.out.empty()) {
      const ssize_t sent = send(c.fd, c.out.data(), c.out.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EAGAIN && errno != EINTR) return fail(c);
      if (sent > 0) c.out.erase(0, static_cast<size_t>(sent));
    }
    const bool blocked = !c.out.empty();
    if (blocked != c.awaiting_writable) watch(c, EPOLL_CTL_MOD, blocked);
  }

  const Options o_;
  const int epoll_ = epoll_create1(0);
  std::vector<Client> clients_;
  std::vector<std::vector<double>> latencies_{o_.commands.size()};  // by command
  double closed_loop_end_ = 0;
  int logging_in_ = 0;
  long in_flight_ = 0, errors_ = 0;
  long bytes_ = 0;  // text received by active clients
  long lines_ = 0;  // lines received by all clients
};

}  // namespace
}  // namespace mudload

int main(int argc, char** argv) {
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  try {
    return mudload::Driver(mudload::parse_options(argc, argv)).run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "mudload: %s\n", error.what());
    return 2;
  }
}
