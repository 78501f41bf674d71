// The session layer as a whole: it greets each client, and sends each line to whoever is to hear it.
//
//   a question's answer  |  @settings, @password  |  the login  |  an admin's `@ CODE`  |  the world
#pragma once

#include <unordered_set>

#include "server/session/login.hpp"
#include "server/session/scheduler.hpp"
#include "server/session/state_feed.hpp"

namespace ilk {

class Sessions final : public Lobby, private Scheduler::Handler {
 public:
  Sessions(EventLoop& loop, Game& game, Ledger& ledger, Log& log, const ServerLimits& limits);

  std::shared_ptr<ClientListener> admit(Client& client) override;
  std::shared_ptr<ClientListener> readmit(Client* client, Parcel& parcel) override;
  [[nodiscard]] Facts facts() const override;
  void add_fact(std::string name, std::string value) {
    facts_.emplace_back(std::move(name), std::move(value));
  }

  // See Scheduler.
  Ticket settle() { return scheduler_.settle(); }
  void durable(Ticket ticket) { scheduler_.durable(ticket); }
  void drop_held() { scheduler_.drop_held(); }
  [[nodiscard]] std::uint64_t commands() const { return scheduler_.commands(); }

  // For an upgrade. A password's check cannot be packed, so logins are held until none is being made.
  void hold_logins(bool holds);
  [[nodiscard]] bool is_checking_passwords() const;
  // All but the sessions that have a Client, which carries its own.
  void carry(Parcel& parcel);

  // Tells everyone why, and ends every session, present and to come.
  void stop(Notice reason);
  [[nodiscard]] bool stopped() const { return farewell_ && all_.empty() && scheduler_.idle(); }

  [[nodiscard]] const std::unordered_set<std::shared_ptr<Session>>& all() const { return all_; }
  [[nodiscard]] Accounts& accounts() { return accounts_; }
  [[nodiscard]] Roster& roster() { return roster_; }
  [[nodiscard]] Login& login() { return login_; }

  // The admin whose `@ ENTRY` is running; null for the console.
  [[nodiscard]] const Session* author() const { return author_; }
  // Logs a use of power, after the name of its author.
  void log_deed(std::string_view deed);

 private:
  void handle(Session& session, Mail mail) override;
  void prompt(Session& session, bool fresh) override;
  void depart(Session& session) override;

  void put_question_again(Session& session, Parcel& parcel);
  void greet(Session& session);
  void end_those_cut_off();
  void handle_line(Session& session, std::string_view line);
  bool handle_own_command(Session& session, std::string_view line);
  void handle_stray_login(Session& session, std::string_view command, std::string_view rest);
  [[nodiscard]] bool is_stray_login(const Session& session, std::string_view command, std::string_view rest);
  void administer(Session& session, std::string_view entry);
  void handle_message(Session& session, const ClientMessage& message);

  Game& game_;
  Log& log_;
  ServerLimits limits_;
  Accounts accounts_;
  Roster roster_;
  Login login_;
  Scheduler scheduler_;
  std::unordered_set<std::shared_ptr<Session>> all_;  // until they depart
  StateFeed state_feed_;
  const Session* author_ = nullptr;
  Facts facts_;
  std::optional<Notice> farewell_;
};

}  // namespace ilk
