// The Host of a world that is served: what the world says goes to sessions, and its errors to the log.
#pragma once

#include <thread>

#include <functional>

#include "world/host.hpp"

namespace ilk {

class Accounts;
class Log;
class Session;
class Sessions;

class SessionHost final : public Host {
 public:
  explicit SessionHost(Log& log) : log_(log) {}

  // Until then, as while the world loads, it has no players.
  void attach(Sessions& sessions);

  // A migration at the start may ask whose a character is, before there are sessions. Null ends that.
  void lend(Accounts* accounts) { accounts_ = accounts; }

  void send(std::uint64_t player, const std::string& text) override;
  void send_gmcp(std::uint64_t player, const std::string& name, const Value& value) override;
  void renew_prompt(std::uint64_t player) override;
  void close(std::uint64_t player) override;
  void print(std::string_view text) override;
  void report(const ErrorReport& error) override;
  void report_again(const ErrorReport& error) override;
  void remark(const std::string& text) override;
  void alert(const std::string& text) override;

  [[nodiscard]] std::string_view role(std::uint64_t player) override;
  [[nodiscard]] ClientInfo client(std::uint64_t player) override;
  [[nodiscard]] std::optional<std::uint64_t> character(std::string_view name) override;
  [[nodiscard]] std::string name_of(std::uint64_t player) override;

  // Gives what the world prints during `work`, which would otherwise go to the log.
  std::string catch_prints(const std::function<void()>& work);

  // Hears each error, after the log.
  std::function<void(const ErrorReport&)> on_report;

 private:
  // A world that is being loaded on another thread has no players yet, and is not heard.
  [[nodiscard]] bool is_elsewhere() const { return std::this_thread::get_id() != thread_; }
  [[nodiscard]] Accounts* accounts() const { return is_elsewhere() ? nullptr : accounts_; }
  [[nodiscard]] Sessions* sessions() const { return is_elsewhere() ? nullptr : sessions_; }
  [[nodiscard]] Session* session_of(std::uint64_t player) const;

  Log& log_;
  std::thread::id thread_ = std::this_thread::get_id();
  Sessions* sessions_ = nullptr;
  Accounts* accounts_ = nullptr;
  std::optional<std::string> caught_;
};

}  // namespace ilk
